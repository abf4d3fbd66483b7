"""Rows to choose a bandwidth matrix from, without the ties that would shrink it to nothing."""

import numpy as np

from .._inputs import Array
from .._samples import Sample, run_starts

MOST_ROWS = 10_000  # Enough for a covariance to within 1.5%.


def independent_rows(sample: Sample) -> tuple[Sample, float]:
    """Return shuffled rows with no ties, and the number of observations that they stand for.

    A repeated row counts once, unless rounding explains the repeats. A rounded value moves to a
    random place in its rounding interval, and a value in a heap is drawn anew from its column.
    The result depends on neither the order of the rows nor the units.
    """
    order = np.lexsort(sample.columns) if sample.spacings.any() else np.argsort(sample.columns[0])
    starts = run_starts(sample.points[order])
    x, counts = sample.points[order[starts]], np.add.reduceat(sample.counts[order], starts)
    ties = np.diff(starts, append=len(order)) if sample.weighted else counts
    copies = ties if _rounding_explains(x, ties, sample.spacings) else np.ones(len(x))
    weights, rng = counts / ties, np.random.default_rng(0)
    n = (copies @ weights) ** 2 / (copies @ weights**2)

    picked = rng.choice(int(copies.sum()), int(min(copies.sum(), MOST_ROWS)), replace=False)
    rows = np.searchsorted(np.cumsum(copies), picked, "right")
    x = x[rows]
    for values, marginal in zip(x.T, sample.marginals, strict=True):
        if (column := marginal.description).heaps.any():
            heaped = rng.random(len(x)) < (column.heaps / column.counts)[column.index(values)]
            values[heaped] = column.quantiles(rng.random(len(x)))[heaped]  # These never tie.
    x += sample.spacings * rng.uniform(-0.5, 0.5, x.shape)
    return Sample(x, weights[rows] / weights[rows].mean()), float(n)


def _rounding_explains(x: Array, ties: Array, spacings: Array) -> bool:
    """Rounding makes about as many pairs one step apart as it makes equal pairs.

    The margin, a factor of 4, is empirical.
    """
    if ties.max() == 1 or not spacings.all():
        return False
    cells = np.rint((x - x[ties.argmax()]) / spacings)
    if len(x) < cells.shape[1] * 3:  # Too few to stand for the sample alone. The 3 is empirical.
        return True
    finest = np.eye(len(spacings))[np.ptp(cells, axis=0).argmax()]
    mix = np.random.default_rng(0).integers(2**62, size=len(spacings))
    keys, shifted = (c.clip(-1e18, 1e18).astype(int) @ mix for c in (cells, cells + finest))
    _, i, j = np.intersect1d(keys, shifted, return_indices=True)
    return bool(ties[i] @ ties[j] > ties @ (ties - 1) / 4)
