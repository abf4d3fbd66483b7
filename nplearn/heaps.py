"""Chapter 3: a heap is a value that many rows share, such as 0 for "none". It is a point mass.

    P = Σ share(v) δ(v) + (1 − Σ share(v)) × (a density of the other rows)

Each method of `Heaps` takes a function of that density, and returns the same function of P.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ._inputs import DOUBLE_PRECISION, Array, as_typed, edge_slack
from ._samples import FLOAT_ERROR, UNBOUNDED, Sample

Function = Callable[[Array], Array]
# If every row is in a heap, this much is lent to the values that were not seen. It keeps their
# logarithms finite, and is too little to show in a probability that is printed to five places.
LENT = 1e-6


@dataclass(frozen=True)
class Heaps:
    """The increasing `values` of one column's heaps, and the share of the sample in each."""

    values: Array
    shares: Array
    precision: float = DOUBLE_PRECISION  # Of the type in which the user stored the values.
    gap: float = np.inf  # The typical distance between the column's values.

    @classmethod
    def of(cls, sample: Sample, bounds: tuple[float, float] = UNBOUNDED) -> Self:
        """Find the heaps of a one-dimensional sample. Ties on a bound are a heap too."""
        if sample.continuous or (column := sample.description).rows.max() == 1:
            return cls(np.empty(0), np.empty(0))
        heaped = column.heaps | (np.isin(column.values, bounds) & (column.rows > 1))
        heaped |= np.sum(~heaped) < 2  # One value cannot give a density.
        shares = column.counts[heaped] / sample.size
        return cls(column.values[heaped], shares, sample.precision, column.resolution)

    def __len__(self) -> int:
        return len(self.values)

    def by_value(self) -> dict[float, float]:
        return dict(zip(self.values.tolist(), self.shares.tolist(), strict=True))

    @property
    def rest(self) -> float:
        """The share of the other rows."""
        rest = 1 - self.shares.sum()
        return rest if rest > len(self) * DOUBLE_PRECISION else 0.0

    def index(self, q: Array) -> Array:
        """Return the number of the heap that each value is on, or −1."""
        if not self:
            return np.full(len(q), -1)
        nearest = np.searchsorted(self.values[:-1] / 2 + self.values[1:] / 2, q)
        v = self.values[nearest]
        slack = edge_slack(abs(v), max(self.precision, FLOAT_ERROR), self.gap)
        return np.where(abs(q - v) <= slack, nearest, -1)

    def other_rows(self, sample: Sample) -> Sample:
        """Return the rows to fit the density to. If there are none, all rows stand in for them."""
        if not self or not self.rest:
            return sample
        # The holes that the heaps leave would make the ties of rounded values look like repeats.
        independent = sample.effective_size / sample.description.rest.sum()
        return replace(sample.rows(self.index(sample.points) < 0), independent=independent)

    def pdf(self, q: Array, pdf: Function) -> Array:
        """Return a heap's probability on the heap, and the density elsewhere."""
        i, shares = self.index(q), np.append(self.shares, self.rest or LENT)
        return shares[i] * np.where(i < 0, pdf(q), 1)  # The index −1 picks the other rows' share.

    def logpdf(self, q: Array, logpdf: Function) -> Array:
        i, logs = self.index(q), np.log(np.append(self.shares, self.rest or LENT))
        return logs[i] + np.where(i < 0, logpdf(q), 0)

    def cdf(self, q: Array, cdf: Function) -> Array:
        jumps = np.minimum(self.values, as_typed(self.values, self.precision))
        return self._passed[np.searchsorted(jumps, q, "right")] + self.rest * cdf(q)

    def ppf(self, p: Array, ppf: Function, cdf: Function) -> Array:
        """Return a heap's value where p is within its jump, and else a quantile of the others."""
        if not self:
            return ppf(p)
        tops = self.cdf(self.values, cdf)
        i = np.searchsorted(tops, p * (1 - DOUBLE_PRECISION))  # The first jump that reaches p.
        feet = np.append(tops - self.shares, np.inf)
        q, between = self.values.take(i, mode="clip"), (p < feet[i]) & (self.rest > 0)
        if between.any():
            q[between] = ppf(((p - self._passed[i])[between] / self.rest).clip(0, 1))
        return q

    def draw(self, others: Array, rng: np.random.Generator) -> Array:
        """Given draws from the density, move each to a heap with the chance of its share."""
        if not self:
            return others
        i = np.searchsorted(self._passed[1:], rng.random(len(others)), "right")
        return np.where(i < len(self), self.values.take(i, mode="clip"), others)

    def redrawn(self, N: float, rng: np.random.Generator) -> Self:
        """Return the heaps with their shares in a bootstrap sample of N rows."""
        counts = rng.multinomial(round(N), np.append(self.shares, self.rest))
        return replace(self, shares=counts[:-1] / round(N))

    @property
    def _passed(self) -> Array:
        """The total share of the first 0, 1, 2, … heaps. With `rest`, the last is exactly 1."""
        return np.append(np.cumsum(self.shares) - self.shares, 1 - self.rest)


NO_HEAPS = Heaps(np.empty(0), np.empty(0))
