"""Sums of kernels in one dimension: what they share, and the exponential and adaptive cases."""

from functools import cached_property

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Sample
from .._work import in_sorted_order, window_sums
from ..kernels import Gaussian, Kernel, Laplace
from .interpolation import interpolated
from .tiles import SMALL_JOB, TileSum

LOG_TINIEST = 745  # Floating point holds nothing between e⁻⁷⁴⁵ and 0.


def negligible_depth(sample: Sample) -> float:
    """All kernels together, if under e^−depth, are under 1e-10 of the lightest one's peak."""
    return float(np.log(1e10 * sample.size) - np.log(sample.counts.min()))


class SortedSum:
    """Kernels of bandwidth b on the sorted distinct values x. Nothing is sorted until needed."""

    def __init__(self, sample: Sample, kernel: Kernel, b: float) -> None:
        self.sample, self.kernel, self.b = sample, kernel, b

    @property
    def x(self) -> Array:
        return self.sample.distinct[0]

    @property
    def counts(self) -> Array:
        return self.sample.distinct[1]

    @cached_property
    def count_before(self) -> Array:
        return np.append(0, np.cumsum(self.counts))

    @cached_property
    def bandwidths(self) -> Array:
        return np.broadcast_to(self.b, self.x.shape)

    def pays(self, q: Array) -> bool:
        """Tell whether `log_total` exists, and is quicker than the plain sum."""
        return hasattr(self, "log_total") and len(q) * len(self.sample.points) > SMALL_JOB

    def below(self, q: Array) -> Array:
        """Return Σ cᵗ F((q − xᵗ) / b), the kernels' area below q."""
        return self._below(q, negligible_depth(self.sample) + 40)  # Enough, but in far tails.

    def _below(self, q: Array, depth: float) -> Array:
        x, b, reach = self.x, self.bandwidths, self.kernel.reach(depth) * self.bandwidths
        # For each t, where all kernels up to t have ended, and where one from t on has begun.
        ended, begun = np.maximum.accumulate(x + reach), np.minimum.accumulate((x - reach)[::-1])
        first, stop = np.searchsorted(ended, q), np.searchsorted(begun[::-1], q, "right")
        areas = self.count_before[first] + window_sums(
            first, stop, lambda i, t: self.counts[t] * self.kernel.cdf((q[i] - x[t]) / b[t])
        )
        if depth < LOG_TINIEST and (tiny := areas < 1e10 * self.sample.size * np.exp(-depth)).any():
            areas[tiny] = self._below(q[tiny], LOG_TINIEST)
        return areas


class LaplaceSum(SortedSum):
    """Between two observations, the sum is one falling and one rising exponential."""

    def log_total(self, q: Array) -> Array:
        return in_sorted_order(lambda q: np.logaddexp(*self._sides(q)[1:]), q)

    def below(self, q: Array) -> Array:
        def area(q: Array) -> Array:
            before, left, right = self._sides(q)
            return self.count_before[before] + (np.exp(right) - np.exp(left)) / 2

        return in_sorted_order(area, q)

    def _sides(self, q: Array) -> tuple[Array, Array, Array]:
        """Return how many observations lie before q, and the log sums from its left and right."""
        x, from_left, from_right = self._running
        before, rate = np.searchsorted(self.x, q), Laplace.rate / self.b
        left = from_left[before] - rate * (q - x[before])
        return before, left, from_right[before + 1] - rate * (x[before + 1] - q)

    @cached_property
    def _running(self) -> tuple[Array, Array, Array]:
        # The recurrence sum[t] = c[t] + decay[t] × sum[t − 1] is a banded linear system.
        x, counts = np.pad(self.x, 1, constant_values=(-np.inf, np.inf)), np.pad(self.counts, 1)
        decay, ones = np.exp(-Laplace.rate * np.diff(x) / self.b), np.ones(len(x))
        solve = scipy.linalg.solve_banded
        from_left = solve((1, 0), [ones, np.append(-decay, 0)], counts)
        from_right = solve((0, 1), [np.append(0, -decay), ones], counts)
        return x, np.log(from_left), np.log(from_right)


class AdaptiveSum(SortedSum):
    """Each kernel is stretched by its own λᵗ, and lowered by as much."""

    def __init__(self, sample: Sample, kernel: Kernel, b: float, stretch: Array) -> None:
        super().__init__(sample, kernel, b)
        stretch = stretch[np.unique(sample.points, return_index=True)[1]]
        self.bandwidths = b * stretch
        self._tiles = TileSum(Sample(self.x, self.counts), kernel, np.array([[b]]), stretch)

    def log_total(self, q: Array) -> Array:
        if isinstance(self.kernel, Gaussian):
            return interpolated(self._tiles.log_total, q, self.bandwidths.min())
        return self._tiles.log_total(q)

    def below(self, q: Array) -> Array:
        def direct(q: Array) -> Array:
            return np.sum([group.below(q) for group in self._groups], axis=0)

        if isinstance(self.kernel, Gaussian):
            return np.exp(interpolated(lambda q: np.log(direct(q)), q, self.bandwidths.min()))
        return direct(q)

    @cached_property
    def _groups(self) -> list[SortedSum]:
        """Kernels of like width, so that one wide kernel does not put all in every window."""
        sizes, groups = np.frexp(self.bandwidths)[1] // 2, []
        for rows in (sizes == size for size in np.unique(sizes)):
            groups.append(SortedSum(Sample(self.x[rows], self.counts[rows]), self.kernel, self.b))
            groups[-1].bandwidths = self.bandwidths[rows]
        return groups
