// Mend the theme's controls. chapters/_ext/site_theme.py lists the book's other scripts.

// A link within the page loads nothing, so the theme would leave its drawer open.
for (const drawer of document.querySelectorAll("dialog[id$='sidebar-modal']")) {
  drawer.addEventListener("click", ({ target }) => target.closest("a[href]") && drawer.close());
}

// The theme leaves these without a name that a screen reader can say.
for (const summary of document.querySelectorAll(".bd-sidebar-primary details > summary")) {
  summary.ariaLabel = _("Sections");
}

// These have a label that differs from their text, so voice control cannot find them by it.
for (const control of document.querySelectorAll("details.hide > summary, .search-button-field")) {
  control.removeAttribute("aria-label");
}
