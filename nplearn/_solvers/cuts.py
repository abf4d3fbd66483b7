"""Place cuts among tied values, and find the bin of many values quickly."""

import numpy as np

from .._inputs import MISSING, Array
from .._work import BLOCK, blockwise


def bin_of(x: Array, limits: Array) -> Array:
    """Return how many of the increasing `limits` lie below each x, or MISSING for NaN."""
    # Counting is twice as fast even at 100 values for each limit.
    if x.size <= 100 * len(limits) or len(limits) > np.iinfo(np.int8).max or x.ndim != 1:
        return np.where(np.isnan(x), MISSING, np.searchsorted(limits, x))

    # A binary search's branches are unpredictable. With it, naive Bayes on 10,000 to a million
    # rows of numbers is only 1.3 times as fast as scikit-learn's binning, and not 1.7 to 2.2.
    def count(block: Array) -> Array:
        passed = MISSING * np.isnan(block).view(np.int8)
        for limit in limits:
            passed += (block > limit).view(np.int8)
        return passed

    return blockwise(count, x, 2 * BLOCK).astype(np.intp)


def cuts_between_ties(allowed: Array, bins: int) -> Array:
    """Choose bins − 1 of the `allowed` ranks, which run from 0 to N, for the most even counts."""
    counts = np.diff(allowed)
    if len(counts) <= bins:
        return allowed[1:-1]
    # A big tie fills one bin and no more, so it counts only as the share that the others get.
    biggest = np.sort(counts)[::-1][:bins]
    share = np.min((allowed[-1] - np.cumsum(biggest) + biggest) / np.arange(bins, 0, -1))
    steps = np.arange(bins + 1)
    cuts = nearest(np.r_[0, np.cumsum(np.minimum(counts, share))], steps * share)
    # No two cuts may coincide.
    cuts = steps + np.maximum.accumulate(cuts - steps).clip(0, len(counts) - bins)
    # Then each cut moves towards the middle of its two bins, odd and even ones in turn.
    for _ in range(100):  # A bound on the time only: every round leaves valid cuts.
        before = cuts.copy()
        for inner in (steps[1:-1:2], steps[2:-1:2]):
            middle = (allowed[cuts[inner - 1]] + allowed[cuts[inner + 1]]) / 2
            cuts[inner] = nearest(allowed, middle)
        if np.array_equal(cuts, before):
            break
    return allowed[cuts[1:-1]]


def nearest(increasing: Array, targets: Array) -> Array:
    """Return the position of the value that is nearest to each target."""
    above = np.searchsorted(increasing, targets).clip(1, len(increasing) - 1)
    return above - (targets - increasing[above - 1] <= increasing[above] - targets)
