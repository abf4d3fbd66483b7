"""Gaussian sums over all pairs of observations, which the rules need at many bandwidths."""

import math

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Sample
from .._work import map_blocks, product
from .cells import TERMS, CellMoments, gaussian_derivatives
from .one_dimension import LOG_TINIEST

LAGS = np.arange(65)  # Eight bandwidths, at the most cells to a bandwidth.
MOST_CELLS = 30_000  # Only bounds the work.
ORDERS = np.arange(TERMS)
# An observation in one cell and one in another give the term of degree m + n, with the sign (−1)ᵐ.
BY_DEGREE = (ORDERS[:, None, None] + ORDERS[:, None] == ORDERS) * (-1.0) ** ORDERS[:, None, None]


class PairsByCell:
    """Σₛ Σₜ cˢ cᵗ φ_g(xˢ − xᵗ) and its derivatives, from the moments of cells g/8 to g/2 wide."""

    d = 1

    def __init__(self, x: Array, counts: Array, unit: float) -> None:
        self.x, self.counts = (x - x[len(x) // 2]) / unit, counts
        self.size = counts.sum()
        self._tables: dict[float, Array] = {}

    def total(self, g: float, order: int = 0) -> float:
        """Return the sum of the `order`-th derivative of φ_g, the pairs s = t included."""
        width = 4.0 ** math.floor(math.log(g / 2, 4))
        if width not in self._tables:
            self._tables[width] = self._moments_by_lag(width)
        ratio = width / g
        derivatives = gaussian_derivatives(LAGS[: int(8 / ratio) + 2] * ratio, ORDERS + order)
        terms = (derivatives * self._tables[width][: len(derivatives)]).sum(axis=0)
        return float(terms @ ratio**ORDERS) / (math.sqrt(2 * math.pi) * g ** (order + 1))

    def _moments_by_lag(self, width: float) -> Array:
        cells = CellMoments(self.x / width, self.counts)
        centres, moments = cells.centres, cells.moments[:-1]
        if thinned := len(centres) > MOST_CELLS:
            # A long tail has many light cells. Evenly spaced ones stand in for the others.
            chances = np.minimum(moments[:, 0] * (MOST_CELLS / self.size), 1)
            kept = np.diff(np.cumsum(chances) // 1, prepend=0) > 0
            centres, moments = centres[kept], moments[kept] / chances[kept, None]

        def products(rows: slice) -> Array:
            return product(cells.around(centres[rows], LAGS).T, moments[rows]).T

        by_lag = np.reshape(sum(map_blocks(products, len(centres), 400)), (TERMS, -1, TERMS))
        if thinned:
            by_lag[:, 0] = cells.moments.T @ cells.moments
        table = np.tensordot(by_lag, BY_DEGREE, ([0, 2], [0, 1]))
        table[1:] *= 2  # Each pair of different cells also occurs the other way round.
        return table


class ReflectedPairs(PairsByCell):
    """The same sums, with each observation also paired with the nearest mirror images of all."""

    def __init__(self, x: Array, counts: Array, unit: float, bounds: Array) -> None:
        super().__init__(x, counts, unit)
        self.doubled, self.shares = [], counts**2 / (counts @ counts)
        self.depths = [abs(x - bound) / unit for bound in bounds]
        for bound in bounds:
            off = x != bound  # A value on the bound would be tied with its own image.
            depths = np.append(x - bound, bound - x[off])
            self.doubled.append(
                PairsByCell(*Sample(depths, np.append(counts, counts[off])).distinct, unit)
            )

    def total(self, g: float, order: int = 0) -> float:
        plain = super().total(g, order)
        return plain + sum(doubled.total(g, order) / 2 - plain for doubled in self.doubled)

    def own_images(self, g: float) -> float:
        """Return the height at an observation of its own images, as a share of the peak."""
        near = ((depth, (depth > 0) & (depth < 3 * g)) for depth in self.depths)
        return sum(self.shares[t] @ np.exp(-2 * (depth[t] / g) ** 2) for depth, t in near)


class PairsByDistance:
    """The same sums in d dimensions, from a fine histogram of the logarithms of the distances."""

    def __init__(self, z: Array, counts: Array) -> None:
        squares = scipy.spatial.distance.pdist(z, "sqeuclidean")
        products = scipy.spatial.distance.squareform(np.outer(counts, counts), checks=False)
        # 32 bins to each factor of e. The two constants keep the bin numbers finite and positive.
        bins = (32 * (np.log(squares + 1e-40) + 100)).astype(np.intp)
        pairs, moment = np.bincount(bins, products), np.bincount(bins, products * squares)
        self.d, self.size, used = z.shape[1], counts.sum(), pairs > 0
        self.squares = np.append(0, moment[used] / pairs[used])
        self.pairs = np.append(counts @ counts, 2 * pairs[used])

    def total(self, g: float, order: int = 0) -> float:
        """Return the sum of φ_g with the Laplacian applied `order` / 2 times."""
        k, half_square = order // 2, np.minimum(self.squares / (2 * g**2), LOG_TINIEST)
        laplacians = scipy.special.eval_genlaguerre(k, self.d / 2 - 1, half_square)
        factor = (-2 / g**2) ** k * math.factorial(k) / (2 * math.pi * g**2) ** (self.d / 2)
        return factor * float(self.pairs @ (laplacians * np.exp(-half_square)))
