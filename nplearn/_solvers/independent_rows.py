"""Rows to choose a bandwidth matrix from, without the ties that would shrink it to nothing."""

import numpy as np

from .._inputs import Array
from .._samples import Sample, run_starts

ROWS_PER_COLUMN = 10  # The usual rule of thumb for estimating a covariance.
MOST_ROWS = 10_000  # Enough for a covariance to within 1.5%.


def independent_rows(sample: Sample) -> tuple[Sample, float]:
    """Return shuffled rows with no ties, and the number of observations that they stand for.

    A repeated row counts once, unless rounding explains the repeats. A rounded value moves to a
    random place in its rounding interval. The result does not depend on the order of the rows or
    the columns, or on a column's units or sign.
    """
    sample = _off_heaps(sample)
    columns, signs = _standard_order(sample)
    x, spacings = (sample.points * signs)[:, columns], sample.spacings[columns]
    order = np.lexsort(x.T) if spacings.any() else np.argsort(x[:, 0])
    starts = run_starts(x[order])
    x, counts = x[order[starts]], np.add.reduceat(sample.counts[order], starts)
    ties = np.diff(starts, append=len(order)) if sample.weighted else counts
    copies = ties if _rounding_explains(x, ties, spacings) else np.ones(len(x))
    weights, rng = counts / ties, np.random.default_rng(0)
    n = (copies @ weights) ** 2 / (copies @ weights**2)

    picked = rng.choice(int(copies.sum()), int(min(copies.sum(), MOST_ROWS)), replace=False)
    rows = np.searchsorted(np.cumsum(copies), picked, "right")
    x = x[rows] + spacings * rng.uniform(-0.5, 0.5, (len(rows), len(spacings)))
    return Sample(x[:, np.argsort(columns)] * signs, weights[rows] / weights[rows].mean()), float(n)


def _off_heaps(sample: Sample) -> Sample:
    """Keep the rows that are on no heap, if they are enough. Discrete columns do not count."""
    on_heap = np.zeros(len(sample.points), bool)
    for x in sample.marginals:
        if (heaps := x.description.heaps).any() and not heaps.all():
            on_heap |= heaps[x.description.index(x.points)]
    enough = ~on_heap @ sample.counts >= ROWS_PER_COLUMN * sample.dimensions
    return sample.rows(~on_heap) if enough and on_heap.any() else sample


def _standard_order(sample: Sample) -> tuple[Array, Array]:
    """Order and turn the columns by their skewness, so that the same rows get the same noise."""
    z = sample.points - np.average(sample.points, 0, sample.counts)
    z /= np.sqrt(sample.covariance.diagonal())
    # Through the other columns, even a column that is symmetric by itself has a direction.
    skewness = (sample.counts * np.einsum("ti,ti->t", z, z)) @ z
    return np.argsort(abs(skewness)), np.copysign(1, skewness)


def _rounding_explains(x: Array, ties: Array, spacings: Array) -> bool:
    """Rounding makes about as many pairs one step apart as it makes equal pairs.

    A quarter as many is enough. A half or an eighth predicts real tables as well.
    """
    if ties.max() == 1 or not spacings.all():
        return False
    cells = np.rint((x - x[ties.argmax()]) / spacings)
    finest = np.eye(len(spacings))[np.ptp(cells, axis=0).argmax()]
    mix = np.random.default_rng(0).integers(2**62, size=len(spacings))
    # Equal rows of cells get equal keys. An int64 holds up to 9e18.
    keys, shifted = (c.clip(-1e18, 1e18).astype(int) @ mix for c in (cells, cells + finest))
    _, i, j = np.intersect1d(keys, shifted, return_indices=True)
    return bool(ties[i] @ ties[j] > ties @ (ties - 1) / 4)
