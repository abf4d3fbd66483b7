"""What follows from placing a kernel on each observation: the cdf, quantiles, draws and grid."""

from copy import copy
from typing import Any

import numpy as np

from .._drawing.axes import refined_axis
from .._inputs import Array
from .._samples import Sample
from .._solvers.quantiles import invert
from ..density import SampleDistribution
from ..kernels import Kernel, named_kernel
from ..warp import NO_WARP, Warp
from .choice import fast_sum
from .heaps import NO_HEAPS, Heaps
from .lattice import lattice_sum
from .one_dimension import LOG_TINIEST
from .reflection import fold, mirrored

LOG_DRAWN = 8  # A grid ends where the outermost kernel is e⁻⁸ of its peak, under a pixel.


class KernelEstimate(SampleDistribution):
    """Heaps, and kernels K(L⁻¹(z − zᵗ) / λᵗ) / (det(L) (λᵗ)ᵈ) on the scale z = T(x).

    In one dimension L is the bandwidth b. The stretches λᵗ are 1 unless the estimate is adaptive.
    """

    _heaps: Heaps = NO_HEAPS
    _warp: Warp = NO_WARP
    _size: float  # N, with the heaps.

    def _place_kernels(
        self, z: Sample, kernel: Kernel, L: Array, stretch: Array | None = None
    ) -> None:
        self._z, self._kernel, self._L, self._stretch = z, kernel, L, stretch
        self._sds = np.hypot.reduce(L, axis=1)  # The kernel's, in each column.
        self._centres, rows = mirrored(z, kernel, L, stretch)
        self._centre_stretch = None if stretch is None else stretch[rows]
        self._fast = fast_sum(self._centres, kernel, L, self._centre_stretch)

    def _cdf(self, q: Array) -> Array:
        z, (low, high) = self._warp(q), self._z.bounds
        outside = self._fast.below(np.array([low]))[0] if low > -np.inf else 0
        share = (self._fast.below(np.nan_to_num(z).clip(low, high)) - outside) / self._size
        share = np.where(z <= low, 0, share) + (self._heaps.cdf(q) if self._heaps else 0)
        return np.where(z >= high, 1, share.clip(0, 1))

    def _ppf(self, p: Array) -> Array:
        ends = [self._extent(0, depth) for depth in (np.inf, LOG_DRAWN, LOG_TINIEST)]
        low, high = self._warp.inverse(ends[0]).clip(*self._support)
        inner, q = (p > 0) & (p < 1), np.where(p > 0, float(high), float(low))
        table = np.append(self._z.quantiles(min(max(len(p), 16), 4096)), ends[1:])
        table = np.union1d(np.nan_to_num(self._warp.inverse(table)), self._heaps.corners(0))
        if inner.any():
            q[inner] = invert(self._cdf, self._pdf, p[inner], table)
        return q

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        rows = rng.choice(len(self._z.points), n, p=self._z.counts / self._z.size)
        noise = self._kernel.draw(n, rng) @ self._L.T
        if self._stretch is not None:
            noise *= self._stretch[rows, None]
        centres = self._z.points[rows]
        x = self._warp.inverse(fold(centres + noise.reshape(centres.shape), *self._z.bounds))
        if heaps := self._heaps:
            i = np.searchsorted(np.cumsum(heaps.shares), rng.random(n))
            heaped = i < len(heaps)
            x[heaped] = rng.uniform(heaps.low[i[heaped]], heaps.high[i[heaped]])
        return x.clip(*self._support)

    def _extent(self, index: int, depth: float) -> Array:
        """Return the range of one warped column outside which every kernel is under e^−depth."""
        column, reach = self._z.columns[index], self._kernel.reach(depth) * self._sds[index]
        if self._stretch is None:
            ends = self._z.extremes[index] + [-reach, reach]
        else:
            ends = [(column - reach * self._stretch).min(), (column + reach * self._stretch).max()]
        return np.clip(ends, *self._z.bounds)

    def _axes(self, size: int) -> tuple[Array, ...]:
        return tuple(self._axis(index, size) for index in range(self.n_features_in_))

    def _axis(self, index: int, size: int) -> Array:
        """Return points that are even on the warped scale, unless that would miss a peak."""
        sd, column, T = self._sds[index], self._z.marginals[index], self._warp.of_column(index)
        # The extra hundredth puts a box kernel's last step inside the picture.
        ends = self._extent(index, LOG_DRAWN) + np.array([-sd, sd]) / 100
        low, high = ends.clip(*self._z.bounds)
        even = np.linspace(low, high, size)
        narrowest = sd if self._stretch is None else sd * self._stretch.min()
        resolved = even[1] - even[0] <= narrowest / (8 if self._kernel.radius < np.inf else 2)
        if not self._heaps and (resolved or _thinly_spread(column, even)):
            return T.inverse(even).clip(*self._support)
        landmarks = np.append(column.quantiles(size // 4 + 2), [low, high])
        if self.n_features_in_ == 1:
            corners = [self._heaps.corners(margin) for margin in (-1e-6, 1e-6)]
            landmarks = np.append(T.inverse(landmarks), corners).clip(*self._support)
            return refined_axis(landmarks, self._pdf, size)
        marginal = fast_sum(column, named_kernel("gaussian", 1), np.array([[sd]]))
        return T.inverse(refined_axis(landmarks, lambda z: np.exp(marginal.log_total(z)), size))

    def _grid_values(self, axes: tuple[Array, ...]) -> Array:
        warps = [self._warp.of_column(index) for index in range(len(axes))]
        z = tuple(T(axis) for T, axis in zip(warps, axes, strict=True))
        plain = self._stretch is None and not self._heaps
        if not plain or (sums := lattice_sum(self._centres, self._kernel, self._L, z)) is None:
            return super()._grid_values(axes)
        log_slopes = (T.log_slope(axis) for T, axis in zip(warps, axes, strict=True))
        return sums * np.exp(sum(np.ix_(*log_slopes))) / self._size

    def _picture(self) -> tuple[Any, dict[float, float]]:
        rest = copy(self)
        rest._heaps = NO_HEAPS
        return rest, self._heaps.by_value()


def _thinly_spread(sample: Sample, edges: Array) -> bool:
    """Tell whether a large sample has at most 10 times the even share between any two edges."""
    if not (every := len(sample.points) // (16 * len(edges))):
        return False
    heights = np.histogram(sample.points[::every], edges, weights=sample.counts[::every])[0]
    return bool(heights.max() <= 10 * heights.mean())
