// Keep the problem that is being worked. The address names it, as in ?problem=knn.7, and the tab's
// own storage holds the reader's work on it, so that two tabs can work on two problems.
window.PracticeBookmark = (() => {
  const KEY = `nplearn-working-${location.pathname.split("/").pop()}`;

  function address(problem) {
    const url = new URL(location.href);
    if (problem) url.searchParams.set("problem", problem);
    else url.searchParams.delete("problem");
    return url;
  }

  function stored() {
    try {
      return JSON.parse(sessionStorage.getItem(KEY));
    } catch {
      return null;
    }
  }

  // `work` is null when no problem is open.
  function keep(work) {
    try {
      const url = address(work?.problem);
      if (url.href !== location.href) history.replaceState(history.state, "", url);
      sessionStorage.setItem(KEY, JSON.stringify(work));
    } catch {
      // The browser refuses storage. The address still has the problem.
    }
  }

  // A link to another problem comes before the work that was left here.
  function find() {
    const [problem, work] = [new URL(location.href).searchParams.get("problem"), stored()];
    return problem && problem !== work?.problem ? { problem } : work;
  }

  const link = (problem) => Object.assign(address(problem), { hash: "another-problem" }).href;

  return { keep, find, link };
})();
