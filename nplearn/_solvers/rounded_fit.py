"""Fit a family to rounded values, by the probability of each value's rounding interval."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Column
from ..families import Family


class Fits(NamedTuple):
    """The fit to the values as given, and the `best` one to intervals around value + `shift`."""

    plain: Family
    best: Family
    shift: float
    log_likelihood: float


@np.errstate(all="ignore")
def fit_rounded(family: Family, x: Array, column: Column, margin: float = 0) -> Fits:
    """Fit the family to the sorted sample `x`, which `column` describes.

    Values count as rounded to the nearest step, unless down or up gains `margin` in log-likelihood.
    """
    step, low = column.step, family._support[0]
    try:
        plain = family.unfitted().fit(x)
    except ValueError:
        # A family may refuse 0, but a rounded 0 stands for anything up to half a step. A heap that
        # stands apart from the other values is really 0.
        width = column.resolution
        if x[0] != low or not width or (column.heaps[0] and column.values[1] > low + 1.5 * width):
            raise
        plain = family.unfitted().fit(np.maximum(x, low + width / 4))
    fits = [Fits(plain, *_refit(plain, column, 0))]
    # The direction shows only in a family with a fixed start, and near that or on coarse steps.
    if step and np.isfinite(low) and (x[0] < low + 1.5 * step or _coarse(column)):
        for shift in [step / 2, -step / 2] if x[0] - step / 2 > low else [step / 2]:
            with suppress(ValueError):  # The shift may pass the support's other end.
                fits.append(Fits(plain, *_refit(family.unfitted().fit(x + shift), column, shift)))
    return max(fits, key=lambda fit: fit.log_likelihood - margin * bool(fit.shift))


def _coarse(column: Column) -> bool:
    """Rounding's bias is of the order of the commonest value's share. Is that above 1/√N?"""
    return bool(column.step and column.counts.max() ** 2 > column.counts.sum())


def _refit(fit: Family, column: Column, shift: float) -> tuple[Family, float, float]:
    """Undo the bias that rounding gave the parameters, where it is not lost in their noise."""
    q, counts, N = column.values + shift, column.counts, column.counts.sum()
    # Unrounded values have no intervals, unless some are equal, or one is exactly 0.
    step = column.step or column.resolution * (counts.max() > 1 or column.values[0] == 0)

    def log_likelihood(model: Family) -> float:
        if not step:
            return float(model._logpdf(q) @ counts)
        upper, lower = model._cdf(np.append(q + step / 2, q - step / 2)).reshape(2, -1)
        logs = np.log((upper - lower) / step)
        tiny = upper - lower <= 1e-9 * upper  # The difference has lost half of its digits.
        if tiny.any():
            logs[tiny] = model._logpdf(q[tiny])
        return float(logs @ counts)

    def loss(change: Array) -> float:
        return np.fmin((start - log_likelihood(fit._nudged(change))) / N, 1)  # Never NaN.

    start = log_likelihood(fit)
    if not (_coarse(column) and np.isfinite(start)):
        return fit, shift, start
    # The search stops far below the noise. The bias is small, so its range and cost are bounded.
    m = fit._parameter_count()
    options = {"gtol": 0.01 / np.sqrt(N), "ftol": 1e-3 / N, "maxfun": 400}
    found = scipy.optimize.minimize(loss, np.zeros(m), bounds=[(-3, 3)] * m, options=options)
    best = fit._nudged(found.x)
    return best, shift, log_likelihood(best)
