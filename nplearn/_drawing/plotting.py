"""Draw a density with Matplotlib, which is loaded only for this."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import matplotlib.pyplot as plt
import numpy as np
import scipy
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from .._inputs import Array, as_numbers

FEWEST_POINTS = 20  # Of the 4,000 typical ones. A part with under 0.5% of the mass is not drawn.
FILL = 0.25  # Opacity under a curve: light enough for a second curve to show through.
SHADES = 0.1, 0.6  # Opacity of the outermost and innermost bands, so that labels stay readable.
MARKER = 4  # Points across. It tops a heap's line, and is small enough for twelve side by side.
WHOLE_DOT = 1500  # Square points for a dot with all of the mass: about 1.4 cm across.
THIN_BAR, THICK_BAR = 3, 12  # Points wide, for a heap with all of the mass.
CUT = " (far values not shown)"
# For each axis: the limits that we last set, the range of the bulks, and that of the whole curves.
_VIEWS: WeakKeyDictionary[Any, tuple[Any, Array, Array]] = WeakKeyDictionary()


class Picture(NamedTuple):
    """A grid, points spread as the mass is, and each column's name and heaps."""

    axes: tuple[Array, ...]
    values: Array
    typical: Array
    names: list[Any]
    heaps: list[dict[float, float]]


def draw_curve(picture: Picture, ax: Axes | None, fill: bool, style: dict[str, Any]) -> Axes:
    """Draw a curve, and a dashed line at each heap."""
    (x,), values, typical, names, (heaps,) = picture
    ax = ax or plt.gca()
    ours = [_is_ours(ax, i) for i in range(2)]
    shown = slice(None if values.any() else 0)  # Heaps alone have no curve.
    (curve,) = ax.plot(x[shown], values[shown], **style)
    colour, peak = curve.get_color(), values[np.isfinite(values)].max()
    if fill:
        ax.fill_between(x, values, color=colour, alpha=FILL, linewidth=0)
    ax.update_datalim([(typical[0], 0)])
    # Beside a curve, a heap's height is in proportion to its share, and the peak to the others'.
    unit = peak / max(1 - sum(heaps.values()), *heaps.values(), 0) if peak else 1
    for value, share in heaps.items():
        ax.plot([value] * 2, [0, unit * share], "o--", color=colour, markevery=[1], ms=MARKER)
    _list_heaps(ax, {f"{value:g}": share for value, share in heaps.items()}, colour)
    _label(ax, "x" if names[0] is None else names[0], "density" if peak else "probability")
    if ours[0]:
        _limit_view(ax, 0, _bulk(typical), _span(x, heaps))
    if ours[1] and not heaps:
        # A narrow peak is cut off if it would press half of the mass into a tenth of the height.
        middle = np.median(np.interp(typical, x, values))
        # That half then fills a quarter of it.
        top = 4 * middle if peak > 10 * middle else peak
        _limit_view(ax, 1, np.array([0, top]), np.array([0, peak]), " (top not shown)")
    return ax


def draw_contours(
    picture: Picture, shares: Any, ax: Axes | None, fill: bool, style: dict[str, Any]
) -> Axes:
    """Draw the contours of the highest density regions (Hyndman, 1996) that hold these shares."""
    axes, _, typical, names, heaps = picture
    shares = np.unique(as_numbers(shares, "shares"))[::-1]
    if not len(shares) or not np.all((shares > 0) & (shares < 1)):
        raise ValueError("shares must lie between 0 and 1. Pass, for example, [0.5, 0.95].")
    ax, style = ax or plt.gca(), normalize_kwargs(style, Line2D)
    style |= {f"{name}s": style.pop(name) for name in ("linewidth", "linestyle") if name in style}
    ours = [_is_ours(ax, i) for i in range(2)]
    # An empty line takes the next colour, and stands for the contours in a legend.
    (entry,) = ax.plot([], [], color=style.pop("color", None), label=style.pop("label", None))
    on_heap = np.column_stack([np.isin(x, list(h)) for x, h in zip(typical.T, heaps, strict=True)])
    if len(free := typical[~on_heap.any(axis=1)]) >= FEWEST_POINTS:
        _draw_levels(ax, picture._replace(typical=free), shares, entry.get_color(), fill, style)
    names = names if len(names) == 2 else ["x₁", "x₂"]
    _draw_heaps(ax, picture, names, on_heap, entry.get_color())
    _label(ax, *names)
    for i in np.flatnonzero(ours).tolist():
        _limit_view(ax, i, _bulk(typical[:, i]), _span(axes[i], heaps[i]))
    return ax


def _draw_levels(
    ax: Axes, picture: Picture, shares: Array, colour: Any, fill: bool, style: dict[str, Any]
) -> None:
    axes, values, typical, *_ = picture
    values = np.minimum(values, values[np.isfinite(values)].max())
    heights = scipy.interpolate.interpn(axes, values, typical, bounds_error=False, fill_value=0)
    levels, kept = np.unique(np.quantile(heights, 1 - shares), return_index=True)
    own: Any = {"levels": levels, "linewidths": 1, "colors": None if "cmap" in style else [colour]}
    contours = ax.contour(*axes, values.T, **(own | style))
    if fill:
        bands = [*contours.levels, np.inf]
        shades = [to_rgba(colour, alpha) for alpha in np.linspace(*SHADES, len(bands) - 1)]
        ax.contourf(*axes, values.T, levels=bands, colors=shades)
    if "levels" not in style:
        # Each level is labelled once, on its longest line, each on another side.
        lines = [max(segments, key=len) for segments in contours.allsegs]
        for turn, (line, share) in enumerate(zip(lines, shares[kept], strict=True)):
            if len(line):
                spot = line[(line[:, 1 - turn % 2] * (1 if turn % 4 < 2 else -1)).argmax()]
                ax.annotate(
                    f"{100 * share:g}%", spot, ha="center", va="center", **_look(ax, colour)
                )


