// Show which kinds of practice problem are solved, missed and untried. `open` is given a kind.
window.showPracticeOverview = (box, kinds, open) => {
  const totals = { solved: 0, missed: 0, untried: 0 };
  let missedProblems = 0;

  const rows = kinds.map((kind) => {
    const { solved, missed } = PracticeProgress.of(kind);
    const counts = { solved: solved.length, missed: missed.length, all: kind.ids.length };
    const state = counts.missed ? "missed" : counts.solved ? "solved" : "untried";
    const words = {
      missed: _("{missed} missed, {solved} of {all} solved", counts),
      solved: _("{solved} of {all} solved", counts),
      untried: _("Not tried"),
    };
    totals[state] += 1;
    missedProblems += counts.missed;
    const button = element("button", { type: "button", onclick: () => open(kind) }, kind.title);
    return element("li", { className: state }, button, " ", element("span", {}, words[state]));
  });

  box.querySelector("summary").textContent = _("Your progress. Kinds solved: {solved}, missed: {missed}, not tried: {untried}", totals);
  box.querySelector("ul").replaceChildren(...rows);
  box.querySelector("[name=forget]").hidden = totals.untried === kinds.length;
  const retry = box.querySelector("[name=retry]");
  retry.textContent = _("Retry a missed problem ({count})", { count: missedProblems });
  retry.hidden = !missedProblems;
};
