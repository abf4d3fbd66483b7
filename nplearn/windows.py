"""One kernel on each observation: their average, its area below a point, and draws from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from . import _sums
from ._drawing import Grid, on_mesh, refined_axis
from ._inputs import Array
from ._samples import UNBOUNDED, Sample
from ._solvers import invert, warped
from ._sums import LOG_TINIEST, SortedSum, TileSum
from ._work import BLOCK
from .kernels import Gaussian, Kernel
from .warp import NO_WARP, Warp

LOG_DRAWN = 8  # A grid ends where the outermost kernel is e⁻⁸ of its peak, under a pixel.
# Nodes to a bandwidth. Half a node times the steepest slope must be under 1e-3 of the peak. That
# slope is e^(−1/2) for the Gaussian, and at most √2 for the other kernels.
SMOOTH_NODES, KINKED_NODES = 320, 800


@dataclass(frozen=True, eq=False)
class Windows:
    """The kernels K((z − zᵗ) / b) / bᵈ on the scale z = T(x), reflected in the sample's bounds.

    The matrix L stands for b: the bandwidth matrix is H = L Lᵀ, and bᵈ is det L. An adaptive
    estimate widens each kernel by its own `stretch`.
    """

    sample: Sample
    kernel: Kernel
    L: Array
    T: Warp = NO_WARP
    stretch: Array | None = None

    def __post_init__(self) -> None:
        if self.sample.bounds != UNBOUNDED:
            _ = self.sorted_sum  # This refuses a bandwidth that is far wider than the bounds.

    def logpdf(self, x: Array) -> Array:
        """Return log(p̂(z) T′(x)), where p̂(z) = Σₜ K((z − zᵗ) / b) / (N bᵈ).

        In logarithms, far tails do not round to 0.
        """
        N, log_b_d = self.sample.size, np.log(self.L.diagonal()).sum()
        z, (low, high) = self.T(x), self.z.bounds
        allowed = (np.isfinite(z) & (z >= low) & (z <= high)).reshape(len(x), -1).all(axis=1)
        log_p, rows = np.full(len(x), -np.inf), slice(None) if allowed.all() else allowed
        if allowed.any():
            log_sum = self.kernel.log_peak + self.sum.log_total(z[rows])
            log_p[rows] = log_sum - (np.log(N) + log_b_d) + self.T.log_slope(x[rows])
        return log_p

    def pdf(self, x: Array) -> Array:
        return np.exp(self.logpdf(x))

    def cdf(self, x: Array) -> Array:
        """Return the kernels' area from the lower bound up to T(x), over N."""
        z, (low, high) = self.T(x), self.z.bounds
        outside = self.sorted_sum.below(np.array([low])) if low > -np.inf else 0
        area = self.sorted_sum.below(np.nan_to_num(z).clip(low, high)) - outside
        return np.select([z <= low, z >= high], [0, 1], (area / self.sample.size).clip(0, 1))

    def ppf(self, p: Array) -> Array:
        """Solve cdf(x) = p, starting from the sample's own quantiles."""
        ends, *far = (self._extent(0, depth) for depth in (np.inf, LOG_DRAWN, LOG_TINIEST))
        starts = self._unwarped(np.append(self.z.quantiles(len(p) + 1), far))
        return invert(self.cdf, p, np.unique(np.nan_to_num(starts)), *self._unwarped(ends))

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        """Pick n observations, and add noise from the kernel to each."""
        t = rng.choice(len(self.z.points), n, p=self.z.counts / self.z.size)
        noise = self.kernel.draw(n, rng) @ self.L.T * self._stretch.take(t, mode="clip")[:, None]
        z = self.z.points[t] + noise.reshape(self.z.points[t].shape)
        return self._unwarped(_sums.fold(z, *self.z.bounds))

    def log_pilot(self) -> Array:
        """Return the logarithm of the estimate at each observation, less a constant."""
        return self.sum.log_total(self.z.points)

    def redrawn(self, rng: np.random.Generator) -> Self:
        """Return the same kernels on a bootstrap sample."""
        sample, t = self.sample.redrawn(rng)
        stretch = None if self.stretch is None else self.stretch[t]
        return replace(self, sample=sample, stretch=stretch)

    def grid(self, size: int) -> Grid:
        axes = [self.axis(j, size) for j in range(self.sample.dimensions)]
        if len(axes) == 1 or self.stretch is not None or not isinstance(self.kernel, Gaussian):
            return on_mesh(self.binned.pdf, *axes)
        first, second = (self.T.of_column(j) for j in (0, 1))
        sums = _sums.lattice_sum(self.z, self.L, (first(axes[0]), second(axes[1])))
        log_slopes = first.log_slope(axes[0])[:, None] + second.log_slope(axes[1])
        return tuple(axes), sums * np.exp(log_slopes) / self.sample.size

    def axis(self, j: int, size: int) -> Array:
        """Return points along column j: even on the warped scale, unless that would miss a peak."""
        T, sd, z = self.T.of_column(j), np.hypot.reduce(self.L[j]), self.z.marginals[j]
        # The extra hundredth puts a box kernel's last step inside the picture.
        ends = (self._extent(j, LOG_DRAWN) + np.array([-sd, sd]) / 100).clip(*z.bounds)
        points = np.linspace(ends[0], ends[1], size)
        # Two points to a bandwidth show a smooth kernel, and eight show one with corners.
        needed = 8 if self.kernel.radius < np.inf else 2
        if points[1] - points[0] > sd * self._stretch.min() / needed:
            margin = self if len(self.L) == 1 else Windows(z, Gaussian(1), np.array([[sd]]))
            binned = margin.binned
            landmarks = np.append(binned.z.quantiles(size // 4 + 2), ends)
            points = refined_axis(landmarks, lambda q: np.exp(binned.sum.log_total(q)), size)
        return T.inverse(points).clip(*self.sample.bounds)

    @cached_property
    def z(self) -> Sample:
        """The sample on the warped scale."""
        return warped(self.sample, self.T)

    @cached_property
    def sum(self) -> SortedSum | TileSum:
        if self.sample.dimensions == 1:
            return self.sorted_sum
        return TileSum(self.z, self.kernel, self.L, self.stretch)

    @cached_property
    def sorted_sum(self) -> SortedSum:
        """The sum in one dimension, over the observations and their mirror images."""
        images, stretch = _sums.mirrored(self.z, self.kernel, self.L[0, 0], self.stretch)
        return _sums.sorted_sum(images, self.kernel, self.L[0, 0], stretch)

    @cached_property
    def binned(self) -> Self:
        """For drawing a long column: the same kernels, on values moved to a fine lattice."""
        x, plain = self.sample, self.stretch is None and not self.kernel.jumps
        if len(x.points) < BLOCK or x.dimensions > 1 or not plain:
            return self
        step = self.L[0, 0] / (SMOOTH_NODES if isinstance(self.kernel, Gaussian) else KINKED_NODES)
        nodes, counts = _sums.occupied_bins(self.z, lambda z: np.rint(z * (1 / step)))
        return replace(self, sample=Sample(self._unwarped(nodes * step), counts, x.bounds))

    @property
    def _stretch(self) -> Array:
        """Each kernel's stretch, or a single 1 for them all."""
        return np.ones(1) if self.stretch is None else self.stretch

    def _unwarped(self, z: Array) -> Array:
        return self.T.inverse(z).clip(*self.sample.bounds)

    def _extent(self, j: int, depth: float) -> Array:
        """Return the range of a warped column outside which every kernel is under e^−depth."""
        reach = self.kernel.reach(depth) * np.hypot.reduce(self.L[j]) * self._stretch
        z = self.z.extremes[j] if self.stretch is None else self.z.columns[j]
        return np.clip([(z - reach).min(), (z + reach).max()], *self.z.bounds)
