// What is too wide for the page shrinks a little. If that is not enough, it scrolls and says so.
(() => {
  const smallestZoom = (box) => (box.matches("pre:not(.output *)") ? 0.9 : 0.75); // Code is small already.
  const BOXES = ".math, .pst-scrollable-table-container, .output.text_html, pre:not(form *)";
  const article = document.querySelector(".bd-article");
  if (!article) return;

  // A formula's scrollWidth counts parts that are never seen.
  const needed = (box) => box.querySelector(":scope > mjx-container > mjx-math")?.offsetWidth ?? box.scrollWidth;
  const tooWide = (box) => box.clientWidth > 0 && needed(box) > box.clientWidth + (box.matches(".math") ? 1 : 0);

  // Mark the cells that lie partly under a column which stays in view.
  function markCovered(box) {
    const edges = (cell) => cell.getBoundingClientRect();
    const cells = [...box.querySelectorAll(".dataframe td")].map((cell) => {
      const pinned = [cell.parentElement.firstElementChild, cell.parentElement.lastElementChild]
        .filter((end) => end !== cell && getComputedStyle(end).position === "sticky");
      const padding = Number.parseFloat(getComputedStyle(cell).paddingLeft);
      return [cell, pinned.map(edges).some(({ left, right }) => left < edges(cell).right - padding && edges(cell).left + padding < right)];
    });
    for (const [cell, covered] of cells) cell.classList.toggle("covered", covered);
  }

  // Each pass measures every box before it changes one, so that the page is laid out only once.
  function fit(root) {
    const boxes = [...root.querySelectorAll(BOXES)];
    for (const box of boxes) {
      box.style.zoom = "";
      box.classList.remove("scrolls");
      box.removeAttribute("tabindex");
    }
    const zooms = new Map(boxes.filter(tooWide).map((box) => [box, (0.98 * box.clientWidth) / needed(box)]));
    zooms.forEach((zoom, box) => (box.style.zoom = zoom < smallestZoom(box) ? "" : zoom));
    for (const box of [...zooms.keys()].filter(tooWide)) {
      box.classList.add("scrolls");
      box.dataset.cue = _("Scroll sideways to see the rest →");
      box.tabIndex = 0;
      markCovered(box);
    }
  }

  let width;
  new ResizeObserver(() => {
    if (width !== (width = article.clientWidth)) requestAnimationFrame(() => fit(article));
  }).observe(article);
  article.addEventListener("toggle", ({ target }) => target.open && fit(target.parentElement), true);
  article.addEventListener("reveal", ({ target }) => fit(target));
  document.addEventListener("scopechange", () => fit(article));
  article.addEventListener("scroll", ({ target: box }) => {
    box.classList.toggle("at-end", box.scrollLeft + box.clientWidth >= box.scrollWidth - 1);
    markCovered(box);
  }, true);
  addEventListener("DOMContentLoaded", async () => {
    await window.MathJax?.startup?.promise;
    fit(article);
  });
})();
