// The fraud calculator, whose form and model come from site_calculator.py.
// Each pair is [fraud, not fraud]. As in the package, factors are kept as logarithms.
for (const form of document.querySelectorAll("form.calculator")) {
  const { sizes, counts, levels, thresholds, rate, mean, sd, largestBalance } = JSON.parse(form.dataset.model);
  const CLASSES = [_("fraud"), _("not fraud")];
  const NEGATIVE = {
    account_balance: _("The exponential density is 0 below zero, so a negative balance would rule out fraud, whatever the other features say. The model does not describe such accounts. Type 0 or more."),
    loan_amount: _("A loan cannot be negative. Type 0 or more."),
    k: _("It is added to every count, and a count cannot be negative. Type 0 or more."),
  };
  const verdict = form.querySelector(".calculator-verdict");
  const table = form.querySelector("table");
  const labelOf = (name) => form.elements[name].previousElementSibling.textContent;
  const sum = (values) => values.reduce((a, b) => a + b);

  // Only numbers and the model's own words reach this markup, never the reader's text.
  const plain = (x) => String(Number(x.toPrecision(6))).replace(/e\+?(.*)/, " × 10<sup>$1</sup>").replaceAll("-", "−");
  const amount = (x) => x.toLocaleString("en", { maximumSignificantDigits: 15 });
  const unseen = (text) => `<span class="visually-hidden">${text}</span>`;
  const fraction = (top, bottom) =>
    `<span class="fraction">${unseen("(")}<span>${top}</span>${unseen(") / (")}<span>${bottom}</span>${unseen(")")}</span>`;
  const exp = (power) => `<span class="whole"><i>e</i><sup>${power}</sup></span>`;

  function fromLog(log) {
    const x = Math.exp(log);
    if (log === -Infinity || x >= 1e-4) return plain(x);
    if (x < 1e-300) return exp(plain(log)); // Too small for a float.
    return x.toExponential(5).replace(/e-(.*)/, " × 10<sup>−$1</sup>");
  }

  // Returns { value }, which is null for a blank feature, or { problem }.
  function readNumber(name) {
    const text = form.elements[name].value.normalize("NFKC").replace(/[\s\p{Sc}]/gu, "");
    if (!text) return name === "k" ? { problem: _("Type a number. Use 0 for no smoothing.") } : { value: null };
    const example = form.elements[name].defaultValue;
    if (text.includes("%")) return { problem: _("This cannot be a percentage. Type one number, such as {example}.", { example }) };
    const digits = TypedNumber.bare(text);
    // In many countries a point marks thousands, and money does not have three decimals.
    if (name !== "k" && /^\+?[1-9]\d{0,2}\.\d{3}$/.test(digits)) {
      const readings = { whole: Number(digits.replace(".", "")), decimal: Number(digits), padded: `${Number(digits).toFixed(3)}0` };
      return { problem: _("This could mean {whole} or {decimal}. Type {whole} or {padded}.", readings) };
    }
    const [value] = TypedNumber.readings(text);
    if (value === undefined) return { problem: _("Type one number, such as {example}.", { example }) };
    if (value < 0) return { problem: NEGATIVE[name] };
    if (value > Number.MAX_SAFE_INTEGER) return { problem: _("This is too large. Type at most 15 digits.") };
    return { value: Math.abs(value) };
  }

  function counted(name, level, k) {
    const L = counts[name].length;
    return counts[name][level].map((count, c) => ({
      working: fraction(`${count} + ${plain(k)}`, `${sizes[c]} + ${plain(k)} × ${L}`),
      log: Math.log((count + k) / (sizes[c] + k * L)),
    }));
  }

  function densities(x) {
    const z = (x - mean) / sd;
    return [
      { working: `${plain(rate)} × ${exp(`−${plain(rate)} × ${amount(x)}`)}`, log: Math.log(rate) - rate * x },
      {
        working: fraction(exp("−<i>z</i>²/2"), `${plain(sd)} × √(2π)`),
        where: _("with {equation}", { equation: `<i>z</i> = ${fraction(`${amount(x)} − ${plain(mean)}`, plain(sd))}` }),
        log: -(z ** 2) / 2 - Math.log(sd * Math.sqrt(2 * Math.PI)),
      },
    ];
  }

  // An unknown feature has no cells.
  function factors({ account_balance: balance, loan_amount: loan, k }) {
    const row = (name, value, cells) => ({ name: labelOf(name), value, cells });
    const prior = sizes.map((n) => ({ working: fraction(n, sum(sizes)), log: Math.log(n / sum(sizes)) }));
    const bin = thresholds.filter((threshold) => loan > threshold).length;
    const [low, high] = [thresholds[bin - 1], thresholds[bin]].map((edge) => edge && amount(edge));
    const range = low && high ? _("over {low}, up to {high}", { low, high }) : low ? _("over {low}", { low }) : _("up to {high}", { high });
    const inBin = () => _("{loan} is in bin {bin} {range}", { loan: amount(loan), bin: bin + 1, range: `<span class="whole">(${range})</span>` });
    return [
      { name: _("Prior"), value: "", cells: prior },
      ...Object.entries(levels).map(([name, known]) => {
        const [{ value, text }] = form.elements[name].selectedOptions;
        const level = known.indexOf(value);
        return level < 0 ? row(name, _("unknown")) : row(name, text, counted(name, level, k));
      }),
      balance === null ? row("account_balance", _("unknown")) : row("account_balance", amount(balance), densities(balance)),
      loan === null ? row("loan_amount", _("unknown")) : row("loan_amount", inBin(), counted("loan_amount", bin, k)),
    ];
  }

  function tableRow({ name, value, cells }) {
    const cell = ({ working, log, where }) =>
      `<td>${working ? `${working} ` : ""}<span class="whole">${working ? "= " : ""}<b>${fromLog(log)}</b></span>` +
      `${where ? ` <small>${where}</small>` : ""}</td>`;
    const body = cells?.map(cell).join("") ?? `<td colspan="2">${_("No factor")}</td>`;
    return `<tr><th scope="row">${name} <small>${value}</small></th>${body}</tr>`;
  }

  function decision(logOdds, p) {
    if (Number.isNaN(logOdds)) return _("<b>No prediction.</b> Both scores are 0, so there is no posterior.");
    if (Math.abs(logOdds) < 1e-12) return _("<b>No prediction.</b> The scores are equal, so P(fraud) = 0.5.");
    const rounded = p.toFixed(4);
    const nearEnd = Number.isFinite(logOdds) && { "0.0000": "&lt; 0.0001", "1.0000": "&gt; 0.9999" }[rounded];
    return `${_("Prediction: <b>{name}</b>.", { name: CLASSES[logOdds > 0 ? 0 : 1] })} <span class="whole">${_("P(fraud)")} ${nearEnd || `= ${rounded}`}</span>`;
  }

  function work(numbers) {
    const rows = factors(numbers);
    const scores = CLASSES.map((_, c) => sum(rows.map(({ cells }) => cells?.[c].log ?? 0)));
    const best = Math.max(...scores);
    const logOfSum = Math.log(sum(scores.map((score) => Math.exp(score - best))));
    const posterior = scores.map((score) => score - best - logOfSum);
    rows.push({ name: _("Score"), value: _("the product of the factors"), cells: scores.map((log) => ({ log })) });
    if (best > -Infinity) {
      rows.push({ name: _("Posterior"), value: _("the score over the sum of both"), cells: posterior.map((log) => ({ log })) });
    }
    table.tBodies[0].innerHTML = rows.map(tableRow).join("");

    const lines = [decision(scores[0] - scores[1], Math.exp(posterior[0]))];
    if (scores.includes(-Infinity)) lines.push(_("One count of 0 makes a whole score 0. Any <i>k</i> above 0 prevents this."));
    if (numbers.account_balance > largestBalance) {
      lines.push(_("No balance in the table is above {largest}, so this factor comes from the tails of the fitted densities.", { largest: amount(largestBalance) }));
    }
    return lines;
  }

  function update() {
    const numbers = {}, problems = [];
    for (const name of Object.keys(NEGATIVE)) {
      const { value, problem } = readNumber(name);
      numbers[name] = value;
      form.elements[name].setAttribute("aria-invalid", Boolean(problem));
      if (problem) problems.push(`<b>${labelOf(name)}:</b> ${problem}`);
    }
    table.hidden = problems.length > 0;
    verdict.classList.toggle("problem", table.hidden);
    verdict.innerHTML = (table.hidden ? problems : work(numbers)).map((line) => `<p>${line}</p>`).join("");
  }

  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(update)); // The fields change after this event.
  update();
  form.previousElementSibling.remove();
  form.hidden = false;
}
