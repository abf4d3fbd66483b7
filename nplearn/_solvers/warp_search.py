"""Choose a column's warp: the one that makes it most nearly normal, if that predicts better.

The grid of the search, and the margins that have no derivation beside them, are empirical.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Column, Sample
from .._sums import sorted_sum
from ..kernels import named_kernel
from ..warp import NO_WARP, Asinh, Warp
from .plug_in import normal_reference

# In nats a row. A lognormal sample gains about σ², so this is one with σ = 0.22 and skewness 0.7.
LEAST_GAIN = 0.05
UNIFORM = np.log(np.pi * np.e / 6) / 2  # A flat density's divergence from the normal one, 0.18.
CELLS, TRIAL_ROWS = 64, 2000  # These two only limit the work.


@dataclass(frozen=True, eq=False, kw_only=True)
class Warped(Sample):
    """The sample of z = T(x), which remembers how the `original` x was rounded."""

    original: Sample
    T: Warp

    @cached_property
    def spacings(self) -> Array:
        """A step's width now varies. Nine observations in ten have one no wider than this."""
        spacings = super().spacings.copy()
        for j, marginal in enumerate(self.original.marginals):
            typical = marginal.description.quantiles(np.arange(0.5, 50) / 50)
            slope = np.exp(np.quantile(self.T.of_column(j).log_slope(typical), 0.9))
            spacings[j] = max(spacings[j], slope * marginal.description.step)
        return spacings

    @cached_property
    def effective_size(self) -> float:
        return self.original.effective_size


def warped(x: Sample, T: Warp) -> Sample:
    if T == NO_WARP:
        return x
    bounds = tuple(T(np.array(x.bounds))) if x.dimensions == 1 else x.bounds
    return Warped(T(x.points), x.given_counts, bounds, weighted=x.weighted, original=x, T=T)


def best_warp(sample: Sample) -> Warp:
    sample.require_squares()
    column, n = sample.description, sample.effective_size
    if min(n, len(column.values)) < 5:  # The mean, sd, m and s would leave nothing to judge by.
        return NO_WARP
    warp, before, after = _most_normal(column, n)
    if before - after < LEAST_GAIN + np.log(n) / n:  # The BIC's price for two parameters.
        return NO_WARP
    # What the warp makes as good as normal needs no second test. Chance adds 1 / 2N for each cell.
    if after < LEAST_GAIN + min(CELLS / (2 * n), LEAST_GAIN):
        return warp
    # A sample that stays far from normal has clusters, which a warp can squeeze flat. So the
    # further it stays, the better the warp must predict.
    return warp if _gain_when_left_out(warp, sample) > (after**2 - UNIFORM**2) / 2 else NO_WARP


def _most_normal(column: Column, n: float) -> tuple[Asinh, float, float]:
    """Search m and s on a grid. Return the best warp, and the divergence before and after it.

    The sample stands in as cells between its quantiles, each filled evenly, so that neither ties
    nor a few outliers can attract the warp.
    """
    outermost = scipy.special.ndtri(max(1.5 / n, 1 / CELLS**1.5))
    levels = scipy.special.ndtr(np.linspace(outermost, -outermost, int(np.clip(n / 3, 4, CELLS))))
    edges, shares = (column.quantiles(levels) - column.centre) / column.scale, np.diff(levels)
    shares /= shares.sum()

    def divergence(z: Array) -> Array:
        """Return Kullback and Leibler's divergence of cells with these edges from a normal fit."""
        widths, middles = np.diff(z), (z[..., 1:] + z[..., :-1]) / 2
        variance = ((middles - (middles @ shares)[..., None]) ** 2 + widths**2 / 12) @ shares
        entropy = np.log((widths + np.finfo(float).tiny) / shares) @ shares
        return np.log(2 * np.pi * np.e * variance) / 2 - entropy

    beyond = 1 + np.geomspace(0.01, 4, 5)
    within = np.quantile(edges, np.linspace(0, 1, 17))
    m = np.concatenate([edges[0] * beyond, within, edges[-1] * beyond])
    # The linear part must hold 3 + √N / 2 observations, or a new value could fall in a gap there.
    distances = abs(m[:, None] - (edges[1:] + edges[:-1]) / 2)
    held = n * np.cumsum(shares[np.argsort(distances)], axis=1)
    too_few = (held[:, :-1] < 3 + np.sqrt(n) / 2).sum(axis=1)
    least = np.sort(distances)[np.arange(len(m)), too_few]
    least = np.maximum(least, max(column.step / column.scale, np.finfo(float).eps))
    s = np.geomspace(least, np.maximum(least, 4), 8, axis=1)
    scores = divergence(np.arcsinh((edges - m[:, None, None]) / s[..., None]))
    i, j = np.unravel_index(scores.argmin(), scores.shape)
    # A warp that is too strong does more harm than one that is too mild, so give up a little gain.
    milder = s[i, j] * 2 ** np.arange(0, 4, 0.25)
    scores = divergence(np.arcsinh((edges - m[i]) / milder[:, None]))
    best_s = milder[scores <= scores.min() + LEAST_GAIN / 3][-1]
    warp = Asinh(float(column.centre + column.scale * m[i]), float(column.scale * best_s))
    return warp, float(divergence(edges)), scores.min()


def _gain_when_left_out(warp: Warp, sample: Sample) -> float:
    """Return how far the warp raises the mean leave-one-out log density."""
    trial = sample.thinned(TRIAL_ROWS)
    x, counts = trial.distinct
    if len(x) < 5:
        return 0
    own = np.minimum(trial.size / trial.effective_size, counts)  # With its repeats.

    def left_out(T: Warp) -> tuple[Array, Array]:
        """Return log p̂₋ₜ(xᵗ) plus a constant, and where the other kernels all miss xᵗ."""
        z = warped(trial, T)
        b, gaps = _local_bandwidth(z), np.diff(z.points, prepend=-np.inf, append=np.inf)
        with np.errstate(divide="ignore", over="ignore"):
            totals = sorted_sum(z, named_kernel("gaussian", 1), b).log_total(z.points)
            others = np.exp(totals) - own
            missed = others < 1e-6 * own  # The difference is noise: only the nearest counts.
            nearest = -((np.minimum(gaps[:-1], gaps[1:]) / b).clip(max=1e100) ** 2) / 2
        logs = np.where(missed, nearest, np.log(np.where(missed, 1, others)))
        return logs - np.log(b) + T.log_slope(x), missed

    (with_warp, missed), (plain, also_missed) = left_out(warp), left_out(NO_WARP)
    # An outlier that neither foresees has no say.
    return counts @ np.where(missed & also_missed, 0, with_warp - plain) / trial.size


def _local_bandwidth(sample: Sample) -> float:
    """The normal reference rule, for a normal density as high as the sample's typical density."""
    h, height = normal_reference(sample.effective_size), 0.318  # At a standard normal's quartiles.
    levels = np.linspace(height * h, 1 - height * h, 25)
    low, high = (sample.description.quantiles(levels + side * height * h) for side in (-1, 1))
    return max(np.median(high - low) / 2, sample.spacings[0] / 2)
