"""Sums of kernels in any dimension, a tile of nearby queries at a time.

The observations are grouped as in the leaves of a k-d tree, and each tile skips the leaves that are
too far off to matter. For Gaussian kernels, the exponents of the rest are one matrix product, since
−‖u − z‖²/2 = u·z − ‖u‖²/2 − ‖z‖²/2. Measuring u and z from inside the tile keeps those three terms
small, so that they do not cancel.
"""

import math
from functools import cached_property

import numpy as np
import scipy

from .._inputs import Array
from .._samples import FLOAT_ERROR, Sample, distinct_rows
from .._work import SERIAL_PRODUCT, blockwise, log_sum_exp, map_jobs, slices
from ..kernels import Gaussian, Kernel

LEAF = 64  # The most observations in a leaf. Half or twice this takes about as long.
TILE = 192  # The most queries in a tile, for each dimension. Half of this is a quarter slower.
MOST_TILE = 4 * TILE  # In many dimensions a tile skips little, so it need only fill a product.
# Up to either of these, sorting into tiles and leaves was timed to cost more than it saves.
FEW_QUERIES, FEW_OBSERVATIONS = 512, 1500
TERMS_AT_ONCE = 2**16  # 512 kB, which stay in a core's cache.
OBSERVATIONS_AT_ONCE = 2**14  # Halving or doubling these two slows 50,000 rows by 6 to 11%.

WIDEST_PRODUCT = 300  # In bandwidths. The matrix product's error is then 300² ε, or 2e-11.
WIDEST_TILE = 1e4  # In bandwidths. Whitening then moves a point by 1e4 ε, or 2e-12.
MOST_TERMS = 2**29  # In one job, times the dimensions, so that Ctrl-C never waits long.
LOG_WEIGHT, STRETCH = -2, -1  # The rows that follow the observations' coordinates.


