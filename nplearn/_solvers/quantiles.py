"""Invert a cumulative distribution function that has no closed-form inverse."""

from collections.abc import Callable

import numpy as np

from .._inputs import Array


def invert(cdf: Callable[[Array], Array], p: Array, table: Array) -> Array:
    """Return the least q with cdf(q) ≥ p. Over the increasing `table`, cdf climbs from 0 to 1."""
    from scipy.optimize.elementwise import find_root

    def excess(q: Array, p: Array) -> Array:
        # Never 0, so that where the cdf is flat at p, the search goes on to the start of the flat.
        difference = cdf(q) - p
        return np.where(difference == 0, np.spacing(p), difference)

    if not len(p):
        return p
    above = np.searchsorted(np.maximum.accumulate(cdf(table)), p).clip(1, len(table) - 1)
    low, high = table[above - 1], table[above]
    tolerances = {"xatol": np.spacing(np.diff(table).min()), "fatol": 0}
    found = find_root(excess, (low, high), args=(p,), tolerances=tolerances).x
    return np.where(np.isnan(found), high, found)  # Rounding can put p just outside its bracket.
