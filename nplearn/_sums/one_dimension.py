"""Sums of any kernel in one dimension. Two subclasses are quicker for the usual kernels."""

from functools import cached_property

import numpy as np

from .._inputs import Array
from .._samples import Sample
from .._work import window_sums
from ..kernels import Kernel
from .tiles import TileSum

LOG_TINIEST = 745  # Floating point holds nothing between e⁻⁷⁴⁵ and 0.


def negligible_depth(sample: Sample) -> float:
    """All kernels together, if under e^−depth, are under 1e-10 of the lightest one's peak."""
    return float(np.log(1e10 * sample.size) - np.log(sample.counts.min()))


class SortedSum:
    """Kernels of bandwidth b λᵗ on the sorted distinct values x. The stretch λᵗ is 1 by default."""

    def __init__(
        self, sample: Sample, kernel: Kernel, b: float, stretch: Array | None = None
    ) -> None:
        self.sample, self.kernel, self.b, self.stretch = sample, kernel, b, stretch
        self.x, self.counts = sample.distinct

    def log_total(self, q: Array) -> Array:
        """Return log Σ cᵗ shape((q − xᵗ) / bλᵗ) / λᵗ."""
        return self._tiles.log_total(q)

    def below(self, q: Array) -> Array:
        """Return Σ cᵗ F((q − xᵗ) / bλᵗ), the kernels' area below q."""
        return self._below(q, 2 * negligible_depth(self.sample))

    @cached_property
    def count_before(self) -> Array:
        return np.append(0, np.cumsum(self.counts))

    @cached_property
    def _tiles(self) -> TileSum:
        return TileSum(self.sample, self.kernel, np.array([[self.b]]), self.stretch)

    def _below(self, q: Array, depth: float) -> Array:
        """Cut the kernels off at e^−depth, but not where the area itself is nearly that small."""
        x, b = self.x, np.broadcast_to(self.b, self.x.shape)
        if self.stretch is not None:
            b = b * self.stretch[np.unique(self.sample.points, return_index=True)[1]]
        reach = self.kernel.reach(depth) * b
        # For each t, where all kernels up to t have ended, and where one from t on has begun.
        ended, begun = np.maximum.accumulate(x + reach), np.minimum.accumulate((x - reach)[::-1])
        first, stop = np.searchsorted(ended, q), np.searchsorted(begun[::-1], q, "right")
        areas = self.count_before[first] + window_sums(
            first, stop, lambda i, t: self.counts[t] * self.kernel.cdf((q[i] - x[t]) / b[t])
        )
        if depth < LOG_TINIEST and (tiny := areas < 1e10 * self.sample.size * np.exp(-depth)).any():
            areas[tiny] = self._below(q[tiny], LOG_TINIEST)
        return areas
