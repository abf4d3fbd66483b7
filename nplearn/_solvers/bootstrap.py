"""Redraw a sample with replacement, and see how far a sum over its rows moves."""

from collections.abc import Callable

import numpy as np

from .._inputs import Array
from .._work import progress, slices, softmax

RESAMPLES = 1000  # A 2.5% quantile's level then has a standard error of 0.5%.
MOST_TERMS = 2**23  # At once: 64 MB.


def bootstrap_band(
    log_terms: Callable[[Array], Array],
    q: Array,
    weights: Array,
    sizes: Array,
    level: float,
    rng: np.random.Generator,
) -> Array:
    """Return the band at each q, as two multiples of the estimate.

    The rows come in groups of these total `weights` and `sizes`. `log_terms` gives the logarithm of
    each group's part of the estimate, shaped (groups, queries).
    """
    seed, N, limits = rng.integers(2**62), round(sizes.sum()), []
    blocks = slices(len(q), MOST_TERMS // max(len(sizes), RESAMPLES) + 1)
    for block in progress(blocks, len(blocks), "Resampling"):
        rng = np.random.default_rng(seed)  # Every block of queries sees the same samples.
        parts, ratios = softmax(log_terms(q[block]).clip(-1e300))[0], []
        for batch in slices(RESAMPLES, MOST_TERMS // len(sizes) + 1):
            times = rng.multinomial(N, sizes / sizes.sum(), len(range(RESAMPLES)[batch])) / sizes
            ratios.append(times @ parts / (times @ weights / weights.sum())[:, None])
        limits.append(np.quantile(np.vstack(ratios), [(1 - level) / 2, (1 + level) / 2], axis=0))
    return np.hstack(limits)
