"""Heaps in several columns. A row's pattern says which heap it is on, if any, in each column.

A row's kernel is a point in the columns where the row is on a heap, and the usual kernel in its
free columns. So only the rows with a query's own pattern count. One imagined row, from the product
of the columns' own estimates, allows for the patterns that were never seen.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .._drawing import Grid, on_mesh
from .._inputs import Array
from .._samples import Sample, whitened
from .._sums import TileSum
from ..heaps import Heaps
from ..kernels import Kernel, named_kernel
from ..windows import Windows

APART = 100  # Bandwidths between patterns. Across them, every kernel is under e⁻¹⁴⁰ of its peak.


@dataclass(frozen=True, eq=False, kw_only=True)
class Patterns(Windows):
    """The kernels of a sample with `heaps`. `margins` holds those of each column's other rows."""

    heaps: list[Heaps]
    margins: list[Windows]

    def logpdf(self, x: Array) -> Array:
        """Return the logarithm of (Σₜ kernelᵗ(x) + Πⱼ pⱼ(xⱼ)) / (N + 1)."""
        columns = zip(self.heaps, self.margins, x.T, strict=True)
        imagined = np.sum([heaps.logpdf(q, rest.logpdf) for heaps, rest, q in columns], axis=0)
        u, log_sum, _ = self._standardised(x)
        if (seen := np.isfinite(log_sum)).any():
            log_sum[seen] += self.sum.log_total(u[seen])
        return np.logaddexp(log_sum, imagined) - np.log(self.sample.size + 1)

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        """Pick n rows, and add noise from the kernel to their free columns."""
        t = rng.choice(len(self.sample.points), n, p=self.sample.counts / self.sample.size)
        x = self.sample.points[t]
        free = self._codes(x) < 0
        z = np.where(free, self.T(x), 0)
        for rows, columns, kernel, L in self._by_free_columns(free):
            noise = kernel.draw(len(rows), rng) @ L.T
            z[np.ix_(rows, columns)] += noise * self._stretch.take(t[rows], mode="clip")[:, None]
        x = np.where(free, self.T.inverse(z), x)
        # The imagined row takes each of its values from a different draw.
        return np.where(rng.random((n, 1)) < 1 / (self.sample.size + 1), rng.permuted(x, axis=0), x)

    def log_pilot(self) -> Array:
        return self.sum.log_total(self._standardised(self.sample.points)[0])

    def grid(self, size: int) -> Grid:
        """Return the density between the heaps. A point on one moves 0.1% towards the next."""
        axes = [margin.axis(0, size) for margin in self.margins]
        for heaps, axis in zip(self.heaps, axes, strict=True):
            axis += (heaps.index(axis) >= 0) * (np.append(axis[1], axis[:-1]) - axis) / 1000
        return on_mesh(self.pdf, *axes)

    def _codes(self, x: Array) -> Array:
        return np.column_stack([heaps.index(q) for heaps, q in zip(self.heaps, x.T, strict=True)])

    def _by_free_columns(self, free: Array) -> Iterator[tuple[Array, Array, Kernel, Array]]:
        """Yield the rows that have the same free columns, those columns, their kernel and its L."""
        for rows in pd.Series(keys := _keys(free)).groupby(keys).indices.values():
            if len(columns := np.flatnonzero(free[rows[0]])):
                L = np.linalg.cholesky(self.L[columns] @ self.L[columns].T)
                yield np.asarray(rows), columns, named_kernel(self.kernel.name, len(columns)), L

    def _standardised(self, x: Array) -> tuple[Array, Array, Array]:
        """Return points u at which one sum serves all patterns, their log peaks and dimensions.

        The first coordinates are the free columns in bandwidths, and the last keeps patterns apart.
        """
        codes = self._codes(x)
        pattern = self._seen.get_indexer(pd.Index(_keys(codes)))
        u = np.zeros((len(x), len(self.L) + 1))
        u[:, -1], log_peak = pattern * APART * self._stretch.max(), np.zeros(len(x))
        free = codes < 0
        z = np.where(free, self.T(x) - [margin.z.points[0] for margin in self.margins], 0)
        log_slopes = np.array([self.T.of_column(j).log_slope(q) for j, q in enumerate(x.T)]).T
        for rows, columns, kernel, L in self._by_free_columns(free & np.isfinite(z)):
            cells, wider = np.ix_(rows, columns), self.kernel.reach(1) / kernel.reach(1)
            u[rows, : len(columns)] = whitened(z[cells], L) * wider
            log_peak[rows] = kernel.log_peak - np.log(L.diagonal()).sum() + log_slopes[cells].sum(1)
        log_peak[(pattern < 0) | ~np.isfinite(z).all(axis=1)] = -np.inf
        return u, log_peak, free.sum(axis=1)

    @cached_property
    def _seen(self) -> pd.Index:
        return pd.Index(np.unique(_keys(self._codes(self.sample.points))))

    @cached_property
    def sum(self) -> TileSum:
        u, _, d = self._standardised(self.sample.points)
        # The sum lowers a stretched kernel in all of u's coordinates, but only d of them are free.
        counts = self.sample.counts * self._stretch ** (u.shape[1] - d)
        return TileSum(Sample(u, counts), self.kernel, np.eye(u.shape[1]), self.stretch)


def _keys(rows: Array) -> Array:
    """Hash each row of whole numbers. Two different rows get one key about once in 2⁶⁰."""
    return rows @ np.random.default_rng(0).integers(2**63, size=rows.shape[1])
