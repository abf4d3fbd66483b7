"""Gaussian sums whose bandwidth g is chosen by the query, as in the smoothed k-NN estimate.

Variances add, so the sum at bandwidth g is the sum at a smaller bandwidth b, averaged over normal
noise of variance g² − b². In one dimension, queries with similar g thus share one fast sum.
"""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from .._inputs import Array
from .._samples import Sample
from .._work import blockwise, progress
from ..kernels import named_kernel
from .gaussian import GaussianSum
from .tiles import TileSum

NOISE, WEIGHTS = hermegauss(18)  # Averages over normal noise to 1e-10, if g² is under 1.7 b².
RATIO = 1.3  # Between one shared bandwidth and the next: just under √1.7.
# What sharing a sum costs, in terms of the plain sum. These are empirical, and change only speed.
COST_PER_LEVEL, COST_PER_VALUE, COST_PER_QUERY = 300_000, 10, 200


class BalloonSum:
    """Σ exp(−‖q − xᵗ‖² / 2g²), where g is the distance from q to one of the observations."""

    def __init__(self, x: Array) -> None:
        self.sample = Sample(*Sample(x).distinct) if x.ndim == 1 else Sample(x)
        self.kernel = named_kernel("gaussian", self.sample.dimensions)
        self.tiles = TileSum(self.sample, self.kernel, np.eye(self.sample.dimensions))
        self.tiles.known_least = -0.5  # The k-th neighbour's own term.

    def log_total(self, q: Array, g: Array) -> Array:
        if q.ndim > 1 or len(q) * len(self.sample.points) < 5 * COST_PER_LEVEL:
            return self.tiles.log_total(q, g)
        q, first, inverse = np.unique(q, return_index=True, return_inverse=True)
        x, g, logs = self.sample.points, g[first], np.full(len(q), np.nan)
        centre = x[len(x) // 2]
        centred, offsets = Sample(x - centre, self.sample.counts), q - centre
        powers, level = np.unique(np.floor(np.log(g) / np.log(RATIO)), return_inverse=True)
        level[abs(offsets) > 1e5 * g] = len(powers)  # There, the noise would be rounded away.
        terms = np.searchsorted(x, q + 7 * g) - np.searchsorted(x, q - 7 * g)
        saved = np.bincount(level, terms - COST_PER_QUERY)[: len(powers)]
        (shared,) = np.nonzero(saved > COST_PER_LEVEL + COST_PER_VALUE * len(x))
        for index in progress(shared, len(shared), "nplearn"):
            fixed, rows = GaussianSum(centred, self.kernel, RATIO ** powers[index]), level == index
            logs[rows] = _widened(fixed, offsets[rows], g[rows])
        if (rest := np.isnan(logs)).any():
            logs[rest] = self.tiles.log_total(q[rest], g[rest])
        return logs[inverse]


def _widened(fixed: GaussianSum, q: Array, g: Array) -> Array:
    def average(pairs: Array) -> Array:
        points = pairs[:, :1] + pairs[:, 1:] * NOISE
        # The series is in doubt only where it is tiny beside the k neighbours' share of the sum.
        return fixed.series(points.ravel(), checked=False).reshape(points.shape) @ WEIGHTS

    noise = np.sqrt(np.maximum(g**2 - fixed.b**2, 0))
    totals = blockwise(average, np.column_stack([q, noise]), 4096)
    return np.log(totals / WEIGHTS.sum() * g / fixed.b)
