// The "Another problem" form. chapters/_ext/site_practice.py writes it and its problems.
(() => {
  const form = document.querySelector("form.practice");
  const { kind: menu, another, next, retry, forget, answer } = form.elements;
  const [notice, box, question, options, verdict, link, overview] =
    ["notice", "problem", "question", "options", "verdict", "link", "progress"].map((part) => form.querySelector(`.practice-${part}`));
  const solution = form.querySelector("details.solution");
  const allKinds = JSON.parse(form.dataset.kinds);
  const timesShown = new Map();
  let current; // The problem on show, with its kind and id.
  let work = null; // What the reader has done to it: { problem, menu, given, checked, opened, settled }.
  let request;
  let typesetting = Promise.resolve();

  // A chapter that is wholly optional keeps its problems, for the reader who opens it anyway.
  function offered() {
    const core = allKinds.filter((kind) => kind.core);
    return document.documentElement.dataset.scope === "core" && core.length ? core : allKinds;
  }

  const chosen = () => offered().filter(({ name }) => !menu.value || name === menu.value);
  const withSome = (kinds, result) => kinds.filter((kind) => PracticeProgress.of(kind)[result].length);
  const firstWithAny = (...lists) => lists.find((list) => list.length);

  // A random one of those that have been shown least.
  function pick(items, name) {
    const times = (item) => timesShown.get(name(item)) ?? 0;
    const least = Math.min(...items.map(times));
    const fresh = items.filter((item) => times(item) === least);
    return fresh[Math.floor(Math.random() * fresh.length)];
  }

  // MathJax may still be loading, and it takes one job at a time.
  function write(part, html) {
    window.MathJax?.typesetClear?.([part]);
    part.innerHTML = html;
    typesetting = typesetting.then(() => window.MathJax?.startup?.promise).then(() => window.MathJax?.typesetPromise?.([part]));
  }

  function fillMenu(value) {
    const kinds = offered();
    const groups = [...new Set(kinds.map(({ group }) => group))].map((label) =>
      element("optgroup", { label }, ...kinds.filter(({ group }) => group === label).map(({ title, name }) => new Option(title, name))));
    menu.replaceChildren(...(kinds.length > 1 ? [new Option(_("Any kind"), "")] : []), ...groups);
    menu.selectedIndex = Math.max(0, [...menu.options].findIndex((option) => option.value === value));
  }

  function showProgress() {
    showPracticeOverview(overview, offered(), (kind) => {
      menu.value = kind.name;
      setProblem();
    });
  }

  function update(changes) {
    work = changes && { ...work, ...changes };
    PracticeBookmark.keep(work);
  }

  function close(message = "") {
    current = request = undefined;
    update(null);
    box.hidden = true;
    notice.textContent = message;
  }

  async function show(kind, id, earlier, focus) {
    const own = (request = PracticeProblems.load(kind.name).catch(() => null));
    const problems = await own;
    if (own !== request) return;
    if (!problems?.[id]) {
      box.hidden = true; // The bookmark stays, for the reload.
      notice.textContent = _("The problems did not load. Check your connection, and try again.");
      return;
    }
    const problem = `${kind.name}.${id}`;
    current = { kind, id, ...problems[id] };
    for (const name of [kind.name, problem]) timesShown.set(name, (timesShown.get(name) ?? 0) + 1);
    if (menu.value && menu.value !== kind.name) menu.value = "";
    update({ given: "", checked: false, opened: false, settled: false, ...earlier, problem, menu: menu.value });
    const { solved, missed } = PracticeProgress.of(kind);
    notice.textContent = work.checked || work.opened ? ""
      : solved.includes(id) ? _("You have solved this one before.")
      : missed.includes(id) ? _("You missed this one before.") : "";
    form.dataset.problem = problem;
    link.href = PracticeBookmark.link(problem);
    showTask();
    box.hidden = false;
    if (focus) question.focus();
  }

  function showTask() {
    const title = element("strong", {}, current.kind.title).outerHTML;
    write(question, `<p>${title} <span class="unbroken">(${current.marks})</span></p>${current.question}`);
    write(options, (current.options ?? []).map(({ text }, place) =>
      `<label><input type="radio" name="option" value="${place}"><span>${text}</span></label>`).join(""));
    write(solution.lastElementChild, current.solution ?? "");
    options.hidden = !current.options;
    answer.parentElement.hidden = solution.hidden = Boolean(current.options);
    (current.options ? form.elements.option : answer).value = work.given;
    solution.open = work.opened;
    showVerdict();
  }

  // Untried problems come first, then the missed ones, and then the solved ones.
  function setProblem({ kinds = chosen(), results = ["untried", "missed", "solved"], focus = true } = {}) {
    const result = results.find((one) => withSome(kinds, one).length);
    if (!result) return showProgress(); // Another tab has solved them.
    const having = withSome(kinds, result);
    const unsolved = having.filter((kind) => !PracticeProgress.of(kind).solved.length && !timesShown.has(kind.name));
    const kind = pick(firstWithAny(unsolved, having), ({ name }) => name);
    return show(kind, pick(PracticeProgress.of(kind)[result], (id) => `${kind.name}.${id}`), {}, focus);
  }

  function judgeOption(place) {
    const option = current.options[place];
    if (!option) return { verdict: "unread", message: _("Choose one of the options first.") };
    const opening = option.right ? _("Correct.") : _("Not this one.");
    return { verdict: option.right ? "right" : "wrong", message: `<strong>${opening}</strong> ${option.reply} ${current.reading}` };
  }

  // The verdict is always made from the answer beside it.
  function showVerdict() {
    const judged = !work.checked ? { verdict: "", message: "" }
      : current.options ? judgeOption(work.given) : TypedNumber.judge(work.given, current.key);
    verdict.dataset.verdict = judged.verdict;
    write(verdict, judged.message);
    for (const reading of verdict.querySelectorAll("a")) {
      if (reading.pathname === location.pathname) reading.search = location.search; // Do not reload.
    }
    return judged.verdict;
  }

  // Once the reader knows the answer, later tries at this showing change nothing.
  function record(result, settled) {
    if (work.settled) return;
    PracticeProgress.record(current.kind, current.id, result);
    update({ settled });
    showProgress();
  }

  function restore() {
    const earlier = PracticeBookmark.find();
    fillMenu(earlier?.menu);
    if (!earlier) return;
    const [name, id] = earlier.problem.split(".");
    const kind = allKinds.find((one) => one.name === name && one.ids.includes(id));
    const linked = !("given" in earlier) && !location.hash; // An address that was copied as it stood.
    if (kind) show(kind, id, earlier, linked);
    else close(_("This page has no problem with that link. Choose another."));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!current) return;
    update({ checked: true });
    const outcome = showVerdict();
    if (outcome === "right") record("solved", true);
    if (outcome === "wrong") record("missed", Boolean(current.options)); // Options can be tried in turn.
  });
  box.addEventListener("input", ({ target }) => {
    update({ given: target.value, checked: false });
    showVerdict();
  });
  // Not on "toggle", because printing opens the solution too.
  solution.firstElementChild.addEventListener("click", () => {
    update({ opened: !solution.open });
    if (work.opened && !PracticeProgress.of(current.kind).solved.includes(current.id)) record("missed", true);
  });
  menu.addEventListener("change", () => {
    if (current && chosen().includes(current.kind)) update({ menu: menu.value });
    else setProblem({ focus: false }); // The arrow keys change the menu, so the focus stays there.
  });
  another.addEventListener("click", () => setProblem());
  next.addEventListener("click", () => setProblem());
  retry.addEventListener("click", () => setProblem({ kinds: offered(), results: ["missed"] }));
  forget.addEventListener("click", () => {
    if (!confirm(_("Forget your results for the kinds in this list?"))) return;
    offered().forEach(PracticeProgress.forget);
    showProgress();
    another.focus();
  });
  document.addEventListener("scopechange", () => {
    fillMenu(menu.value);
    showProgress();
  });
  window.addEventListener("storage", showProgress);
  restore();
  showProgress();
  form.hidden = false;
})();
