"""Count a large sample in its bins, without sorting it."""

from collections.abc import Callable

import numpy as np

from .._inputs import Array
from .._samples import Sample, tally
from .._work import BLOCK, map_blocks

ROWS = 4 * BLOCK  # A megabyte at once, which stays in a core's cache.


def occupied_bins(sample: Sample, bin_of: Callable[[Array], Array]) -> tuple[Array, Array]:
    """Return the increasing numbers of the bins that hold a value, and the count in each."""
    first, last = bin_of(sample.extremes[0])
    if last - first >= min(len(sample.points), ROWS):  # Most counters would stay empty.
        x, counts = sample.distinct
        return tally(bin_of(x), counts)

    def count(rows: slice) -> Array:
        bins = bin_of(sample.points[rows])
        bins -= first
        # NumPy adds a whole number faster than it adds an array, or than it runs bincount.
        added = 1 if sample.given_counts is None else sample.counts[rows]
        counts = np.zeros(int(last - first + 1), np.result_type(added))
        np.add.at(counts, bins.astype(np.intp), added)
        return counts

    # Each block has its own counters. With five rows to each, they are the smaller cost.
    size = max(ROWS, 5 * int(last - first))
    counts = np.asarray(sum(map_blocks(count, len(sample.points), size)))
    return first + counts.nonzero()[0], counts[counts > 0]
