// The switch between "Course notes only" and "Everything". See chapters/_ext/site_scope.py.
//
//   <html data-scope="core">, or "all"   the reader's choice; the document hears "scopechange"
//   Scope.reveal(element)                shows the hidden part around it; that part sends "reveal"
//
// The tab remembers what was revealed, so that a reload finds the reader's place.
window.Scope = (() => {
  const KEY = "nplearn-scope";
  const REVEALED = `nplearn-revealed-${location.pathname.split("/").pop()}`;
  const { dataset } = document.documentElement;
  const all = (selector) => document.querySelectorAll(selector);

  function remembered() {
    try {
      return localStorage.getItem(KEY) === "core" ? "core" : "all";
    } catch {
      return dataset.scope ?? "all"; // The reader has turned storage off.
    }
  }

  const optionalParts = () => [...all("article .beyond-notes")];

  function keepRevealed() {
    try {
      sessionStorage.setItem(REVEALED, JSON.stringify(optionalParts().map((part) => part.matches(".revealed"))));
    } catch {
      // They then last as long as the page.
    }
  }

  function revealedBefore() {
    try {
      const wasRevealed = JSON.parse(sessionStorage.getItem(REVEALED)) ?? [];
      return optionalParts().filter((_part, place) => wasRevealed[place]);
    } catch {
      return [];
    }
  }

  function show(scope) {
    for (const choice of all("form.scope input")) choice.checked = choice.value === scope;
    if (scope === dataset.scope) return;
    dataset.scope = scope;
    for (const part of all(".revealed")) part.classList.remove("revealed");
    keepRevealed();
    document.dispatchEvent(new Event("scopechange"));
  }

  function choose(scope) {
    show(scope);
    try {
      localStorage.setItem(KEY, scope);
    } catch {
      // The choice then lasts as long as the page.
    }
  }

  // The element that a link within this page leads to.
  function targetOf({ pathname, hash }) {
    return pathname === location.pathname ? document.getElementById(hash.slice(1)) : null;
  }

  // Returns whether the element was hidden. The reader's choice stays as it is.
  function reveal(element) {
    const part = element?.closest(".beyond-notes:not(.beyond-notes *, .revealed)");
    if (!part || dataset.scope === "all") return false;
    // A paragraph may speak of the figure or the output in another optional cell of its section.
    const parts = new Set([part, ...part.parentElement.querySelectorAll(":scope > .beyond-notes:not(section)")]);
    for (const one of parts) one.classList.add("revealed");
    for (const link of all("li.beyond-notes > a")) {
      if (part.contains(targetOf(link))) link.parentElement.classList.add("revealed");
    }
    keepRevealed();
    for (const one of parts) one.dispatchEvent(new Event("reveal", { bubbles: true }));
    return true;
  }

  function followAddress() {
    const target = targetOf(location);
    if (reveal(target)) target.scrollIntoView({ behavior: "instant" });
  }

  dataset.scope = remembered();
  document.addEventListener("readystatechange", () => {
    show(dataset.scope);
    revealedBefore().forEach(reveal);
    followAddress();
    const form = document.querySelector("form.scope");
    form?.addEventListener("change", ({ target }) => choose(target.value));
    form?.querySelector("button")?.addEventListener("click", () => {
      reveal(form);
      form.querySelector(":checked").focus(); // The button has gone.
    });
  }, { once: true });
  addEventListener("hashchange", followAddress);
  // A link to the address that the page already has sends no "hashchange".
  addEventListener("click", ({ target }) => reveal(targetOf(target.closest("a[href]") ?? {})));
  // The reader may have chosen in another tab, or on a later page before going back.
  addEventListener("storage", () => show(remembered()));
  addEventListener("pageshow", ({ persisted }) => persisted && show(remembered()));
  return { reveal };
})();
