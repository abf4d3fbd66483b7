"""What the naive estimator and Parzen windows share: heaps, and kernels on the other rows."""

from dataclasses import replace

import numpy as np

from ._automatic import Patterns, Split
from ._drawing import Grid
from ._inputs import Array
from ._samples import UNBOUNDED, Sample
from .density import SampleDistribution
from .heaps import NO_HEAPS
from .kernels import Kernel, named_kernel
from .warp import NO_WARP, Bounded, Warp, by_column
from .windows import Windows


class KernelEstimate(SampleDistribution):
    """A subclass chooses a kernel, a bandwidth and a warp, and then calls `_place_kernels`."""

    def _place_kernels(
        self, sample: Sample, splits: list[Split], kernel: Kernel, L: Array, T: Warp = NO_WARP
    ) -> None:
        """Put a kernel on each row. `splits` holds each column's heaps and bounds."""
        self._size, self._column_heaps = sample.size, [split.heaps for split in splits]
        if sample.dimensions == 1:
            self._heaps, self._windows = splits[0].heaps, Windows(splits[0].rest, kernel, L, T)
            return
        # Reflecting in k bounds would take 2ᵏ mirror images, so here a warp keeps the mass inside.
        margins, line = [], named_kernel(kernel.name, 1)
        for j, (split, b) in enumerate(zip(splits, np.hypot.reduce(L, axis=1), strict=True)):
            warp, rest = T.of_column(j), replace(split.rest, bounds=UNBOUNDED)
            if split.rest.bounds != UNBOUNDED:
                # It bends within one bandwidth. On real tables, 0.75 is level, and 1.5 is worse.
                warp = Bounded(warp, *split.rest.bounds, float(b))
            margins.append(Windows(rest, line, np.array([[b]]), warp))
        T = by_column([margin.T for margin in margins])
        self._heaps, self._windows = NO_HEAPS, Windows(sample, kernel, L, T)
        if any(heaps := self._column_heaps):
            self._windows = Patterns(sample, kernel, L, T, heaps=heaps, margins=margins)

    def _logpdf(self, q: Array) -> Array:
        return self._windows.logpdf(q)

    def _cdf(self, q: Array) -> Array:
        return self._windows.cdf(q)

    def _ppf(self, p: Array) -> Array:
        return self._windows.ppf(p)

    def _draw(self, n: int, rng: np.random.Generator) -> Array:
        return self._windows.draw(n, rng)

    def _grid(self, size: int) -> Grid:
        return self._windows.grid(size)

    def _by_value(self) -> list[dict[float, float]]:
        return [heaps.by_value() for heaps in self._column_heaps]
