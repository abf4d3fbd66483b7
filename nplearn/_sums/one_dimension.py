"""Sums of kernels in one dimension, exact to a relative 1e-8, a band of like widths at a time."""

from functools import cached_property

import numpy as np

from .._inputs import Array
from ..kernels import Compact
from .band import Band
from .polynomial import PolynomialBand


class SortedSum(Band):
    """Kernels of any widths. Those of width b form one band, and each octave of others another."""

    def log_total(self, q: Array, floor: Array) -> Array:
        floor = np.max([floor, *(band.log_nearest(q) for band in self.bands)], axis=0)
        return np.logaddexp.reduce([band.log_total(q, floor) for band in self.bands])

    def below(self, q: Array) -> Array:
        return np.sum([band.below(q) for band in self.bands], axis=0)

    @cached_property
    def bands(self) -> list[Band]:
        plain, (others,) = self.stretch == 1, np.nonzero(self.stretch != 1)
        octaves = np.floor(np.log2(self.stretch[others]))
        kind = PolynomialBand if isinstance(self.kernel, Compact) else Band
        groups = [(Band, others[octaves == octave]) for octave in np.unique(octaves)]
        return [
            kind(self.x[t], self.counts[t], self.kernel, self.b, self.stretch[t])
            for kind, t in groups + [(kind, plain)] * bool(plain.any())
        ]
