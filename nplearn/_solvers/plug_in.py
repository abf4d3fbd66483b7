"""Sheather and Jones's (1991) equation for the bandwidth, in one dimension or two."""

from functools import cache

import numpy as np
import scipy

from .._sums import PairsByCell, PairsByDistance


def normal_reference(n: float, d: int = 1) -> float:
    """Return the best bandwidth for a standard normal density: 1.06 N^(−1/5) if d = 1."""
    return (4 / ((d + 2) * n)) ** (1 / (d + 4))


def trust(n: float) -> float:
    """Return how far to move from the normal reference to what N observations suggest, in logs.

    It is half way at N = 20. At 10, the error on small normal samples rises by 12%. At 40 it falls
    by 5%, but small skewed samples lose up to 0.4 in held-out log density.
    """
    return n**2 / (n**2 + 20**2)


def plug_in_root(
    pairs: PairsByCell | PairsByDistance, n: float, scale: float, least: float
) -> float:
    """Solve b = (d / ((4π)^(d/2) N R))^(1/(d+4)), estimating R = ∫(∇²p)² at a pilot tied to b."""
    d = pairs.d
    # For d = 1 these are Sheather and Jones's 1.24, 1.23 and 1.357, rounded as in R.
    first, second = (round(2**0.5 * (2 / k) ** (1 / (k + 2)), 2) for k in (d + 4, d + 6))
    link = round((2 * (d + 2) * 2 ** (d / 2)) ** (1 / (d + 6)), 3)
    ratio = pairs.total(first * scale * n ** (-1 / (d + 6)), order=4)
    ratio /= -pairs.total(second * scale * n ** (-1 / (d + 8)), order=6)

    @cache
    def excess(b: float) -> float:
        pilot = link * ratio ** (1 / (d + 6)) * b ** ((d + 4) / (d + 6))
        roughness = pairs.total(pilot, order=4) / pairs.size**2 * n / (n - 1)
        return b - (d / ((4 * np.pi) ** (d / 2) * n * roughness)) ** (1 / (d + 4))

    # Ties add false roots near zero, so come down from above and stop at the first.
    high = 1.144 * scale * n ** (-1 / (d + 4))  # Terrell's (1990) upper bound, if d = 1.
    while excess(high) < 0:  # Steps of 1.25 or 2.25 find the same roots.
        high *= 1.5
    while high > least:
        if excess(high / 1.5) < 0:  # The root gets 11 digits, to spare for the 8 of the sums.
            return max(scipy.optimize.brentq(excess, high / 1.5, high, xtol=1e-11 * high), least)
        high /= 1.5
    return least
