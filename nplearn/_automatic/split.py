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
        """Keep kernels of width b, on the scale T, from crossing zero or a heap at an end."""
        column, rest, bounds = self.column, self.rest, np.array(self.column.bounds)
        (first, last), ends = rest.extremes[0], column.extremes[0]
        if first >= 0 or last <= 0:
            (x, counts), zero = rest.distinct, T(np.zeros(1))
            # A Gaussian has under 1e-9 of its mass beyond six standard deviations.
            near = slice(*np.searchsorted(x, T.inverse(zero + np.array([-6, 6]) * b)))
            if counts[near] @ scipy.special.ndtr(-abs(T(x[near]) - zero) / b) > LEAKED_ROWS:
                bounds = bounds.clip(0, None) if first >= 0 else bounds.clip(None, 0)

        heaps = Heaps.of(column, tuple(bounds))
        if len(heaps) > len(self.heaps):
            rest = heaps.other_rows(column)
        # With no other rows, the density is only for unseen values, which may lie beyond the ends.
        if heaps and heaps.rest:
            # If rounded values adjoin the heap, its own half of that step is not theirs.
            step = column.description.step
            adjoin = abs(abs(rest.extremes[0] - ends) - step) < step / 2
            bounds = np.where(heaps.index(ends) >= 0, ends + adjoin * [step / 2, -step / 2], bounds)
        if tuple(bounds) != rest.bounds:
            rest = replace(rest, bounds=tuple(bounds.tolist()))
        return replace(self, heaps=heaps, rest=rest)
