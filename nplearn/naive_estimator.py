"""Chapter 2: the naive estimator."""

import numpy as np

from ._inputs import Array, edge_slack
from ._samples import Sample
from ._sums import NO_HEAPS, KernelEstimate, split_heaps
from ._work import in_sorted_order
from .bandwidth import auto
from .histogram import chosen_width
from .kernels import named_kernel

WIDTH_PER_SD = np.sqrt(12)  # A window of width b has the standard deviation b / √12.
WIDTH_RULES = {"auto": lambda sample: WIDTH_PER_SD * auto(sample)}


class NaiveEstimator(KernelEstimate):
    r"""A histogram bin centred on each query, so that there is no origin to choose.

    .. math:: \hat p(x) = \frac{\#\{x - b/2 < x^t \le x + b/2\}}{N b}

    Parameters
    ----------
    width : float or "auto", default "auto"
        The window's full width b. ``"auto"`` gives the window the standard deviation that
        :class:`Parzen` would choose with no warp, in a whole number of steps if the data are
        rounded, and keeps a heap's mass on its value.

    Attributes
    ----------
    width_ : float
        The width in use.

    Examples
    --------
    >>> NaiveEstimator(width=2).fit([0.5, 1, 1.5, 3]).pdf([1, 2, 4])
    array([0.375, 0.25 , 0.   ])
    """

    def __init__(self, width: float | str = "auto") -> None:
        self.width = width

    def _count_in_window(self, x: Array) -> Array:
        """Return #{x − b/2 < xᵗ ≤ x + b/2}, by two searches in the sorted sample."""
        b, x_t, count_before = self.width_, self._fast.x, self._fast.count_before
        x = x + edge_slack(abs(x) + b / 2, self._z.precision, b / 2)
        low = np.minimum(x - b / 2, np.nextafter(x, -np.inf))  # Beside 1e30, b/2 would vanish.
        first, stop = np.searchsorted(x_t, [low, x + b / 2], "right")
        return count_before[stop] - count_before[first]

    def _pdf(self, q: Array) -> Array:
        N, b = self._size, self.width_
        return in_sorted_order(self._count_in_window, q) / (N * b) + self._heaps.pdf(q)

    def _logpdf(self, q: Array) -> Array:
        return np.log(self._pdf(q))

    def _fit_sample(self, sample: Sample) -> None:
        self._size = sample.size
        self._heaps, rest = (
            split_heaps(sample) if isinstance(self.width, str) else (NO_HEAPS, sample)
        )
        self.width_ = chosen_width(self.width, WIDTH_RULES, rest)
        self._place_kernels(rest, named_kernel("box", 1), np.array([[self.width_ / WIDTH_PER_SD]]))
