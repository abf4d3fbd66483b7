"""Count a large sample in its bins, without sorting it."""

from collections.abc import Callable

import numpy as np

from .._inputs import Array
from .._samples import Sample, tally
from .._work import BLOCK, map_blocks


def occupied_bins(sample: Sample, bin_of: Callable[[Array], Array]) -> tuple[Array, Array]:
    """Return the increasing numbers of the bins that hold a value, and the count in each."""
    first, last = bin_of(sample.extremes[0])
    if last - first >= min(len(sample.points), BLOCK):  # Most counters would stay empty.
        x, counts = sample.distinct
        return tally(bin_of(x), counts)

    def count(rows: slice) -> Array:
        bins = bin_of(sample.points[rows])
        bins -= first
        counts = np.zeros(int(last - first + 1), int if sample.given_counts is None else float)
        np.add.at(counts, bins.astype(np.intp), sample.counts_of(rows))
        return counts

    counts = np.asarray(sum(map_blocks(count, len(sample.points), 4 * BLOCK)))
    return first + counts.nonzero()[0], counts[counts > 0]
