"""Summarise a sorted sample by the moments of the unit cells that it occupies."""

import numpy as np
import scipy

from .._inputs import Array
from .._samples import run_starts

TERMS = 12  # Each gains about one digit, as appendix F shows.
FACTORIALS = np.cumprod(np.maximum(np.arange(TERMS), 1.0))


class CellMoments:
    """For each occupied cell, Σ cᵗ sᵐ / m!, where s is how far xᵗ lies below the cell's centre."""

    def __init__(self, cells: Array, s: Array | float, counts: Array, terms: int = TERMS) -> None:
        starts, power = run_starts(cells), counts.astype(float)
        self.centres = cells[starts]
        self.moments = np.zeros((len(starts) + 1, terms))  # The last row stands for empty cells.
        for m in range(terms):
            self.moments[:-1, m] = np.add.reduceat(power, starts) / FACTORIALS[m]
            power *= s

    def around(self, centres: Array, lags: Array) -> Array:
        """Return a row for each centre, with the moments of the cells at centre − lag."""
        wanted = centres - lags[:, None]
        found = np.searchsorted(self.centres, wanted)
        found[self.centres.take(found, mode="clip") != wanted] = -1
        return self.moments.take(found.T, axis=0).reshape(len(centres), -1)


def gaussian_derivatives(u: Array, orders: Array) -> Array:
    """Return the derivatives of exp(−u²/2), a row for each u and a column for each order."""
    u = u[:, None]
    return scipy.special.eval_hermitenorm(orders, -u) * np.exp(-(u**2) / 2)
