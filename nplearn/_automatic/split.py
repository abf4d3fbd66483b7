"""Split a column into its heaps and the other rows, and find the bounds of those rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from .._samples import Sample
from ..heaps import Heaps
from ..warp import Warp

# If a density put two rows' worth past zero, six samples in seven would show a value there.
LEAKED_ROWS = 2


@dataclass(frozen=True)
class Split:
    """A `column`, its `heaps`, and the `rest` of its rows, which get the kernels."""

    column: Sample
    heaps: Heaps
    rest: Sample

    @classmethod
    def of(cls, column: Sample) -> Self:
        heaps = Heaps.of(column, column.bounds)
        rest = heaps.other_rows(column)
        as_given = column.continuous or not heaps.rest
        return cls(column, heaps, rest if as_given else rest.rounded_once())

    def bounded(self, T: Warp, b: float) -> Self:
        """Keep kernels of width b, on the scale T, from crossing zero or a heap beyond them all."""
        column, rest, heaps = self.column, self.rest, self.heaps
        # Half of a heap's own kernels would pass it. With no other rows, the density is only for
        # unseen values, which may lie anywhere.
        firm = (heaps.shares * column.size / 2 > LEAKED_ROWS) & (heaps.rest > 0)
        walls, (first, last) = np.append(column.bounds, heaps.values[firm]), rest.extremes[0]
        if first >= 0 or last <= 0:
            (x, counts), zero = rest.distinct, T(np.zeros(1))
            # A Gaussian has under 1e-9 of its mass beyond six standard deviations.
            near = slice(*np.searchsorted(x, T.inverse(zero + np.array([-6, 6]) * b)))
            if counts[near] @ scipy.special.ndtr(-abs(T(x[near]) - zero) / b) > LEAKED_ROWS:
                walls = np.append(walls, 0)
        bounds = np.array([walls[walls <= first].max(), walls[walls >= last].min()])

        if len(heaps := Heaps.of(column, tuple(bounds))) > len(self.heaps):
            rest = heaps.other_rows(column)
        # If rounded values adjoin a heap, its own half of that step is not theirs.
        step = column.description.step
        adjoin = abs(abs(rest.extremes[0] - bounds) - step) < step / 2
        bounds += (adjoin & (heaps.index(bounds) >= 0)) * [step / 2, -step / 2]
        if tuple(bounds) != rest.bounds:
            rest = replace(rest, bounds=tuple(bounds.tolist()))
        return replace(self, heaps=heaps, rest=rest)
