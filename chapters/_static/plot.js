// Draw as SVG what nplearn/book/traces.py describes to plotly: lines, areas, points and text.
// JupyterLab has plotly itself, which is too large for a page. The texts arrive escaped as HTML.
window.Plot = (() => {
  const MARGIN = { left: 66, right: 14, top: 26, bottom: 44 };
  const DASHES = { solid: [], dash: [4, 2], dot: [1, 1.6], dashdot: [5, 1.6, 1, 1.6] };
  const ANCHORS = { left: "start", center: "middle", right: "end" };
  const DROPS = { top: "1em", middle: "0.35em", bottom: "-0.4em" };
  // Each symbol's path from its centre, for a radius r.
  const SYMBOLS = {
    circle: (r) => `m${r},0a${r},${r} 0 1 0 ${-2 * r},0a${r},${r} 0 1 0 ${2 * r},0`,
    square: (r) => `m${-r},${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
    "triangle-up": (r) => `m0,${-r}l${r},${2 * r}h${-2 * r}z`,
    "triangle-down": (r) => `m0,${r}l${r},${-2 * r}h${-2 * r}z`,
    "line-ns": (r) => `m0,${-r}v${2 * r}`,
    "x-thin": (r) => `m${-r},${-r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`,
  };

  const unpacked = ({ bdata }) => new Float32Array(Uint8Array.from(atob(bdata), (c) => c.charCodeAt(0)).buffer);

  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `13px ${getComputedStyle(document.body).fontFamily}`;
  const lengthOf = (html) => ruler.measureText(element("span", { innerHTML: html }).textContent).width;

  // The function from an axis's values to pixels. A log axis gives its range as powers of ten.
  function scale({ type, range: [low, high] }, from, to) {
    return (value) => from + ((to - from) * ((type === "log" ? Math.log10(value) : value) - low)) / (high - low);
  }

  // Pairs of a value and its label: those chosen by hand, or at most `most` round ones.
  function ticks({ type, range, tickvals, ticktext }, most) {
    const [low, high] = [Math.min(...range), Math.max(...range)];
    const log = type === "log";
    if (tickvals) {
      const inside = ([value]) => (log ? 10 ** low <= value && value <= 10 ** high : low <= value && value <= high);
      return tickvals.map((value, i) => [value, ticktext[i]]).filter(inside);
    }
    const least = Math.max((high - low) / most, log ? 1 : 0);
    const step = [1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(least))).find((s) => s >= least);
    const found = [];
    for (let i = Math.ceil(low / step - 1e-9); i <= high / step + 1e-9; i++) {
      const value = log ? 10 ** (i * step) : i * step + 0; // Adding 0 turns -0 into 0.
      found.push([value, value.toLocaleString("en", { maximumSignificantDigits: 10 }).replace("-", "−")]);
    }
    return found;
  }

  // One trace through the given pixels. A point that is not finite breaks the line.
  function mark({ line, marker, fillcolor = "none" }, points) {
    const drawable = (point) => point?.every(Number.isFinite);
    const at = (point) => point.map((pixel) => pixel.toFixed(1));
    if (marker) {
      const symbol = SYMBOLS[marker.symbol](marker.size / 2);
      const paths = points.filter(drawable).map((point) => `<path d="M${at(point)}${symbol}"/>`);
      return `<g fill="${marker.color}" stroke="${marker.color}" stroke-width="${marker.line.width}">${paths.join("")}</g>`;
    }
    const path = points.map((point, i) => (drawable(point) ? (drawable(points[i - 1]) ? "L" : "M") + at(point) : ""));
    return `<path d="${path.join("")}" fill="${fillcolor}" stroke="${line.color}" stroke-width="${line.width}"
      stroke-linejoin="round" stroke-dasharray="${DASHES[line.dash].map((length) => length * line.width)}"/>`;
  }

  function legend(traces) {
    const entries = traces.filter((trace) => trace.name).map((trace) => {
      const box = [[1, 2], [25, 2], [25, 12], [1, 12], [1, 2]];
      const sample = trace.marker ? [[13, 7]] : trace.fill ? box : [[0, 7], [26, 7]];
      return `<span><svg width="26" height="14">${mark(trace, sample)}</svg> ${trace.name}</span>`;
    });
    return entries.length ? `<div class="plot-legend">${entries.join("")}</div>` : "";
  }

  function panel(traces, notes, xaxis, yaxis, width, height) {
    const span = ({ range: [low, high] }) => Math.abs(high - low);
    const [widest, tallest] = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
    // With one scale on both axes, the panel takes as much of its room as its shape allows.
    const w = yaxis.scaleanchor ? Math.min(widest, (tallest * span(xaxis)) / span(yaxis)) : widest;
    const h = yaxis.scaleanchor ? (w * span(yaxis)) / span(xaxis) : tallest;
    const left = MARGIN.left + (widest - w) / 2;
    const [x, y] = [scale(xaxis, 0, w), scale(yaxis, h, 0)];
    const [across, up] = [ticks(xaxis, w / 42), ticks(yaxis, h / 30)];
    const marks = traces.map((trace) => {
      const ys = unpacked(trace.y);
      return mark(trace, Array.from(unpacked(trace.x), (value, i) => [x(value), y(ys[i])]));
    });
    const text = (words, left, top, xanchor, yanchor, more = "") =>
      `<text x="${left}" y="${top}" text-anchor="${ANCHORS[xanchor]}" dy="${DROPS[yanchor]}" ${more}>${words}</text>`;
    const texts = [
      ...across.map(([value, label]) => text(label, x(value), h + 6, "center", "top")),
      ...up.map(([value, label]) => text(label, -8, y(value), "right", "middle")),
      text(xaxis.title.text, w / 2, h + 24, "center", "top"),
      text(yaxis.title.text, -h / 2, 2 - MARGIN.left, "center", "top", 'transform="rotate(-90)"'),
      ...notes.map((n) => {
        // A title that would run past the right edge moves left, and then gets narrower letters.
        const length = lengthOf(n.text) + 4;
        const start = n.xanchor === "left" ? Math.max(-left, Math.min(n.x * w, width - left - length)) : n.x * w;
        const squeeze = length > width ? `textLength="${width}" lengthAdjust="spacingAndGlyphs"` : "";
        return text(n.text, start, (1 - n.y) * h, n.xanchor, n.yanchor, `fill="${n.font.color}" ${squeeze}`);
      }),
    ];
    const axes = [`M0,0V${h}H${w}`, ...across.map(([v]) => `M${x(v)},${h}v5`), ...up.map(([v]) => `M0,${y(v)}h-5`)];
    return `<div class="plot-panel">${legend(traces)}
      <svg viewBox="${-left} ${-MARGIN.top} ${width} ${h + MARGIN.top + MARGIN.bottom}">
        <svg class="plot-marks" width="${w}" height="${h}">${marks.join("")}</svg>
        <path d="${axes.join("")}" fill="none" stroke="${xaxis.linecolor}"/>${texts.join("")}
      </svg></div>`;
  }

  // What follows "xaxis" in each panel's name: "", "2" and so on.
  const panels = (layout) => Object.keys(layout).filter((key) => key.startsWith("xaxis")).map((key) => key.slice(5));

  // The HTML of a figure whose panels each have at most the given size in pixels.
  function html(traces, layout, width, height) {
    return panels(layout).map((n) => {
      const own = traces.filter((trace) => trace.xaxis === `x${n}`);
      const notes = layout.annotations.filter((note) => note.xref === `x${n} domain`);
      return panel(own, notes, layout[`xaxis${n}`], layout[`yaxis${n}`], width, height);
    }).join("");
  }

  return { panels, html };
})();
