"""Place cuts among tied values, and find the bin of many values quickly."""

from functools import partial

import numpy as np

from .._inputs import MISSING, Array
from .._work import BLOCK, blockwise

FEW_LIMITS = 16  # Up to here, comparing with each limit is quicker than a table.
# A float32's first 16 bits keep its order, and two digits of it. These are all such numbers.
PREFIXES = (np.arange(2**16, dtype=np.uint32) << 16).view(np.float32)


def bin_of(x: Array, limits: Array) -> Array:
    """Return how many of the increasing `limits` lie below each x, or MISSING for NaN.

    A binary search's branches are unpredictable, so long columns take one of two quicker ways.
    """
    if x.ndim == 1 and len(limits) <= FEW_LIMITS and x.size > 100 * len(limits):
        return blockwise(partial(_by_comparing, limits), x, 2 * BLOCK).astype(np.intp)
    if x.ndim == 1 and x.size > BLOCK:
        return _by_table(limits, x)
    return np.where(np.isnan(x), MISSING, np.searchsorted(limits, x))


def _by_comparing(limits: Array, x: Array) -> Array:
    passed = MISSING * np.isnan(x).view(np.int8)
    for limit in limits:
        passed += (x > limit).view(np.int8)
    return passed


@np.errstate(over="ignore", invalid="ignore")
def _by_table(limits: Array, x: Array) -> Array:
    """Look up how many limits have a smaller prefix, and search only where one more is passed."""

    def prefix(values: Array) -> Array:
        single = (values - limits[len(limits) // 2]).astype(np.float32)
        return (single.view(np.uint32) >> 16).astype(np.intp)

    def look_up(block: Array) -> Array:
        bins = table[prefix(block)]
        (beyond,) = np.nonzero(block > next_limits[bins])
        bins[beyond] = np.searchsorted(limits, block[beyond])
        return bins

    table = np.where(np.isnan(PREFIXES), MISSING, PREFIXES[prefix(limits)].searchsorted(PREFIXES))
    next_limits = np.append(limits, np.inf)
    return blockwise(look_up, x, 2 * BLOCK)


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
