"""Figures with a slider. Every frame is computed at once, so moving it needs no kernel."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from matplotlib.figure import Figure

from .figures import GREY, WIDTH, publish
from .plot_words import PLOTLY, translate_plot
from .traces import Json, annotations, axis, traces


def slider(
    draw: Callable[[Any, Any], object],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    start: int = 0,
    panels: int = 1,
) -> None:
    """Show what ``draw(ax, value)`` draws with Matplotlib, with a slider over the values.

    With several panels, `draw` gets an array of axes. The slider begins at ``values[start]``,
    and that frame is the still picture for print.
    """
    values = list(values)
    figures = [Figure(figsize=(WIDTH, 3.4)) for _ in values]
    for figure, value in zip(figures, values, strict=True):
        draw(figure.subplots(1, panels), value)
    _hold_axes_still(figures)

    names = [value if isinstance(value, str) else f"{value:,.6g}" for value in values]
    plot = _plotly_figure(figures, names, label, range(len(values))[start])
    translate_plot(plot)
    figures[start].suptitle(f"{label}: {names[start]}", fontsize="medium")
    publish(figures[start], caption, alt, {PLOTLY: plot})


def _hold_axes_still(figures: list[Figure]) -> None:
    """Give each panel the limits that hold all of its frames."""
    for panel in zip(*(figure.axes for figure in figures), strict=True):
        xs = [x for ax in panel for x in ax.get_xlim()]
        ys = [y for ax in panel for y in ax.get_ylim()]
        for ax in panel:
            ax.set_xbound(min(xs), max(xs))
            ax.set_ybound(min(ys), max(ys))


def _plotly_figure(figures: list[Figure], names: list[str], label: str, start: int) -> Json:
    frames = [traces(figure) for figure in figures]
    # A trace that several frames share is stored once. Those drawn first stay underneath.
    layers = zip_longest(*frames)
    data = list({str(trace): trace for layer in layers for trace in layer if trace}.values())
    shown = [[trace in frame for trace in data] for frame in frames]
    notes = [annotations(figure) for figure in figures]
    steps = [
        {"label": name, "method": "update", "args": [{"visible": visible}, {"annotations": note}]}
        for name, visible, note in zip(names, shown, notes, strict=True)
    ]
    control = {"active": start, "currentvalue": {"prefix": f"{label}: "}, "pad": {"t": 55}}
    layout: Json = {
        "sliders": [control | {"steps": steps, "tickcolor": GREY}],
        "annotations": notes[start],
        "showlegend": any("name" in trace for trace in data),
        "margin": {"l": 55, "r": 15, "t": 35, "b": 50},
        "font": {"size": 13},
        "height": 460,
        "hovermode": False,
    }
    panels = figures[start].axes
    for i, ax in enumerate(panels):
        n, domain = i + 1 if i else "", [i / len(panels) + 0.06 * (i > 0), (i + 1) / len(panels)]
        domain[1] -= 0.06 * (i + 1 < len(panels))
        layout[f"xaxis{n}"] = axis(ax.xaxis) | {"anchor": f"y{n}", "domain": domain}
        layout[f"yaxis{n}"] = axis(ax.yaxis) | {"anchor": f"x{n}"}
        if any(trace.get("legend") == f"legend{n}" for trace in data):
            above = {"x": domain[0], "xanchor": "left", "y": 1.1, "yanchor": "bottom"}
            layout[f"legend{n}"] = above | {"orientation": "h"}
        if ax.get_aspect() == 1:
            layout[f"yaxis{n}"] |= {"scaleanchor": f"x{n}"}
    data = [trace | {"visible": on} for trace, on in zip(data, shown[start], strict=True)]
    return {"data": data, "layout": layout, "config": {"displayModeBar": False}}
