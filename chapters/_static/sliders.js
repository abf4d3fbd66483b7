// Put a slider in place of each still picture that has one. Paper gets every frame instead.
window.Sliders = (() => {
  const [NARROWEST_PANEL, LOWEST_PANEL, HEADER] = [270, 170, 64]; // Pixels.

  // Each figure that has a slider, with its frames.
  function sliders() {
    return [...document.querySelectorAll("script.slider")].map((script) => {
      const { data, layout } = JSON.parse(script.textContent);
      const [{ steps, active, currentvalue }] = layout.sliders;
      const frames = steps.map(({ label, args: [{ visible }, { annotations }] }) => ({
        label,
        html: (width, height) => Plot.html(data.filter((_, i) => visible[i]), { ...layout, annotations }, width, height),
      }));
      const [notice, panels] = [script.parentElement, Plot.panels(layout).length];
      return { figure: notice.previousElementSibling, notice, frames, active, panels, prefix: currentvalue.prefix };
    });
  }

  function start({ figure, notice, frames, active, panels, prefix }) {
    const plot = element("div", { className: "plot", role: "img", ariaLabel: figure.querySelector("img").alt });
    const value = element("b", {});
    // After Back, a browser would restore the thumb and send no event to redraw the figure.
    const input = element("input", { type: "range", autocomplete: "off", min: 0, max: frames.length - 1, value: active });
    input.ariaLabel = prefix.replace(/: $/, "");
    const control = element("label", {}, element("span", {}, prefix, value), input);
    const live = element("div", { className: "slider-live" }, plot, control);

    function draw() {
      const width = Math.max(plot.clientWidth, NARROWEST_PANEL);
      const columns = width < panels * NARROWEST_PANEL ? 1 : panels;
      const frame = frames[input.value];
      value.textContent = input.ariaValueText = frame.label;
      plot.style.setProperty("--columns", columns);
      const paint = (height) => (plot.innerHTML = frame.html(width / columns, height));
      const height = columns < panels ? 240 : 320;
      paint(height);
      // The figure and its slider must fit on the screen together, under the page's header.
      const excess = live.offsetHeight - (document.documentElement.clientHeight - HEADER);
      if (excess > 0) paint(Math.max(LOWEST_PANEL, plot.querySelector(".plot-panel > svg").clientHeight - (excess * columns) / panels));
    }
    figure.prepend(live);
    draw();
    figure.classList.add("has-slider");
    notice.hidden = true;
    input.addEventListener("input", draw);
    new ResizeObserver(() => requestAnimationFrame(draw)).observe(figure);
  }

  function addEveryFrame() {
    for (const { figure, notice, frames, panels, prefix } of sliders()) {
      if (figure.querySelector(".slider-frames")) continue;
      const sheet = element("div", { className: "slider-frames", role: "img", ariaLabel: figure.querySelector("img").alt });
      sheet.style.setProperty("--columns", panels);
      for (const { label, html } of frames) {
        const plot = element("div", { className: "plot", innerHTML: html(panels > 1 ? 230 : 270, 190) });
        sheet.append(element("div", {}, element("b", {}, prefix, label), plot));
      }
      figure.prepend(sheet);
      figure.querySelector("figcaption > :last-child").dataset.onPaper = _("On paper, the slider is shown at each of its positions.");
      notice.hidden = true;
    }
  }

  sliders().forEach(start);
  addEventListener("beforeprint", addEveryFrame);
  return { addEveryFrame };
})();
