"""Sheather and Jones's (1991) equation for the bandwidth."""

from functools import cache

import numpy as np
import scipy

from .._sums import PairsByCell


def normal_reference(n: float, d: int = 1) -> float:
    """Return the best bandwidth for a standard normal density: 1.06 N^(−1/5) if d = 1."""
    return (4 / ((d + 2) * n)) ** (1 / (d + 4))


def plug_in_root(pairs: PairsByCell, n: float, scale: float, least: float) -> float:
    """Solve b = (1 / (2√π N R))^(1/5), estimating R = ∫(p″)² at a pilot that is tied to b."""
    # 1.24, 1.23 and 1.357 are Sheather and Jones's, rounded as in R.
    ratio = pairs.total(1.24 * scale * n ** (-1 / 7), order=4)
    ratio /= -pairs.total(1.23 * scale * n ** (-1 / 9), order=6)

    @cache
    def excess(b: float) -> float:
        pilot = 1.357 * ratio ** (1 / 7) * b ** (5 / 7)
        roughness = pairs.total(pilot, order=4) / pairs.size**2 * n / (n - 1)
        return b - (2 * np.sqrt(np.pi) * n * roughness) ** (-1 / 5)

    # Ties add false roots near zero, so come down from above and stop at the first.
    high = 1.144 * scale * n ** (-1 / 5)  # Terrell's (1990) upper bound.
    while excess(high) < 0:
        high *= 1.5
    while high > least:
        if excess(high / 1.5) < 0:  # The root gets 11 digits, to spare for the 8 of the sums.
            return max(scipy.optimize.brentq(excess, high / 1.5, high, xtol=1e-11 * high), least)
        high /= 1.5
    return least
