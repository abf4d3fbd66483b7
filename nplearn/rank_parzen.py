"""Chapter 8: the default likelihood of a numeric column, Parzen windows on the ranks."""

import numpy as np
import pandas as pd
import scipy

from ._inputs import Array, Cells, Classes, present, read_numbers
from ._samples import Column, tally
from ._solvers import bin_of
from .likelihoods import Counted

BANDWIDTH = 1.25  # Times s N^(−1/5): a little wider than for a density, since a ratio is noisier.
FULL = 15  # A tied value speaks for itself once it expects this many rows of a class.
# The width of a cell in z: a third of the bandwidth for a class of 4,000 rows. About 100 cells
# then cover a million rows.
CELL = 0.08
# Past this many standard deviations only the rank counts, so a huge code cannot widen the kernels.
FARTHEST = 100
# z is computed at the values on both sides of these ranks, four to a cell, and is linear between.
# The outermost, 1e-9, is beyond the smallest rank in any table that fits in memory.
KNOTS = scipy.special.ndtr(np.arange(-299.5, 300) * CELL / 4)


def rank_factor(z: float, zt: Array, in_class: Array, b: float, k: float = 1) -> float:
    """Return p(x | C) / p(x): the class's rows near z, over the number that chance would put there.

    `zt` holds every row's score, and `in_class` marks the rows of C.
    """
    P, K = np.mean(in_class), np.exp(-(((z - zt) / b) ** 2) / 2)
    return (np.sum(K[in_class]) + k / 2) / (P * np.sum(K) + k / 2)


def with_ties(factor: Array, n: Array, expected: Array) -> Array:
    """Let a class's n rows at the very same value outweigh the neighbours, if they are many."""
    return (n + FULL * factor) / (expected + FULL)


def rank_score(x: Array, u: Array) -> Array:
    """Return z for increasing values x, whose mid-ranks are the shares u of all the rows.

    The first term makes any column normal. The second keeps part of a gap that ranks would close.
    """
    low, median, high = np.interp([0.25, 0.5, 0.75], u, x)
    sd = (high - low) / 1.349  # Of a normal density with these quartiles.
    v = np.clip(x - median, -FARTHEST * sd, FARTHEST * sd) / sd
    return (scipy.special.ndtri(u) + np.arcsinh(v)) / 2


class RankParzen(Counted):
    """`rank_factor` and `with_ties`, with z rounded to cells, so that rows are only counted."""

    def __init__(self, x: Array, classes: Classes, k: float) -> None:
        # 1. Score the values of all classes together, and cut between the cells.
        column = Column.of(present(x))
        u = np.cumsum(column.counts)
        u -= column.counts / 2
        u /= column.counts.sum()
        above = np.searchsorted(u, KNOTS)
        knots = tally(np.sort(np.append(above - 1, above)).clip(0, len(u) - 1))[0]
        self.values, z = column.values, rank_score(column.values[knots], u[knots])
        cells = np.arange(np.rint(z[0] / CELL), np.rint(z[-1] / CELL) + 1) * CELL
        self.cuts = np.interp(cells[1:] - CELL / 2, z, self.values[knots])
        self.shown = self.values[np.searchsorted(u[:-1], [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])]
        # 2. Count each class, and the distinct values, in each cell.
        n = classes.count(bin_of(x, self.cuts), len(cells))
        below = self.values.searchsorted(np.concatenate([[-np.inf], self.cuts, [np.inf]]), "right")
        self.distinct = np.maximum(below[1:] - below[:-1], 1)
        # 3. Give each class a bandwidth. One imagined row lends it the whole column's variance.
        N = n.sum(axis=1) + 1
        variance = (_squares(n, cells) + _squares(n.sum(axis=0), cells) / n.sum()) / N
        self.b = BANDWIDTH * np.sqrt(variance) * N ** (-1 / 5)
        # 4. Sum each class's kernel over its own rows, and over all rows.
        offsets = np.arange(1 - len(cells), len(cells)) * CELL
        K = np.exp(-((offsets / self.b[:, None]) ** 2) / 2)
        self.own = np.array([np.convolve(K[c], n[c], "valid") for c in range(len(n))])
        self.all = np.array([np.convolve(K_c, n.sum(axis=0), "valid") for K_c in K])
        super().__init__(self._cell, cells, n, k)

    def factors(self, i: Array, without: Array) -> Array:
        gone = without.sum(axis=0)
        P = (self.N[:, None] - without) / (self.N.sum() - gone)
        k = max(self.k, np.finfo(float).tiny)  # So that 0 / 0 is 1.
        factor = (self.own[:, i] - without + k / 2) / (P * (self.all[:, i] - gone) + k / 2)
        tied = (self.n[:, i] - without) / self.distinct[i]  # The rows on one value, on average.
        return with_ties(factor, tied, expected=P * tied.sum(axis=0))

    def evidence(self, cell: Cells) -> tuple[pd.Interval, Array]:
        """Return the values within the narrowest bandwidth, or else the nearest, and their rows."""
        filled = np.flatnonzero(self.n.any(axis=0))
        distances = CELL * abs(filled - self.read(cell))
        near = filled[distances <= max(self.b.min(), distances.min())]
        low, high = self.values[np.isin(self.read(self.values), near)][[0, -1]]
        return pd.Interval(low, high, "both"), self.n[:, near].sum(axis=1)

    def table(self) -> pd.DataFrame:
        """Return the factors at the column's ends, and at five values between."""
        shown = np.unique(self.shown)
        return pd.DataFrame(self.P[:, self.read(shown)].T, shown)

    def _cell(self, cells: Cells) -> Array:
        return bin_of(read_numbers(cells), self.cuts)


def _squares(n: Array, z: Array) -> Array:
    """Return Σ (z − mean)² over the rows, of which n have each z."""
    return n @ z**2 - (n @ z) ** 2 / np.maximum(n.sum(axis=-1), 1)
