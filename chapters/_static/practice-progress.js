// Remember whether the reader has solved or missed each practice problem. Storage is read afresh
// each time, so that tabs do not undo each other's work.
window.PracticeProgress = (() => {
  const key = (kind) => `nplearn-progress-${kind}`; // Holds {"7": "solved", "12": "missed"}.
  const firstKey = (kind) => `nplearn-practice-${kind}`; // Version 1: hashes, with spaces between.
  const unsaved = new Map(); // Stands in for what the browser has refused to store.

  function read(name) {
    try {
      return unsaved.has(name) ? unsaved.get(name) : localStorage.getItem(name);
    } catch {
      return null;
    }
  }

  function write(name, text) {
    try {
      if (text) localStorage.setItem(name, text);
      else localStorage.removeItem(name);
      unsaved.delete(name);
    } catch {
      unsaved.set(name, text);
    }
  }

  function results(kind) {
    const hashes = read(firstKey(kind))?.split(" ") ?? [];
    const before = (PracticeVersion1[kind]?.split(" ") ?? [])
      .flatMap((hash, place) => (hashes.includes(hash) ? [[place + 1, "solved"]] : []));
    try {
      return { ...Object.fromEntries(before), ...JSON.parse(read(key(kind))) };
    } catch {
      return Object.fromEntries(before);
    }
  }

  // The ids of a kind's problems, by result.
  function of({ name, ids }) {
    const known = results(name);
    const having = (result) => ids.filter((id) => known[id] === result);
    return { solved: having("solved"), missed: having("missed"), untried: having(undefined) };
  }

  return {
    of,
    record: ({ name }, id, result) => write(key(name), JSON.stringify({ ...results(name), [id]: result })),
    forget: ({ name }) => [key(name), firstKey(name)].forEach((own) => write(own, null)),
  };
})();
