"""Where many queries are close, evaluate a smooth function at a few nodes and interpolate."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from .._inputs import Array
from .._samples import run_starts
from .._work import map_blocks

NODES = chebyshev.chebpts2(16)  # These include both ends, so no kink can hide beyond them.
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1))
LEAST_QUERIES = 3 * len(NODES) // 2  # With fewer in a cell, the nodes would save little.


def interpolated(log_function: Callable[[Array], Array], q: Array, scale: float) -> Array:
    """Return log_function(q) to about 1e-10, if it has no feature narrower than `scale`.

    A cell whose Chebyshev coefficients have not died away is cut smaller, until it holds so few
    queries that they are evaluated directly.
    """
    if len(q) <= LEAST_QUERIES:
        return log_function(q)
    q, inverse = np.unique(q, return_inverse=True)
    values, pending, width = np.full(len(q), np.nan), np.arange(len(q)), 4 * scale
    # Floating point cannot part some queries, however small the cells, so the cutting has an end.
    while len(pending) and width > 1e-4 * scale:
        starts = run_starts(np.floor((q[pending] - q[len(q) // 2]) / width))
        sizes = np.diff(starts, append=len(pending))
        dense = sizes > LEAST_QUERIES
        pending, sizes = pending[np.repeat(dense, sizes)], sizes[dense]
        if len(pending):
            values[pending] = _interpolate_cells(log_function, q[pending], sizes)
            pending, width = pending[np.isnan(values[pending])], width / 4
    if (left := np.isnan(values)).any():
        values[left] = log_function(q[left])
    return values[inverse]


def _interpolate_cells(log_function: Callable[[Array], Array], q: Array, sizes: Array) -> Array:
    """Interpolate within each run of `sizes` sorted queries, with NaN where that is inexact."""
    ends, cell = np.cumsum(sizes), np.repeat(np.arange(len(sizes)), sizes)
    half = (q[ends - 1] - q[ends - sizes]) / 2
    middle = q[ends - sizes] + half
    nodes = middle + half * NODES[:, None]
    at_nodes = log_function(nodes.ravel()).reshape(nodes.shape)
    with np.errstate(invalid="ignore"):
        # Far from 0, a float cannot hold a node exactly, so go back along the slope to its place.
        slopes = chebyshev.chebval(NODES, chebyshev.chebder(TO_COEFFICIENTS @ at_nodes)).T
        at_nodes -= slopes * ((nodes - middle) / half - NODES[:, None])
        coefficients = TO_COEFFICIENTS @ at_nodes
        exact = abs(coefficients[-3:]).max(axis=0) < 3e-10 + 1e-13 * abs(coefficients[0])
    coefficients[:, ~exact] = np.nan

    def evaluate(rows: slice) -> Array:
        at = cell[rows]
        return chebyshev.chebval((q[rows] - middle[at]) / half[at], coefficients[:, at], False)

    return np.concatenate(list(map_blocks(evaluate, len(q))))
