"""The fast Gauss transform (Greengard and Strain, 1991) in one dimension, in time N + M.

Cut the axis into cells half a bandwidth wide. The kernel between an observation and a query is a
Taylor series in their two offsets from their cells' centres. So the observations of a cell matter
only through twelve moments, and the whole sum is one polynomial in each cell. Each polynomial comes
with a bound on its error. Where that bound is too large, in gaps and far tails, the nearest terms
are added up directly.
"""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from .._inputs import Array
from .._samples import Sample
from .._work import blockwise, product, window_sums
from ..kernels import named_kernel
from .cells import FACTORIALS, TERMS, CellMoments, gaussian_derivatives
from .one_dimension import SortedSum, negligible_depth

WIDTH = 0.5  # Of a cell, in bandwidths. With twelve terms, this meets the tolerance.
LAGS = np.arange(-18, 19)  # Cells further off than these hold kernels under 1e-17.
LAST_CELL = 2**20  # From the median. Further off, an offset loses more than 2²⁰ ε, or 2e-10.
SMALL_JOB = 5000  # Terms. The direct sum is quicker up to here, and level up to 20,000.
TOLERANCE = 2e-9  # A fifth of the promised relative error.


class GaussianSum(SortedSum):
    """The series, and the direct sum of the nearest terms where the series is in doubt."""

    def log_total(self, q: Array) -> Array:
        return self._checked(q, False, self._log_total_nearby)

    def below(self, q: Array) -> Array:
        return np.exp(self._checked(q, True, lambda rest: np.log(SortedSum.below(self, rest))))

    def _checked(self, q: Array, cumulative: bool, direct: Callable[[Array], Array]) -> Array:
        if len(q) * len(self.x) <= SMALL_JOB:
            return direct(q)
        logs = np.log(self.series(q, cumulative))
        if (doubtful := np.isnan(logs)).any():
            logs[doubtful] = direct(q[doubtful])
        return logs

    def series(self, q: Array, cumulative: bool) -> Array:
        """Give the queries beyond the last cell, on each side, a series about their own median."""
        totals = blockwise(lambda block: self._series(block, cumulative), q)
        (doubtful,) = np.nonzero(np.isnan(totals))
        for side in (-1, 1) if len(doubtful) * len(self.x) > SMALL_JOB else ():
            far = doubtful[side * self._position(q[doubtful]) >= LAST_CELL - 1]
            rows = side * self._position(self.x) >= LAST_CELL - 2 * LAGS[-1]
            if len(far) and rows.any():
                part = GaussianSum(Sample(self.x[rows], self.counts[rows]), self.kernel, self.b)
                passed = self.count_before[rows.argmax()] if cumulative else 0
                totals[far] = passed + part.series(q[far], cumulative)
        return totals

    def _position(self, x: Array) -> Array:
        return (x - self.x[len(self.x) // 2]) * (1 / (WIDTH * self.b))

    @cached_property
    def _cells(self) -> CellMoments:
        return CellMoments(self._position(self.x), self.counts)

    def _series(self, q: Array, cumulative: bool) -> Array:
        """Return the sum at each query, or NaN where it may miss the tolerance."""
        offset = self._position(q).clip(-LAST_CELL, LAST_CELL)
        nearest = np.rint(offset)
        centres, cell = np.unique(nearest, return_inverse=True)
        table = self._polynomials(centres, cumulative).T.copy()
        offset -= nearest
        total, error = table[-2].take(cell, mode="clip"), table[-1]
        for coefficient in table[-3::-1]:
            total *= offset
            total += coefficient.take(cell, out=nearest, mode="clip")  # Reuses the memory.
        total[total < (error / TOLERANCE).take(cell, out=nearest, mode="clip")] = np.nan
        return total

    def _polynomials(self, centres: Array, cumulative: bool) -> Array:
        """Return a row for each cell: its polynomial's coefficients, then a bound on its error."""
        rows = product(self._cells.around(centres, LAGS), _translation(cumulative))
        rows[:, -1] += self.sample.size * np.exp(-((WIDTH * LAGS[-1]) ** 2) / 2)
        rows[abs(centres) == LAST_CELL, -1] = np.inf
        if cumulative:
            passed = np.append(0, np.cumsum(self._cells.moments[:-1, 0]))
            rows[:, 0] += passed[np.searchsorted(self._cells.centres, centres - LAGS[-1])]
        return rows

    def _log_total_nearby(self, q: Array) -> Array:
        """Add up the terms that matter, each relative to the nearest observation's."""
        x, b = self.x, self.b
        after = np.searchsorted(x[:-1], q)
        nearest = after - ((after > 0) & (q - x[after - 1] < x[after] - q))
        gap = abs(q - x[nearest])
        radius = np.hypot(gap, b * self.kernel.reach(negligible_depth(self.sample)))
        first = np.minimum(np.searchsorted(x, q - radius), nearest)
        stop = np.maximum(np.searchsorted(x, q + radius), nearest + 1)

        def term(i: Array, t: Array) -> Array:
            distance = abs(q[i] - x[t])
            exponent = (gap[i] - distance) / b * (gap[i] / 2 + distance / 2) / b
            return self.counts[t] * np.exp(exponent)

        return np.log(window_sums(first, stop, term)) - 0.5 * (gap / b) ** 2


@cache
def _translation(cumulative: bool) -> Array:
    """Return the matrix from the moments around a cell to its polynomial and error bound."""
    kernel, m = named_kernel("gaussian", 1), np.arange(TERMS)
    exact = kernel.cdf if cumulative else lambda u: np.exp(kernel.log_shape(u))
    derivatives = gaussian_derivatives(WIDTH * LAGS, np.arange(2 * TERMS))
    if cumulative:
        derivatives = np.column_stack([exact(WIDTH * LAGS), derivatives * np.exp(kernel.log_peak)])
    degree = m[:, None] + m
    taylor = derivatives[:, degree] * WIDTH**degree / FACTORIALS[:, None]
    # A series is worst at the cells' edges. Twice the error found there bounds each term's.
    offsets = np.linspace(-0.5, 0.5, 5)
    powers = offsets[:, None] ** m
    truth = exact(WIDTH * (LAGS[:, None, None] + offsets[:, None] + offsets))
    error = np.zeros((len(LAGS), 1, TERMS))
    error[:, 0, 0] = 2 * abs(powers @ taylor @ (powers / FACTORIALS).T - truth).max(axis=(1, 2))
    return np.concatenate([taylor, error], axis=1).mT.reshape(-1, TERMS + 1)
