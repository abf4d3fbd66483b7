// The link to the other language leads to the section that is being read. Both editions have the same anchors.
(() => {
  const link = document.querySelector("a.edition");
  const READING_LINE = 1 / 3; // Of the window's height.

  function anchor() {
    const shown = [...document.querySelectorAll("article section section[id], article dt[id]")].filter((part) => part.offsetParent);
    const top = (part) => part.getBoundingClientRect().top / innerHeight;
    // A short section near the end of the page cannot be scrolled up to the line.
    const named = shown.find((part) => part.matches(":target") && top(part) >= 0 && top(part) < 1);
    return (named ?? (scrollY ? shown.findLast((part) => top(part) < READING_LINE) : null))?.id ?? "";
  }

  // Before a click of any button, so that "Open in a new tab" gets the section too.
  for (const event of ["pointerdown", "focus", "click"]) {
    link?.addEventListener(event, () => Object.assign(link, { search: location.search, hash: anchor() }));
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