def _draw_heaps(ax: Axes, picture: Picture, names: list[Any], on_heap: Array, colour: Any) -> None:
    """Draw a dot where two heaps meet, and a bar along a heap: thin for 95%, and thick for half."""
    typical = picture.typical
    if (both := on_heap.all(axis=1)).any():
        spots, counts = np.unique(typical[both], axis=0, return_counts=True)
        areas = WHOLE_DOT * counts / len(typical)
        ax.scatter(spots[:, 0], spots[:, 1], areas, color=colour, alpha=SHADES[1], linewidth=0)
    shares = {}
    for i, (name, heaps) in enumerate(zip(names, picture.heaps, strict=True)):
        ax.use_sticky_edges &= not heaps  # Otherwise a heap on a bound would hide behind the frame.
        for value, share in heaps.items():
            shares[f"{name} = {value:g}"] = share
            if (rows := (typical[:, i] == value) & ~both).sum() >= FEWEST_POINTS:
                thin, thick = np.quantile(typical[rows], [[0.025, 0.975], [0.25, 0.75]], axis=0)
                for ends, width in ((thin, THIN_BAR), (thick, THICK_BAR)):
                    ax.plot(*ends.T, color=colour, lw=width * share**0.5, solid_capstyle="butt")
    _list_heaps(ax, shares, colour)


def _list_heaps(ax: Axes, shares: dict[str, float], colour: Any) -> None:
    """List the three largest heaps in the top right corner. More would hide the picture."""
    for place in sorted(shares, key=shares.__getitem__, reverse=True)[:3]:
        row = 1 + sum(text.get_gid() == "heap" for text in ax.texts)
        offset = (-0.5, -1.3 * row)  # In letter heights: a margin, and a line's spacing.
        label = literal(f"{100 * shares[place]:.3g}% at {place}")
        look: Any = _look(ax, colour) | {"ha": "right", "gid": "heap", "xycoords": "axes fraction"}
        ax.annotate(label, (1, 1), offset, textcoords="offset fontsize", **look)


def _look(ax: Axes, colour: Any) -> dict[str, Any]:
    """Return a label's style. Its tight box fades the lines behind it, but does not hide them."""
    box = {"facecolor": ax.get_facecolor(), "linewidth": 0, "pad": 0.5, "alpha": 0.8}
    return {"color": colour, "size": "small", "bbox": box}


def _span(axis: Array, heaps: dict[float, float]) -> Array:
    """Return the range of all that is drawn. If all the mass is in heaps, the axis adds nothing."""
    ends = [] if np.isclose(sum(heaps.values()), 1) else [axis[0], axis[-1]]
    return np.sort([*ends, *heaps])[[0, -1]]


def literal(text: Any) -> str:
    """Escape a user's text, so that a "$" in it does not start a formula."""
    return str(text).replace("$", r"\$")


def _label(ax: Axes, *labels: Any) -> None:
    for axis, label in zip((ax.xaxis, ax.yaxis), labels, strict=True):
        if not axis.get_label_text():
            axis.set_label_text(literal(label))


def _is_ours(ax: Axes, index: int) -> bool:
    """Tell whether we may choose the limits: nobody else has set them, or drawn a line or bar."""
    axis = (ax.xaxis, ax.yaxis)[index]
    automatic = (ax.get_autoscalex_on, ax.get_autoscaley_on)[index]()
    if axis in _VIEWS:
        return automatic or _VIEWS[axis][0] == tuple(axis.get_view_interval())
    return automatic and not (ax.lines or ax.patches)


def _bulk(typical: Array) -> Array:
    """Return the range within Tukey's fences for far values, and at least the middle 90%."""
    first, low, high, last = np.quantile(typical, [0.05, 0.25, 0.75, 0.95])
    near = typical[abs(typical - typical.clip(low, high)) <= (3 * (high - low) or np.inf)]
    return np.array([min(near.min(), first), max(near.max(), last)])


def _limit_view(ax: Axes, index: int, bulk: Array, whole: Array, note: str = CUT) -> None:
    """Show only the bulks of all curves so far, if they would fill under two thirds of the view."""
    axis, set_limits = ((ax.xaxis, ax.set_xlim), (ax.yaxis, ax.set_ylim))[index]
    _, *earlier = _VIEWS.get(axis, (None, bulk, whole))
    bulk, whole = (np.sort([*a, *b])[[0, -1]] for a, b in zip((bulk, whole), earlier, strict=True))
    label = axis.get_label_text().removesuffix(note)
    view = bulk.clip(*whole)
    if 0 < np.ptp(view) < 2 / 3 * np.ptp(whole):
        margin = np.ptp(view) * (ax.get_xmargin, ax.get_ymargin)[index]()
        set_limits(view[0] - margin, view[1] + margin)
        label += note
    elif axis in _VIEWS:
        (ax.set_autoscalex_on, ax.set_autoscaley_on)[index](True)
        ax.autoscale_view()
    axis.set_label_text(label)
    _VIEWS[axis] = tuple(axis.get_view_interval()), bulk, whole
