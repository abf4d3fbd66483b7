// The notebooks in the download menu.
(() => {
  const [whole, lab] = ["source", "lab"].map((kind) => document.querySelector(`.btn-download-${kind}-button`)?.closest("li"));

  function putInOrder() {
    if (document.documentElement.dataset.scope === "core") whole.before(lab);
    else whole.after(lab);
  }

  if (location.protocol === "file:") {
    // From disk, a browser shows a notebook as raw text and will not save it. It does save the archive.
    whole?.remove();
    lab?.remove();
  } else if (lab) {
    putInOrder();
    document.addEventListener("scopechange", putInOrder);
  }
})();
