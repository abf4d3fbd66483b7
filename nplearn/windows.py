"""One kernel on each observation: their average, its area below a point, and draws from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from . import _sums
from ._drawing import DRAWN_ROWS, ROUNDS, Grid, on_mesh, refined_axis
from ._inputs import Array, edge_slack
from ._samples import UNBOUNDED, Sample, distinct_rows, whitened
from ._solvers import invert
from ._sums import LOG_TINIEST, GaussianSum, SortedSum, TileSum
from ._work import BLOCK
from .kernels import Gaussian, Kernel

LOG_DRAWN = 8  # A grid ends where the outermost kernel is e⁻⁸ of its peak, under a pixel.
LOG_NEGLIGIBLE = 25  # A mirror image under e⁻²⁵ of its original is left out.
# A Gaussian that needs this many images is 100 times wider than the bounds: a mistake of units.
MOST_IMAGES = 1000
# Nodes to a bandwidth. Half a node times the steepest slope must be under 1e-3 of the peak. That
# slope is e^(−1/2) for the Gaussian, and at most √2 for the other kernels.
SMOOTH_NODES, KINKED_NODES = 320, 800
ALIKE = 0.2  # Kernels this near in place and width, as a share of it, vary together in a band.


@dataclass(frozen=True, eq=False)
class Windows:
    """The kernels K((x − xᵗ) / bλᵗ) / (bλᵗ)ᵈ, reflected in the sample's bounds.

    The matrix L stands for b: the bandwidth matrix is H = L Lᵀ, and bᵈ is det L. `stretch` holds
    each λᵗ, if they are not all 1. In one dimension, the sample is then sorted and has no ties.
    The share `leak` of the mass below the lower bound is not reflected, and stays there.
    """

    sample: Sample
    kernel: Kernel
    L: Array
    stretch: Array | None = None
    leak: float = 0

    def __post_init__(self) -> None:
        if self.sample.bounds != UNBOUNDED and self._reflections > MOST_IMAGES:
            raise ValueError(
                f"The bandwidth {self.L[0, 0]:g} is far wider than the bounds, so the estimate "
                "would be flat. Pass a smaller bandwidth, in the data's units."
            )

    def logpdf(self, x: Array) -> Array:
        """Return log p̂(x), where p̂(x) = Σₜ K((x − xᵗ) / bλᵗ) / (N (bλᵗ)ᵈ).

        In logarithms, far tails do not round to 0.
        """
        log_sum, finite = np.full(len(x), -np.inf), np.isfinite(x).reshape(len(x), -1).all(axis=1)
        for image, _, share in self._images(x):
            if self.kernel.jumps and x.ndim == 1:  # Allow for values typed onto an edge.
                radius = self.kernel.radius * self.L[0, 0]
                image = image + edge_slack(abs(image) + radius, self.sample.precision, radius)
            if (rows := finite & (share > 0)).any():
                so_far, log_share = log_sum[rows], np.log(share[rows])
                if x.ndim == 1:
                    more = self.line.log_total(image[rows], so_far)
                else:
                    more = self._space.log_total(image[rows], np.ones(len(so_far)))
                log_sum[rows] = np.logaddexp(so_far, more + log_share)
        N, log_b_d = self.sample.size, np.log(self.L.diagonal()).sum()
        return log_sum + self.kernel.log_peak - np.log(N) - log_b_d

    def cdf(self, x: Array) -> Array:
        """Return the area that leaks, and that of each image from the lower bound to x, over N."""
        low, high = self.sample.bounds
        area = self.leak * self.line.below(x.clip(max=low)) if self.leak else np.zeros(len(x))
        for image, way, share in self._images(np.nan_to_num(np.append(low, x.clip(low, high)))):
            below = self.line.below(image)
            area += way * share[1:] * (below[1:] - below[0])
        return np.where(x < high, (area / self.sample.size).clip(0, 1), 1)

    def ppf(self, p: Array) -> Array:
        """Solve cdf(x) = p, starting from the sample's own quantiles."""
        ends, *far = (self._extent(depth) for depth in (np.inf, LOG_DRAWN, LOG_TINIEST))
        starts = np.append(self.sample.quantiles(len(p) + 1), far)
        return invert(self.cdf, p, np.unique(np.nan_to_num(starts)), *ends)

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        """Pick n observations, add noise from the kernel to each, and reflect it in the bounds."""
        points, (low, high) = self.sample.points, self.sample.bounds
        t = rng.choice(len(points), n, p=self.sample.counts / self.sample.size)
        noise = self.kernel.draw(n, rng) @ self.L.T * self._stretch[t, None]
        x = points[t] + noise.reshape(points[t].shape)
        reflected = rng.random(n) >= self.leak if self.leak else True
        while (((x < low) & reflected) | (x > high)).any():
            x = np.where((x < low) & reflected, 2 * low - x, np.where(x > high, 2 * high - x, x))
        return x

    def smooth_points(self) -> Array:
        """Return draws in which a narrowed kernel counts for as much less as it is narrower."""
        counts = self.sample.counts * self._stretch.clip(max=1)
        smooth = replace(self, sample=replace(self.sample, given_counts=counts))
        return smooth.draw(DRAWN_ROWS, np.random.default_rng(0))

    def stretch_of(self, rows: Sample) -> Array:
        """Return λ for each of the rows that these kernels were fitted to."""
        if self.stretch is None:
            return np.ones(len(rows.points))
        if rows.dimensions > 1:
            return self.stretch
        return self.stretch[np.searchsorted(self.sample.points, rows.points)]

    def grouped(self, rows: Sample) -> tuple[Self, Array]:
        """Merge the kernels of rows that are all but alike. Also return each group's size."""
        stretch = self.stretch_of(rows)
        rung = np.rint(np.log(stretch) / ALIKE)
        places = whitened(rows.columns.T - rows.extremes[:, 0], self.L)
        t, group = distinct_rows(
            np.c_[np.rint(places / (ALIKE * np.exp(rung * ALIKE)[:, None])), rung]
        )
        totals = np.bincount(group, rows.counts)
        sizes = totals**2 / np.bincount(group, rows.counts**2) if rows.weighted else totals
        sample = Sample(rows.points[t], totals, self.sample.bounds)
        return replace(self, sample=sample, stretch=stretch[t]), sizes

    def log_terms(self, q: Array) -> Array:
        """Return each kernel's part of the estimate at each q, less a constant, in logarithms."""
        x, stretch, logs = self.sample.columns.T, self._stretch[:, None], []
        for image, _, share in self._images(np.nan_to_num(q)):
            z, u = (whitened(points - x[0], self.L) for points in (x, image.reshape(len(q), -1)))
            r = scipy.spatial.distance.cdist(z, u) / stretch
            logs.append(self.kernel.log_shape(r) + np.log(share))
        return np.logaddexp.reduce(logs) + np.log(
            self.sample.counts[:, None] / stretch ** len(self.L)
        )

    def grid(self, size: int) -> Grid:
        if self.sample.dimensions == 1:
            return on_mesh(self.binned.pdf, self.binned.axis(size))
        axes = [self._margin(j).binned.axis(size) for j in (0, 1)]
        if not isinstance(self.kernel, Gaussian):
            return on_mesh(self.pdf, *axes)
        sums = _sums.lattice_sum(self.sample, self.L, self.stretch, axes)
        return tuple(axes), sums / self.sample.size

    def pdf(self, x: Array) -> Array:
        return np.exp(self.logpdf(x))

    def axis(self, size: int) -> Array:
        """Return points to draw one dimension on: even, unless that would miss a peak."""
        b, bounds = self.L[0, 0], self.sample.bounds
        # The extra hundredth puts a box kernel's last step inside the picture.
        ends = self._extent(LOG_DRAWN) + np.array([-b, b]) / 100
        if not self.leak or self.cdf(np.zeros(1)) < np.exp(-LOG_DRAWN):
            ends = ends.clip(*bounds)
        # Two points to a bandwidth show a smooth kernel, and eight show one with corners.
        needed = 8 if self.kernel.radius < np.inf else 2
        coarseness = needed * np.ptp(ends) / (size * b * self._stretch.min())
        if coarseness < 1:
            return np.linspace(ends[0], ends[1], size)
        landmarks = np.append(self.sample.quantiles(size // 4 + 2), ends)
        # Each round quarters the worst intervals. Three more even out the finest ones.
        return refined_axis(
            landmarks, self.pdf, size, min(int(np.log2(coarseness) / 2) + 4, ROUNDS)
        )

    @cached_property
    def line(self) -> SortedSum:
        """The sum in one dimension."""
        (x, counts), b = self.sample.distinct, self.L[0, 0]
        kind = GaussianSum if isinstance(self.kernel, Gaussian) else SortedSum
        return kind(
            x, counts, self.kernel, b, np.ones(len(x)) if self.stretch is None else self.stretch
        )

    @cached_property
    def _space(self) -> TileSum:
        return TileSum(self.sample, self.kernel, self.L, self._stretch, self._stretch)

    def _images(self, x: Array) -> Iterator[tuple[Array, int, Array]]:
        """Yield x and its mirror images, each with its direction and the share that counts."""
        low, high = self.sample.bounds
        inside = ((low <= x) & (x <= high)).reshape(len(x), -1).all(axis=1)
        yield x, 1, np.where(inside, 1, self.leak)
        for bound, other in ((low, high), (high, low)):
            for n in range(self._reflections if np.isfinite(bound) else 0):
                # Two facing mirrors repeat x, every other time flipped.
                shift = (n + n % 2) * (bound - other) if n else 0
                image = (x if n % 2 else bound + (bound - x)) + shift
                yield image, 1 if n % 2 else -1, np.where(inside, 1 - self.leak, 0)

    @cached_property
    def _reflections(self) -> int:
        """The number of images beyond each bound that the widest kernel may reach."""
        reach = self.kernel.reach(LOG_NEGLIGIBLE) * self.L[0, 0] * self._stretch.max()
        return 1 + int(min(np.ceil(reach / np.ptp(self.sample.bounds)), MOST_IMAGES))

    def _margin(self, j: int) -> "Windows":
        """Return Gaussian kernels on column j alone, which show where its grid needs points."""
        x, b = self.sample.columns[j], np.hypot.reduce(self.L[j])
        if self.stretch is None:
            return Windows(Sample(x, self.sample.given_counts), Gaussian(1), np.array([[b]]))
        x, t, kinds = np.unique(x, return_index=True, return_inverse=True)
        sample = Sample(x, np.bincount(kinds, self.sample.counts))
        return Windows(sample, Gaussian(1), np.array([[b]]), self.stretch[t])

    @cached_property
    def binned(self) -> Self:
        """For drawing a long column: the same kernels, on values moved to a fine lattice."""
        if len(self.sample.points) < BLOCK or self.stretch is not None or self.kernel.jumps:
            return self
        step = self.L[0, 0] / (SMOOTH_NODES if isinstance(self.kernel, Gaussian) else KINKED_NODES)
        nodes, counts = _sums.occupied_bins(self.sample, lambda x: np.rint(x * (1 / step)))
        return replace(self, sample=Sample(nodes * step, counts, self.sample.bounds))

    @property
    def _stretch(self) -> Array:
        return (
            np.broadcast_to(1.0, len(self.sample.points)) if self.stretch is None else self.stretch
        )

    def _extent(self, depth: float) -> Array:
        """Return the range outside which every kernel is under e^−depth."""
        x, b, depths = self.sample.extremes, self.L[0, 0], np.array(depth)
        low, high = self.sample.bounds
        if self.stretch is not None:  # A wide kernel is low, so its own share of the sample counts.
            x, b = self.sample.points, b * self.stretch
            depths = np.maximum(depth + np.log(self.sample.counts / self.sample.size), 1)
        reach = self.kernel.reach(depths) * b
        return np.clip([(x - reach).min(), (x + reach).max()], -np.inf if self.leak else low, high)
