"""Chapter 3: rules that choose a bandwidth. Each returns b. In more dimensions, H = b²S."""

from collections.abc import Callable

import numpy as np

from ._samples import Sample
from ._solvers import CrossValidation, normal_reference, plug_in_root, trust
from ._sums import PairsByCell

Rule = Callable[[Sample], float]


def scott(sample: Sample) -> float:
    """b = s N^(−1/(d + 4))."""
    d, N = sample.dimensions, sample.size
    return (sample.sd if d == 1 else 1) * N ** (-1 / (d + 4))


def silverman(sample: Sample) -> float:
    """b = 0.9 min(s, IQR/1.34) N^(−1/5); in more dimensions, the best b for a normal sample."""
    d, N = sample.dimensions, sample.size
    if d > 1:
        return normal_reference(N, d)
    return 0.9 * (min(sample.sd, sample.iqr / 1.34) or sample.sd) * N ** (-1 / 5)


def sheather_jones(sample: Sample) -> float:
    """Solve b = (R(K) / (N R(p″)))^(1/5), with R(p″) estimated from the sample at a wider pilot."""
    if sample.dimensions > 1:
        raise ValueError('The "sj" rule is for one dimension. Use "auto" or "cv".')
    s = min(sample.sd, sample.iqr / 1.349) or sample.sd
    pairs, least = PairsByCell(*sample.distinct, s), sample.spacings[0] / 2 / s
    return s * plug_in_root(pairs, sample.size, 1, least)


def cross_validated(sample: Sample) -> float:
    """The b with the least ∫p̂² − (2/N) Σₜ p̂₋ₜ(xᵗ), which estimates the squared error."""
    validation = CrossValidation(sample)
    return validation.unit * validation.best


def auto(sample: Sample, adaptive: bool = False) -> float:
    """This package's own rule in one dimension: Sheather and Jones's, checked by cross-validation.

    Their pilots assume a normal density as wide as the sample. Here that width is at most twice
    the one that cross-validation's bandwidth would suit, so that fine features are kept.
    """
    N, least = sample.effective_size, sample.spacings[0] / 2
    if N < 3:  # There are no quartiles to speak of.
        return max(sample.sd * normal_reference(N), least)
    cv = CrossValidation(sample)
    # Half or twice this factor raises the Marron-Wand error by 8% or 2%.
    pilot_scale = min(1, 2 * cv.best / normal_reference(N))
    # No normal density presses on a bound, so the pilots do not apply there.
    b = cv.best if len(cv.mirrors) else plug_in_root(cv.pairs, N, pilot_scale, cv.least)
    if adaptive:  # Such kernels have less bias, so they can be wider, but not than fine features.
        b = np.sqrt(2 * b * cv.best)  # Half or twice the 2 raises that error by 11% or 38%.
    # A few observations cannot show a shape, and their quartiles can be close by chance.
    # The 5 is for outliers: half or twice it changes 2 of 72 skewed samples.
    plain = min(sample.sd, 5 * cv.unit) * N ** (-1 / 5)
    return max(plain * (cv.unit * b / plain) ** trust(N), least)


RULES: dict[str, Rule] = {
    "auto": auto,
    "scott": scott,
    "silverman": silverman,
    "sj": sheather_jones,
    "cv": cross_validated,
}
