// Highlights the term that a link names, as in ?mark=kernel, and brings the first highlight into view.
// The links of the search and of the glossary do so. If the term is in hidden text, that is shown.
window.Marks = (() => {
  const highlighted = (...content) => element("mark", { className: "found" }, ...content);
  const wordsOf = (phrase) => phrase.match(/[\p{L}\p{N}]+/gu) ?? [];
  const singular = (word) => word.replace(/(?<=\p{L}{3})s$/u, "");
  const loosely = (words) => words.map(singular).join("s?[^\\p{L}\\p{N}]{0,2}") + (words.at(-1).length > 2 ? "\\p{L}*" : "(?!\\p{L})");

  // The section's own optional cells count. Its hidden subsections do not.
  const optionalCells = (section) => [...section.querySelectorAll(":scope > .beyond-notes:not(section)")];
  const isDrawn = (node) => node.getClientRects().length > 0;

  function mark(section, sequences) {
    if (!sequences.length) return false;
    const longestFirst = sequences.map(loosely).sort((a, b) => b.length - a.length);
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${longestFirst.join("|")})`, "iu");
    const cells = optionalCells(section);
    const isRead = (node) => !node.closest("details:not([open]), .slider-still, .math, .exercise, form, svg")
      && (isDrawn(node) || cells.some((cell) => cell.contains(node)));
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter(({ data, parentElement }) => pattern.test(data) && isRead(parentElement))) {
      text.replaceWith(...text.data.split(pattern).map((piece, i) => (i % 2 ? highlighted(piece) : piece)));
    }
    return section.querySelector(".found") !== null;
  }

  function show(section, phrases) {
    Scope.reveal(section);
    // MathJax owns the inside of a formula, so one that holds a number is highlighted whole.
    const numbers = phrases.filter((phrase) => /^\d+\.\d+$/.test(phrase));
    for (const maths of section.querySelectorAll(".math:not(.exercise *)")) {
      maths.classList.toggle("found", numbers.some((number) => maths.textContent.includes(number)));
    }

    // A query of several words if the section has it whole, or else each phrase, their longer words, or the heading.
    const sequences = phrases.map(wordsOf).filter((words) => words.length);
    const wholeQuery = sequences.slice(0, 1).filter((words) => words.length > 1);
    const longerWords = sequences.flat().filter((word) => word.length > 3).map((word) => [word]);
    const found = [wholeQuery, sequences, longerWords].some((wanted) => mark(section, wanted));
    if (![...section.querySelectorAll(".found")].some(isDrawn)) Scope.reveal(optionalCells(section)[0]);
    if (found) return;
    const heading = section.querySelector("h1, h2, h3, h4, dt");
    heading.prepend(highlighted(...[...heading.childNodes].filter((node) => !node.matches?.(".headerlink"))));
  }

  for (const link of document.querySelectorAll("dt[id^='term-'] + dd a")) {
    const names = link.closest("dd").previousElementSibling.textContent.match(/[^\s(),·][^(),·]*/g);
    link.search = new URLSearchParams(names.map((name) => ["mark", name.trim()]));
  }

  const phrases = new URLSearchParams(location.search).getAll("mark");
  const target = document.getElementById(location.hash.slice(1)) ?? document.querySelector("article section");
  const section = target?.closest("section, dl");
  if (phrases.length && section) {
    show(section, phrases);
    // Typeset maths moves the text, so wait for it.
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      const first = [...section.querySelectorAll(".found")].find(isDrawn) ?? target;
      target.scrollIntoView({ behavior: "instant" });
      if (first.getBoundingClientRect().bottom > 0.9 * innerHeight) first.scrollIntoView({ block: "center", behavior: "instant" });
    });
  }
  return { show };
})();
