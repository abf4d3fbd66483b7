"""Bounds by reflection: the part of a kernel that crosses a bound is folded back inside."""

from typing import Any

import numpy as np

from .._inputs import Array, as_numbers, edge_slack
from .._samples import Sample
from ..kernels import Kernel
from .one_dimension import negligible_depth

MOST_COPIES, MOST_MIRRORED = 1000, 20_000_000  # Of the sample, and of its points: bounds on work.


def checked_bounds(bounds: Any, sample: Sample) -> tuple[float, float]:
    """Return the bounds as two numbers, infinite where there is none."""
    if bounds is None:
        return -np.inf, np.inf
    if sample.dimensions > 1:
        raise ValueError("bounds work in one dimension only. Fit one column, or leave them out.")
    pair = as_numbers(bounds, "bounds")
    if pair.shape != (2,) or pair[0] >= pair[1]:
        raise ValueError(f"bounds is {bounds!r}. Pass (low, high), low < high; either may be None.")
    low, high = np.where(np.isnan(pair), [-np.inf, np.inf], pair)
    first, last = sample.extremes[0]
    # A value that was typed to lie on a bound may be stored a last bit beyond it.
    slack = edge_slack(abs(sample.extremes[0]), sample.precision, last - first)
    if first + slack[0] < low or last - slack[1] > high:
        raise ValueError(
            f"The data run from {first:g} to {last:g}, outside the "
            f"bounds {bounds!r}. Widen the bounds, or drop those values."
        )
    return min(low, first), max(high, last)


def mirrored(
    sample: Sample, kernel: Kernel, L: Array, stretch: Array | None
) -> tuple[Sample, Array | slice]:
    """Add the sample's mirror images that matter inside the bounds. Also give each one's row."""
    low, high = sample.bounds
    if low == -np.inf and high == np.inf:
        return sample, slice(None)
    x, length, b = sample.points, high - low, L[0, 0]
    narrowest, widest = (1, 1) if stretch is None else (stretch.min(), stretch.max())
    points, rows = [x], [np.arange(len(x))]
    for bound, outward in ((low, -1), (high, 1)):
        if np.isinf(bound):
            continue
        depth = abs(x - bound)
        # An image matters unless it is a kernel's reach beyond the nearest observation.
        reach = widest * (depth.min() / narrowest + b * kernel.reach(negligible_depth(sample)))
        copies = int(reach / length) + 1
        if copies > MOST_COPIES or (copies > 3 and copies * len(x) > MOST_MIRRORED):
            raise ValueError(
                f"The bandwidth {b:g} is far wider than the bounds, so the estimate would be flat. "
                "Pass a smaller bandwidth, in the data's units."
            )
        # Two facing mirrors repeat the sample, every other time flipped.
        for copy in range(copies):
            if copy % 2:
                beyond = (copy + 1) * length - depth
            else:  # With one bound the length is infinite, and 0 × ∞ is NaN.
                beyond = copy * length + depth if copy else depth
            rows.append(np.flatnonzero(beyond <= reach))
            points.append(bound + outward * beyond[rows[-1]])
    source = np.concatenate(rows)
    return sample.moved(np.concatenate(points), source), source


def fold(x: Array, low: float, high: float) -> Array:
    """Reflect values until they lie within the bounds."""
    while ((x < low) | (x > high)).any():
        x = np.where(x < low, low + (low - x), np.where(x > high, high - (x - high), x))
    return x