class TileSum:
    """Σ cᵗ shape(‖L⁻¹(q − xᵗ)‖ / λᵗ) / (λᵗ)ᵈ, where λ is `stretch`.

    Points are columns here. An observation's column ends with its log weight and its stretch, and a
    query's with the factor by which it widens every kernel.
    """

    def __init__(
        self, sample: Sample, kernel: Kernel, L: Array, stretch: Array | None = None
    ) -> None:
        self.sample, self.kernel, self.stretch = sample, kernel, stretch
        self.d, self.whiten = sample.dimensions, np.linalg.inv(L)

    def log_total(self, q: Array, widths: Array | None = None) -> Array:
        """Return the sum's logarithm at each query. Equal queries have equal widths."""
        rows, kinds = distinct_rows(q)
        queries = np.vstack([q[rows].T, np.ones(len(rows)) if widths is None else widths[rows]])
        n, most = self._observations.shape[1], MOST_TERMS // self._observations.size + 1
        # In a small job, sorting would cost more than it saves.
        if len(rows) <= FEW_QUERIES or n <= FEW_OBSERVATIONS:
            parts = [self._observations[:, some] for some in slices(n, OBSERVATIONS_AT_ONCE)]
            size = min(max(TERMS_AT_ONCE // n, FEW_QUERIES // 2), most)
            return blockwise(lambda block: self._sum(block.T, parts), queries.T, size)[kinds]
        tiles = self._split(queries, min(TILE * max(self.d, 2), MOST_TILE, most + 1))
        logs, leaves = np.empty(len(rows)), self._leaves
        sums = map_jobs(lambda tile: self._tile(queries[:, tile], *leaves), list(tiles))
        logs[tiles] = list(sums)
        return logs[kinds]

    @cached_property
    def _observations(self) -> Array:
        rows, kinds = distinct_rows(self.sample.points)
        stretch = np.ones(len(rows)) if self.stretch is None else self.stretch[rows]
        log_weight = np.log(np.bincount(kinds, self.sample.counts)) - self.d * np.log(stretch)
        return np.vstack([self.sample.columns.take(rows, axis=1), log_weight, stretch])

    @cached_property
    def _leaves(self) -> tuple[Array, Array]:
        """The observations, leaf by leaf, and a summary of the ball round each leaf."""
        rows = self._split(self._observations, LEAF)
        leaves = self._observations.take(rows, axis=1)
        # An observation that is repeated to fill a leaf shares its weight among its copies.
        leaves[LOG_WEIGHT] -= np.log(np.bincount(rows.ravel()))[rows]
        centres, (log_weight, stretch) = leaves[: self.d].mean(axis=2), leaves[self.d :]
        radii = _lengths(self._whitened(leaves, centres[..., None])).max(axis=1)
        summary = [radii, log_sum_exp(log_weight.copy()), stretch.min(axis=1), stretch.max(axis=1)]
        return leaves, np.vstack([centres, *summary])

    def _split(self, points: Array, most: int) -> Array:
        return _kd_leaves(self._whitened(points, points[: self.d, :1]), most)

    def _whitened(self, points: Array, origin: Array) -> Array:
        return np.einsum("ij,j...->i...", self.whiten, points[: self.d] - origin)

    def _tile(self, queries: Array, leaves: Array, balls: Array) -> Array:
        """Bound each leaf's total over the tile, and add up those that may matter."""
        centre, widths = queries[:-1].mean(axis=1, keepdims=True), queries[-1]
        distance = _lengths(self._whitened(balls, centre))
        radii, log_weights, narrowest, widest = balls[self.d :]
        slack = radii + _lengths(self._whitened(queries, centre)).max() + FLOAT_ERROR * distance
        nearest = np.maximum(distance - slack, 0) / (widest * widths.max())
        farthest = (distance + slack) / (narrowest * widths.min())
        most, least = (log_weights + self.kernel.log_shape(r) for r in (nearest, farthest))
        # Together, the leaves that are skipped hold under 1e-9 of the total.
        (near,) = np.nonzero(most > least.max() - np.log(1e9 * len(most)))
        parts = [
            leaves.take(near[some], axis=1).reshape(self.d + 2, -1)
            for some in slices(len(near), OBSERVATIONS_AT_ONCE // LEAF)
        ]
        return self._sum(queries, parts)

    def _sum(self, queries: Array, parts: list[Array]) -> Array:
        centre, widths = queries[:-1, :1], queries[-1]
        u, logs = self._whitened(queries, centre), np.full(len(widths), -np.inf)
        lengths = _lengths(u)
        radius = lengths.max() / widths.min()
        narrowest = min((part[STRETCH].min() for part in parts), default=np.inf)
        if not radius < WIDEST_TILE * narrowest and len(widths) > 1:
            near = lengths < lengths.max() / 2
            near = near if radius < np.inf else np.arange(len(widths)) == 0
            logs[near], logs[~near] = (self._sum(queries[:, rows], parts) for rows in (near, ~near))
            return logs
        by_product = isinstance(self.kernel, Gaussian) and radius < WIDEST_PRODUCT * narrowest
        by_product &= np.isfinite(widths**2).all()
        for part in parts:
            terms = u, widths, self._whitened(part, centre), *part[self.d :]
            more = _gaussian_product(*terms) if by_product else self._by_distances(*terms)
            logs = more if logs.max() == -np.inf else np.logaddexp(logs, more)
        return logs

    def _by_distances(
        self, u: Array, widths: Array, z: Array, log_weight: Array, stretch: Array
    ) -> Array:
        """Add up the terms of any kernel from their distances."""
        logs, z = np.full(len(widths), -np.inf), np.ascontiguousarray(z.T)
        for rows in slices(len(logs), TERMS_AT_ONCE // len(z) + 1):
            r = scipy.spatial.distance.cdist(u.T[rows], z) / (widths[rows, None] * stretch)
            logs[rows] = log_sum_exp(self.kernel.log_shape(r) + log_weight)
        return logs


def _gaussian_product(
    u: Array, widths: Array, z: Array, log_weight: Array, stretch: Array
) -> Array:
    """Return log Σₜ exp(log_weightᵗ − ‖u − zᵗ‖² / 2(width × stretchᵗ)²) for each query u."""
    u2, z2 = _squares(u), _squares(z)
    queries = (np.vstack([u, -u2 / 2, np.ones_like(u2), widths**2]) / widths**2).T
    centres = np.vstack([z, np.ones_like(z2), -z2 / 2, log_weight])
    centres[:-1] *= 1 / stretch**2
    farthest = (np.sqrt(u2.max()) + np.sqrt(z2.max())) / (widths.min() * stretch.min())
    # Products this small stay in the cache, and BLAS starts no threads to compete with ours.
    step = min(TERMS_AT_ONCE, SERIAL_PRODUCT // len(centres)) // len(queries) + 1
    parts = [centres[:, columns] for columns in slices(len(stretch), step)]
    totals = np.zeros(len(queries))
    for part in parts:
        terms = queries @ part
        # exp is ten times slower where it underflows, from 38 bandwidths. `farthest` overstates.
        if farthest > 45:
            terms.clip(-700, 700, out=terms)
        totals += np.einsum("qt->q", np.exp(terms, out=terms))
    logs = np.log(totals)
    if (far := logs < -650).any():  # Within e⁵⁰ of the clipped terms, so redo them in logarithms.
        logs[far] = log_sum_exp(np.transpose([log_sum_exp(queries[far] @ part) for part in parts]))
    return logs


def _kd_leaves(points: Array, most: int) -> Array:
    """Halve the (d, N) points along their widest axis until each part has at most `most`.

    Returns a row of point numbers for each part. A few points are repeated to fill the rows.
    """
    count = points.shape[1]
    levels = ((count - 1) // most).bit_length()
    rows = (np.arange(math.ceil(count / 2**levels) * 2**levels) % count)[None]
    for _ in range(levels):
        # About 32 points of a part show its widest axis. A wrong choice only costs time.
        widest = np.ptp(points[:, rows[:, :: rows.shape[1] // 32 + 1]], axis=2).argmax(axis=0)
        order = np.argpartition(points[widest[:, None], rows], rows.shape[1] // 2, axis=1)
        rows = np.take_along_axis(rows, order, axis=1).reshape(2 * len(rows), -1)
    return rows


def _squares(vectors: Array) -> Array:
    return np.einsum("i...,i...->...", vectors, vectors)


def _lengths(vectors: Array) -> Array:
    return np.sqrt(_squares(vectors))
