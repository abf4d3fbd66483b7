"""Small figures for the questions to read. They print in black and white, and hold no words."""

import base64
import io
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import stats

from ...histogram import Histogram
from ...naive_estimator import NaiveEstimator
from ...parzen import Parzen

FIVE = [1, 2, 2.5, 4, 7]
FIGURES: dict[str, Callable[[], str]] = {}  # Each returns its picture as a data address.


def figure(panels: int = 1) -> Callable[[Callable[..., None]], None]:
    """List a function that draws on so many axes in `FIGURES`."""

    def register(draw: Callable[..., None]) -> None:
        @cache
        def address() -> str:
            from matplotlib.figure import Figure  # Slow to import, and most sheets need none.

            picture, file = Figure((3.8, 1.7), layout="constrained"), io.BytesIO()
            axes = picture.subplots(1, panels, sharey=True, squeeze=False)[0]
            for ax, letter in zip(axes, "PQR", strict=False):  # A to D are the options.
                ax.spines[["top", "right"]].set_visible(False)
                ax.set_title(letter * (panels > 1))
            draw(*axes)
            picture.savefig(file, format="png", dpi=180)
            return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"

        FIGURES[draw.__name__] = address

    return register


def curve(ax: Any, density: Any, low: float, high: float, style: str = "k-", **more: Any) -> None:
    x = np.linspace(low, high, 1000)
    ax.plot(x, density.pdf(x), style, linewidth=1.2, **more)


def bars(ax: Any, sample: Any, edges: range) -> None:
    heights = Histogram(width=edges.step, origin=edges.start).fit(sample).pdf(list(edges[:-1]))
    ax.bar(edges[:-1], heights, edges.step, align="edge", color="0.85", edgecolor="k")
    ax.set_xticks(edges)


@figure(panels=2)
def two_origins(*axes: Any) -> None:
    for origin, ax in enumerate(axes):
        bars(ax, FIVE, range(origin, origin + 9, 2))
        ax.set_xlim(-0.5, 9.5)


@figure()
def naive(ax: Any) -> None:
    curve(ax, NaiveEstimator(width=2).fit(FIVE), -1, 9)
    ax.plot(FIVE, [-0.025] * len(FIVE), "k^", markersize=5)
    ax.set_xticks(range(9))


@figure(panels=3)
def three_bandwidths(*axes: Any) -> None:
    sample = np.random.default_rng(1).normal([3, 7] * 15, 0.9)
    for ax, b in zip(axes, [0.7, 0.12, 2.5], strict=True):
        curve(ax, Parzen(bandwidth=b).fit(sample), -2, 12)


@figure()
def tilted_cloud(ax: Any) -> None:
    cloud = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 100)
    ax.plot(*np.vstack([cloud, -cloud]).T, ".", color="0.65", markersize=3)
    ax.plot(0, 0, "k+", markersize=9)
    for letter, point in {"P": (1.5, 1.5), "Q": (-1.5, 1.5)}.items():
        ax.plot(*point, "ko", markersize=5)
        ax.annotate(letter, point, (-11, 3), textcoords="offset points")
    ax.set(aspect="equal", xlim=(-4, 4), ylim=(-2.8, 2.8))


@figure()
def falling_histogram(ax: Any) -> None:
    bars(ax, stats.expon(scale=18).ppf(np.arange(0.005, 1, 0.01)), range(0, 101, 10))


@figure()
def tails(ax: Any) -> None:
    curve(ax, stats.norm(), -6, 6, label="P")
    curve(ax, stats.t(1.5), -6, 6, "k--", label="Q")
    ax.legend(frameon=False)
