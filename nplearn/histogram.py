"""Chapter 1: the histogram."""

from collections.abc import Mapping

import numpy as np

from ._inputs import Array, one_of, positive_number
from ._samples import Sample
from ._sums import BinnedEstimate
from .bandwidth import Rule


def _scott(sample: Sample) -> float:
    return (24 * np.sqrt(np.pi) / sample.size) ** (1 / 3) * sample.sd


def _freedman_diaconis(sample: Sample) -> float:
    return 2 * sample.iqr / sample.size ** (1 / 3) if sample.iqr else _scott(sample)


def _sturges(sample: Sample) -> float:
    return np.ptp(sample.extremes) / (np.log2(sample.size) + 1)


WIDTH_RULES = {"fd": _freedman_diaconis, "scott": _scott, "sturges": _sturges}


def chosen_width(width: float | str, rules: Mapping[str, Rule], sample: Sample) -> float:
    """Return a numeric width as it is, and a rule's as a whole number of rounding steps."""
    if not isinstance(width, str):
        return positive_number(width, "width")
    rule = rules[one_of(width, rules, "width rule")]
    sample.require_spread("Pass a number as the width.")
    column = sample.description
    b, step = max(float(rule(sample)), column.spacing, column.round_step), column.round_step
    # Otherwise some bins would hold one more possible value than others, and stand taller for it.
    return round(b / step) * step if step else b


class Histogram(BinnedEstimate):
    r"""The share of the sample in each bin, divided by the bin's width.

    .. math:: \hat p(x) = \frac{\#\{x^t \text{ in the same bin as } x\}}{N b}

    The bins are :math:`[x_0 + ib,\ x_0 + (i + 1)b)`. Empty bins take no memory.

    Parameters
    ----------
    width : float or {"fd", "scott", "sturges"}, default "fd"
        The bin width b, or a rule for it: Freedman and Diaconis's :math:`2\,\mathrm{IQR}\,N^{-1/3}`
        (Scott's where the IQR is 0), Scott's :math:`3.49\,s\,N^{-1/3}`, or Sturges's
        :math:`\text{range} / (\log_2 N + 1)`. On rounded data a rule gives a whole number of steps.
    origin : float, optional
        The origin :math:`x_0`, an edge of one bin. The default is the smallest value, passing over
        any that lies more than 10⁹ bins below the middle of the data. With a rule's width on
        rounded data it is lower, so that edges fall between the possible values, and midway
        between any round numbers that the data favour.

    Attributes
    ----------
    width_, origin_ : float
        The width and origin in use.

    Examples
    --------
    >>> Histogram(width=2, origin=0).fit([0.5, 1, 1.5, 3]).pdf([1, 2, 4])
    array([0.375, 0.125, 0.   ])
    """

    def __init__(self, width: float | str = "fd", origin: float | None = None) -> None:
        self.width = width
        self.origin = origin

    def _pdf(self, q: Array) -> Array:
        N, b = self._size, self.width_
        return self._count_in_bin(q) / (N * b)

    def _fit_sample(self, sample: Sample) -> None:
        self.width_ = chosen_width(self.width, WIDTH_RULES, sample)
        self._fill_bins(sample, self.origin, by_rule=isinstance(self.width, str))
