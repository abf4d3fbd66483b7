"""Count a sample in bins of one width. The cdf, quantiles and outline follow from the counts."""

from typing import Any

import numpy as np

from .._inputs import Array, as_numbers, edge_slack
from .._samples import Sample
from .._work import BLOCK, map_blocks
from ..density import SampleDistribution

FARTHEST_ORIGIN = 1e9  # In bins, from the middle of the data. It leaves 7 digits within a bin.
MOST_COUNTERS = 2**15  # Up to this many bins, each gets a counter; beyond, the sample is sorted.


class BinnedEstimate(SampleDistribution):
    """The counts in the bins [x₀ + ib, x₀ + (i + 1)b). Only occupied bins are stored."""

    width_: float
    _keeps_sample = False

    def _fill_bins(self, sample: Sample, origin: Any, by_rule: bool) -> None:
        """Place the origin and count the sample. `by_rule` says that a rule chose the width."""
        if origin is None:
            self.origin_ = self._default_origin(sample, by_rule)
        else:
            self.origin_ = self._given_origin(origin)
        extremes = sample.extremes[0]
        self._precision, self._magnitude = sample.precision, abs(extremes).max()
        self._bins, self._counts = self._count(sample, *self._bin(extremes))
        self._size, self._count_before = sample.size, np.append(0, np.cumsum(self._counts))

    def _default_origin(self, sample: Sample, by_rule: bool) -> float:
        low, high = sample.extremes[0]
        if high - low > (reach := FARTHEST_ORIGIN * self.width_):
            # Measured from a code such as −1e30, all the other values would round into one bin.
            x = sample.distinct[0]
            low = x[np.searchsorted(x, x[len(x) // 2] - reach)]
        if by_rule and (step := (column := sample.description).round_step):
            # Round numbers lie mid-bin, but an edge must miss the other values too.
            fine = column.step or step
            step = fine if column.heaps[0] else step  # A heap at 0 must not reach below 0.
            edge = column.values[column.rest.argmax()] - (round(step / fine) // 2 + 0.5) * fine
            low = edge + np.floor((low - edge) / step) * step
        return float(low)

    def _given_origin(self, setting: Any) -> float:
        origin = as_numbers(setting, "origin")
        if origin.ndim or not np.isfinite(origin):
            raise ValueError(f"origin is {setting!r}. Pass one finite number, or None.")
        if np.spacing(abs(origin)) > self.width_ / 100:
            raise ValueError(
                f"origin is {origin:g}, so large that a float cannot place edges {self.width_:g} "
                "apart from it. Pass an edge near the data."
            )
        return float(origin)

    def _bin(self, x: Array) -> Array:
        """Return the number i of the bin that holds each x."""
        position = x - (self.origin_ - self._slack(x))
        position *= 1 / self.width_
        return np.floor(position, out=position)

    def _slack(self, x: Array) -> Array:
        """Return how far below an edge a value may be stored, and still count as on it."""
        # One slack for all values is quicker, and as good unless some are huge beside the width.
        modest = self._magnitude * self._precision < 1e-11 * self.width_
        magnitude = self._magnitude if modest else abs(x)
        return edge_slack(magnitude + abs(self.origin_), self._precision, self.width_)

    def _count(self, sample: Sample, first: float, last: float) -> tuple[Array, Array]:
        """Return the occupied bins and their counts."""
        span = last - first + 1
        if span > min(8 * len(sample.points), MOST_COUNTERS):
            x, counts = sample.distinct
            return Sample(self._bin(x), counts).distinct

        def count_block(rows: slice) -> Array:
            bins = self._bin(sample.points[rows])
            bins -= first
            counts = np.zeros(int(span), float if sample.has_counts else int)
            np.add.at(counts, bins.astype(np.intp), sample.counts_of(rows))
            return counts

        counts = np.asarray(sum(map_blocks(count_block, len(sample.points), 4 * BLOCK)))
        return first + counts.nonzero()[0], counts[counts > 0]

    def _count_in_bin(self, q: Array) -> Array:
        return self._locate(q)[1]

    def _locate(self, q: Array) -> tuple[Array, Array]:
        """Return how many occupied bins come before each point's bin, and that bin's count."""
        bins = self._bin(q)
        before = np.searchsorted(self._bins, bins)
        occupied = self._bins.take(before, mode="clip") == bins
        return before, occupied * self._counts.take(before, mode="clip")

    def _left_edge(self, bins: Array) -> Array:
        return self.origin_ + bins * self.width_

    def _logpdf(self, q: Array) -> Array:
        return np.log(self._pdf(q))

    def _cdf(self, q: Array) -> Array:
        before, count = self._locate(q)
        covered = ((q - self._left_edge(self._bin(q))) / self.width_).clip(0, 1)
        return np.minimum((self._count_before[before] + count * covered) / self._size, 1)

    def _ppf(self, p: Array) -> Array:
        i = np.searchsorted(self._count_before[1:-1] / self._size, p)
        covered = ((p * self._size - self._count_before[i]) / self._counts[i]).clip(0, 1)
        return self._left_edge(self._bins[i]) + covered * self.width_

    def _corners(self) -> Array:
        """Return a point just inside and just outside each occupied bin's edges."""
        edges = self._left_edge(np.union1d(self._bins, self._bins + 1))
        margin = 1e-6 * self.width_ + 2 * self._slack(edges)
        return np.union1d(edges - margin, edges + margin)

    def _landmarks(self, count: int) -> Array:
        corners = self._corners()
        if len(corners) <= 3 * count:
            return corners
        return np.append(super()._landmarks(count), corners[[0, -1]])

    def _outline(self) -> tuple[tuple[Array, ...], Array]:
        corners = self._corners()
        return (corners,), self._pdf(corners)
