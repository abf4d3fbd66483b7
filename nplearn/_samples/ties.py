"""Find equal values and equal rows."""

import numpy as np

from .._inputs import Array


def run_starts(values: Array) -> Array:
    """Return where each run of equal values, or of equal rows, begins."""
    changed = values[1:] != values[:-1]
    if values.ndim > 1:
        changed = changed.any(axis=1)
    return np.concatenate(([True], changed)).nonzero()[0]


def tally(x: Array, counts: Array | None = None) -> tuple[Array, Array]:
    """Return the distinct values of a sorted sample, and the total count of each."""
    if (x[1:] != x[:-1]).all():
        return x, np.ones(len(x)) if counts is None else counts
    starts = run_starts(x)
    if counts is None:
        return x[starts], np.diff(starts, append=float(len(x)))
    return x[starts], np.add.reduceat(counts, starts)


def distinct_rows(x: Array) -> tuple[Array, Array]:
    """Return the number of one row of each kind, and the kind of each row."""
    # Sorting on one mixture of the columns brings equal rows together, far quicker than lexsort.
    order = np.argsort(sum(np.pi**-j * column for j, column in enumerate(np.atleast_2d(x.T))))
    starts, kinds = run_starts(x[order]), np.empty(len(x), np.intp)
    kinds[order] = np.arange(len(starts)).repeat(np.diff(starts, append=len(x)))
    return order[starts], kinds
