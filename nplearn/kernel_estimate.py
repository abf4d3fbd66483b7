"""What the naive estimator and Parzen windows share: heaps, and kernels on the other rows."""

from dataclasses import replace
from typing import cast

import numpy as np
import scipy

from ._drawing import Grid
from ._inputs import Array
from ._samples import UNBOUNDED, Sample
from .density import SampleDistribution
from .heaps import NO_HEAPS, Heaps
from .kernels import Kernel, named_kernel
from .patterns import Patterns
from .warp import NO_WARP, Bounded, ByColumn, Warp
from .windows import Windows

# If a density put two rows' worth past zero, six samples in seven would show a value there.
LEAKED_ROWS = 2
EDGE = 1.5


def natural_bounds(column: Sample, T: Warp, b: float) -> tuple[float, float]:
    """Return the bounds: a heap at an end is one, and so is zero if the kernels leak past it."""
    heaps, (low, high), (first, last) = Heaps.of(column), column.bounds, column.extremes[0]
    rest = heaps.other_rows(column)
    if (above := rest.extremes.min() >= 0) or rest.extremes.max() <= 0:
        distances = abs(T(rest.points) - T(np.zeros(1))) / b
        if rest.counts @ scipy.special.ndtr(-distances) > LEAKED_ROWS:
            low, high = (max(low, 0.0), high) if above else (low, min(high, 0.0))
    # With no other rows, the density is only for unseen values, which may lie beyond the ends.
    is_bound = (heaps.index(column.extremes[0]) >= 0) & (heaps.rest > 0)
    return max(low, first) if is_bound[0] else low, min(high, last) if is_bound[1] else high


class KernelEstimate(SampleDistribution):
    """A subclass chooses a kernel, a bandwidth and a warp, and then calls `_place_kernels`."""

    def _place_kernels(
        self, sample: Sample, kernel: Kernel, L: Array, T: Warp = NO_WARP, automatic: bool = False
    ) -> None:
        """Put a kernel on each row that is in no heap. An `automatic` fit also looks for bounds."""
        columns, sds = list(sample.marginals), np.hypot.reduce(L, axis=1)
        warps = [T.of_column(j) for j in range(len(L))]
        for j, column in enumerate(columns if automatic else []):
            if (bounds := natural_bounds(column, warps[j], sds[j])) != column.bounds:
                columns[j] = replace(column, bounds=bounds)
        heaps = self._column_heaps = [Heaps.of(column) for column in columns]
        rests = [each.other_rows(column) for each, column in zip(heaps, columns, strict=True)]
        self._size, self._heaps = sample.size, heaps[0] if len(L) == 1 else NO_HEAPS
        self._windows: Windows | Patterns
        if len(L) == 1:
            self._windows = Windows(rests[0], kernel, L, T)
            return
        # Reflecting in k bounds would take 2ᵏ mirror images, so here a warp keeps the mass inside.
        for j, rest in enumerate(rests):
            if rest.bounds != UNBOUNDED:
                warps[j] = Bounded(warps[j], *map(float, [*rest.bounds, EDGE * sds[j]]))
                rests[j], T = replace(rest, bounds=UNBOUNDED), ByColumn(tuple(warps))
        self._windows = Windows(sample, kernel, L, T)
        if any(heaps):
            line = named_kernel(kernel.name, 1)
            each = zip(rests, sds[:, None, None], warps, strict=True)
            margins = [Windows(rest, line, b, warp) for rest, b, warp in each]
            self._windows = Patterns(sample, kernel, L, T, heaps, margins)

    @property
    def _line(self) -> Windows:
        """The kernels, in one dimension."""
        return cast(Windows, self._windows)

    def _logpdf(self, q: Array) -> Array:
        return self._windows.logpdf(q)

    def _cdf(self, q: Array) -> Array:
        return self._line.cdf(q)

    def _ppf(self, p: Array) -> Array:
        return self._line.ppf(p)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self._windows.draw(n, rng)

    def _grid(self, size: int) -> Grid:
        return self._windows.grid(size)

    def _by_value(self) -> list[dict[float, float]]:
        return [heaps.by_value() for heaps in self._column_heaps]
