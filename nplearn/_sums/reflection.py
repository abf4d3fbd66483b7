"""Bounds by reflection: the part of a kernel that crosses a bound is folded back inside."""

from dataclasses import replace

import numpy as np

from .._inputs import Array
from .._samples import UNBOUNDED, Sample
from ..kernels import Kernel
from .one_dimension import negligible_depth

# A Gaussian that needs this many copies is 100 times wider than the bounds: a mistake of units.
MOST_COPIES = 1000
MOST_MIRRORED = 20_000_000  # Points, or 160 MB. Three copies are allowed at any size.


def mirrored(
    sample: Sample, kernel: Kernel, b: float, stretch: Array | None
) -> tuple[Sample, Array | None]:
    """Add the mirror images that matter inside the bounds, to the sample and to its stretches."""
    if sample.bounds == UNBOUNDED:
        return sample, stretch
    low, high = sample.bounds
    x, length = sample.points, high - low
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
    t = np.concatenate(rows)
    counts = None if sample.given_counts is None else sample.counts[t]
    images = replace(sample, points=np.concatenate(points), given_counts=counts)
    return images, None if stretch is None else stretch[t]


def fold(x: Array, low: float, high: float) -> Array:
    """Reflect values until they lie within the bounds."""
    while ((x < low) | (x > high)).any():
        x = np.where(x < low, low + (low - x), np.where(x > high, high - (x - high), x))
    return x
