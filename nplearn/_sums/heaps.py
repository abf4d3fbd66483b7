"""Heaps on single values, each spread evenly over its rounding interval and no further."""

from dataclasses import dataclass

import numpy as np

from .._inputs import Array
from .._samples import Sample


@dataclass
class Heaps:
    """The `values`, the share of the sample in each heap, and the ends of each interval."""

    values: Array
    shares: Array
    low: Array
    high: Array

    def __len__(self) -> int:
        return len(self.values)

    def by_value(self) -> dict[float, float]:
        return dict(zip(self.values.tolist(), self.shares.tolist(), strict=True))

    def pdf(self, q: Array) -> Array:
        i = np.searchsorted(self.low, q, "right") - 1  # The intervals do not overlap.
        heights = np.append(self.shares / (self.high - self.low), 0)
        return heights[i] * (q <= np.append(self.high, np.inf)[i])

    def cdf(self, q: Array) -> Array:
        ends = np.cumsum(self.shares)
        return np.interp(q, self.corners(0), np.column_stack([ends - self.shares, ends]).ravel())

    def corners(self, margin: float) -> Array:
        """Return the ends of the intervals, moved outwards by this share of their width."""
        outwards = margin * (self.high - self.low)
        return np.column_stack([self.low - outwards, self.high + outwards]).ravel()


NO_HEAPS = Heaps(*np.empty((4, 0)))


def split_heaps(sample: Sample) -> tuple[Heaps, Sample]:
    """Return the heaps of a one-dimensional sample, and the rest of it."""
    if sample.dimensions > 1 or sample.continuous or not (column := sample.description).heaps.any():
        return NO_HEAPS, sample
    sample.require_spread("Pass a number as the bandwidth or width.")
    heaped = column.heaps > 0
    values = column.values[heaped]
    width = column.resolution / (1 if column.shows_rounding else 1e4)  # Too narrow does no harm.
    half = np.maximum(width / 2, 2 * np.spacing(abs(values)))
    between = np.concatenate([sample.bounds[:1], (values[1:] + values[:-1]) / 2, sample.bounds[1:]])
    low, high = np.maximum(values - half, between[:-1]), np.minimum(values + half, between[1:])
    rest = Sample(column.values, column.rest, sample.bounds, sample.precision)
    rest.spacings, rest.effective_size = sample.spacings, sample.effective_size
    return Heaps(values, column.heaps[heaped] / sample.size, low, high), rest
