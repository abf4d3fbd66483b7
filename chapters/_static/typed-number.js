// Read a number as a person types it, and look up the reply to it. The text is never run as code.
//
//   TypedNumber.readings("2/(5×3)")            [0.1333…]; [] if it is not arithmetic
//   TypedNumber.readings("1,893")              [1893, 1.893]
//   TypedNumber.judge("b = 8.00 min", table)   { verdict: "right", message: "Correct." }
//
// The table is `AnswerKey.table()` of nplearn/book/marking.py, which has the rule and its verdicts.
// The only other verdict is "unread".
window.TypedNumber = (() => {
  const LONGEST = 200; // Characters. This also bounds the depth of the brackets.
  const WITH_POINT = { digits: /^(?=\.?\d)([1-9]\d{0,2}([, ]\d{3})+(?!\d)|\d*)(\.(\d{3} (?=\d))*\d*)?(e[+-]?\d+)?/, separators: /[, ]/g };
  const WITH_COMMA = { digits: /^(?=,?\d)([1-9]\d{0,2}([. ]\d{3})+(?!\d)|\d*)(,(\d{3} (?=\d))*\d+)?(e[+-]?\d+)?/, separators: /[. ]/g };
  const LABEL = /^(?:.*[=≈≒＝])?\s*(?:[~～]|약|대략|about|approx(?:imately|\.)?|roughly)?/is;
  // Words that are set apart from the number, such as the class in "0.593, bad" or "0.593 (bad)".
  const REMARK = /(?:[,;]\s*\p{L}[\p{L} .]*|\s\((?!pi\)|[eπ]\))\p{L}[\p{L} ]*\))$/u;
  // Any other word may change the value, as "thousand" and "만" do.
  const UNIT = /\s*(?:(?:per |\/ ?)?(?:min(?:ute)?s?|units?|분)(?:\^-1|⁻¹)?|errors?|waits?|times|nats?|dollars?|개|건|명|회|번|배|원|달러)?\s*(?:정도)?(?:입니다|이다)?\.?$/i;
  const FUNCTIONS = { "√": Math.sqrt, sqrt: Math.sqrt, exp: Math.exp, ln: Math.log };
  const CONSTANTS = { "π": Math.PI, pi: Math.PI, e: Math.E };

  function withPlainSigns(text) {
    return text
      .replace(/[⁺⁻⁰¹²³⁴-⁹]+/g, "^($&)")
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[−–]/g, "-")
      .replace(/\\(?:left|right)|[\\$]/g, "")
      .replace(/\*\*/g, "^")
      .replace(/times|cdot|(?<!e|^0)x|[×·⋅∙]/g, "*")
      .replace(/[{[]/g, "(")
      .replace(/[}\]]/g, ")")
      .replace(/\s+/g, " ")
      .trim()
      .replace(/^(-?[\d.,]+ ?\* ?10)(-\d+)$/, "$1^$2"); // Copied from a page, an exponent loses its height.
  }

  // Each function reads one level of precedence from the front of `rest`. NaN means no reading.
  function calculate(rest, { digits, separators }) {
    function take(pattern) {
      const found = rest.match(pattern)?.[0];
      if (found) rest = rest.slice(found.length).trimStart();
      return found;
    }

    function atom() {
      let found;
      if ((found = take(digits))) return Number(found.replace(separators, "").replace(",", "."));
      if ((found = take(/^(√|sqrt|exp|ln)/))) return FUNCTIONS[found](atom());
      if ((found = take(/^(π|pi|e)/))) return CONSTANTS[found];
      if (take(/^d?frac/)) return atom() / atom();
      if (!take(/^\(/)) return NaN;
      const value = sum();
      return take(/^\)/) ? value : NaN;
    }

    function power() {
      if (take(/^-/)) return -power();
      take(/^\+/);
      const base = atom();
      if (take(/^%/)) return base / 100;
      if (!take(/^\^/)) return base;
      const exponent = power();
      return Number.isNaN(base) ? NaN : base ** exponent; // NaN ** 0 would be 1.
    }

    // A product with no sign binds more tightly than a division, as in 1/2π.
    function unsigned() {
      const value = power();
      return !Number.isNaN(value) && /^[(√πa-z]/.test(rest) ? value * unsigned() : value;
    }

    function product() {
      let value = unsigned();
      for (let sign; (sign = take(/^[*/÷]/)); ) value = sign === "*" ? value * unsigned() : value / unsigned();
      return value;
    }

    function sum() {
      let value = product();
      for (let sign; (sign = take(/^[+-]/)); ) value += sign === "+" ? product() : -product();
      return value;
    }

    const value = sum() / (take(/^:/) ? sum() : 1);
    return rest ? NaN : Number(value.toPrecision(15));
  }

  const bare = (typed) => typed.trim().replace(LABEL, "").replace(REMARK, "").replace(UNIT, "").trim();

  // A comma marks thousands in the book, and decimals in many countries.
  function readings(typed) {
    if (typed.length > LONGEST) return [];
    const text = bare(typed);
    const styles = text.normalize("NFKC").includes(",") ? [WITH_POINT, WITH_COMMA] : [WITH_POINT];
    return styles.map((style) => calculate(withPlainSigns(text), style)).filter(Number.isFinite);
  }

  function judge(typed, { ranges, otherwise }) {
    if (typed.length > LONGEST) {
      return { verdict: "unread", message: _("This is too long. Type at most {count} characters.", { count: LONGEST }) };
    }
    const replies = readings(typed).map((reading) => {
      const value = Number(reading.toPrecision(12)); // As `denoised` does.
      return { value, ...(ranges.find(({ low, high }) => low <= value && value <= high) ?? otherwise) };
    });
    if (!replies.length) {
      return { verdict: "unread", message: _("Type one number or its arithmetic, with no words, such as 0.25, 1/(2×2) or 2.5×10^-1.") };
    }
    const best = ["right", "short", "wrong"].flatMap((one) => replies.filter(({ verdict }) => verdict === one))[0];
    const [first, second] = replies.map(({ value }) => Number(value.toPrecision(6)));
    let note = "";
    if (second !== undefined) {
      note = best.verdict === "wrong" ? _("With that comma, your answer is {first} or {second}.", { first, second })
        : _("Your answer was read as {value}.", { value: best === replies[0] ? first : second });
    } else if (best.verdict !== "right" && Number(bare(typed)) !== best.value) {
      note = _("Your answer was read as {value}.", { value: first });
    }
    return { verdict: best.verdict, message: `${best.message} ${note}`.trim() };
  }

  return { bare, readings, judge };
})();
