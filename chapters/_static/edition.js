// The link to the other language leads to the place that is being read. Both editions have the same
// anchors, and the same blocks under each, so ?block=3#recap is one place in both.
(() => {
  const link = document.querySelector("a.edition");
  const READING_LINE = 1 / 3; // Of the window's height.
  const top = (part) => part.getBoundingClientRect().top / innerHeight;
  const blocksOf = (part) => [...part.querySelectorAll(":is(h1, h2, h3, p, figure, tr, .cell, div.math):not(form *, aside *)")];
  const lastPassed = (parts) => parts.findLast((part) => part.offsetParent && !part.closest("details:not([open])") && top(part) < READING_LINE);

  function pointAtPlace() {
    const parts = [...document.querySelectorAll("article :is(section[id], dt[id])")];
    // A short section near the end of the page cannot be scrolled up to the line.
    const named = parts.find((part) => part.matches(":target") && top(part) >= 0 && top(part) < 1);
    const part = named ?? (scrollY ? lastPassed(parts) : null);
    const blocks = part && !named ? blocksOf(part) : [];
    const block = blocks.indexOf(lastPassed(blocks));
    const search = new URLSearchParams(location.search);
    search.delete("mark");
    if (block > 0) search.set("block", block);
    Object.assign(link, { search, hash: part?.id ?? "" });
  }

  // Before a click of any button, so that "Open in a new tab" gets the place too.
  for (const event of ["pointerdown", "focus", "click"]) link?.addEventListener(event, pointAtPlace);

  const address = new URL(location.href);
  const part = document.getElementById(address.hash.slice(1));
  const block = part && blocksOf(part)[address.searchParams.get("block")];
  if (block) {
    address.searchParams.delete("block"); // After a reload, the browser knows the place better.
    history.replaceState(history.state, "", address);
    Scope.reveal(block);
    block.closest("details")?.setAttribute("open", "");
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise; // Typeset maths moves the text.
      scrollBy({ top: (top(block) - READING_LINE / 2) * innerHeight, behavior: "instant" });
    });
  }

  try {
    localStorage.setItem("nplearn-language", document.documentElement.lang); // For the site's root.
  } catch {
    // The reader has turned storage off.
  }

  // The theme's templates have these words in English only.
  for (const [selector, attribute, text] of [
    [".primary-toggle", "title", _("Toggle primary sidebar")],
    [".secondary-toggle", "title", _("Toggle secondary sidebar")],
    ["nav[aria-label='Main']", "aria-label", _("Main")],
    ["nav[aria-label='Page']", "aria-label", _("Page")],
  ]) {
    for (const part of document.querySelectorAll(selector)) part.setAttribute(attribute, text);
  }

  // The copy button keeps its words in a global table, and has none in Korean.
  if (typeof messages === "object") {
    Object.assign(messages.en, { copy: _("Copy"), copy_success: _("Copied!"), copy_failure: _("Failed to copy") });
  }
  addEventListener("load", () => {
    for (const title of document.querySelectorAll(".copybtn title")) title.textContent = _("Copy to clipboard");
  });
})();
