"""Choose a column's warp: the one that makes it most nearly normal, if that predicts better."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from .._inputs import Array
from .._samples import UNBOUNDED, Column, Sample
from .._sums import sorted_sum
from ..kernels import named_kernel
from ..warp import NO_WARP, Asinh, Warp
from .plug_in import normal_reference

# In nats a row. A lognormal sample gains about σ², so this is one with σ = 0.22 and skewness 0.7.
# Twice this loses 0.009 on skewed samples, and half is level.
LEAST_GAIN = 0.05
UNIFORM = np.log(np.pi * np.e / 6) / 2  # A flat density's divergence from the normal one, 0.18.
# The sizes of the search. Half or twice any of them moves the Marron-Wand error by under 1%.
CELLS, ROWS_PER_CELL, CENTRES, WIDTHS = 64, 3, 17, 8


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
            # Every second percentile. Eight in ten, or 19 in 20, predict the sweep as well.
            typical = marginal.description.quantiles(np.arange(0.5, 50) / 50)
            slope = np.exp(np.quantile(self.T.of_column(j).log_slope(typical), 0.9))
            spacings[j] = max(spacings[j], slope * marginal.description.step)
        return spacings

    @cached_property
    def effective_size(self) -> float:
        return self.original.effective_size


def warped(x: Sample, T: Warp) -> Sample:
    """Return the sample, and its bounds, on the scale z = T(x)."""
    if T == NO_WARP:
        return x
    bounds = UNBOUNDED if x.bounds == UNBOUNDED else tuple(T(np.array(x.bounds)))
    return Warped(T(x.points), x.given_counts, bounds, x.precision, x.weighted, original=x, T=T)


def best_warp(sample: Sample) -> Warp:
    sample.require_squares()
    column, n = sample.description, sample.effective_size
    if min(n, len(column.values)) < 5:  # The mean, sd, m and s would leave nothing to judge by.
        return NO_WARP
    warp, before, after = _most_normal(column, n)
    if before - after < LEAST_GAIN + np.log(n) / n:  # The BIC's price for two parameters.
        return NO_WARP
    # What the warp makes as good as normal needs no second test. Testing all changes no result.
    if after < 2 * LEAST_GAIN:
        return warp
    # A sample that stays far from normal has clusters, which a warp can squeeze flat. So the
    # further it stays, the better the warp must predict. Twice this margin loses 0.003 on the
    # sweep, and half loses 0.004 on skewed and clustered samples.
    return warp if _gain_when_left_out(warp, sample) > (after**2 - UNIFORM**2) / 2 else NO_WARP


def _most_normal(column: Column, n: float) -> tuple[Asinh, float, float]:
    """Search m and s on a grid. Return the best warp, and the divergence before and after it.

    The sample stands in as cells between its quantiles, each filled evenly, so that neither ties
    nor a few outliers can attract the warp.
    """
    # Leaving out twice as much of each tail loses 0.012 on skewed samples, and half is level.
    outermost = scipy.special.ndtri(max(1.5 / n, 1 / 512))
    count = int(np.clip(n / ROWS_PER_CELL, 4, CELLS))  # Three cells are the fewest with a shape.
    levels = scipy.special.ndtr(np.linspace(outermost, -outermost, count))
    edges, shares = (column.quantiles(levels) - column.centre) / column.scale, np.diff(levels)
    shares /= shares.sum()

    def divergence(z: Array) -> Array:
        """Return Kullback and Leibler's divergence of cells with these edges from a normal fit."""
        widths, middles = np.diff(z), (z[..., 1:] + z[..., :-1]) / 2
        variance = ((middles - (middles @ shares)[..., None]) ** 2 + widths**2 / 12) @ shares
        entropy = np.log((widths + np.finfo(float).tiny) / shares) @ shares
        return np.log(2 * np.pi * np.e * variance) / 2 - entropy

    m = np.quantile(edges, np.linspace(0, 1, CENTRES))
    # The linear part must hold 2√N observations, or a new value could fall in a gap there. Half
    # as many raise the Marron-Wand error by 1.5%, and twice as many lose 0.04 on skewed samples.
    distances = abs(m[:, None] - (edges[1:] + edges[:-1]) / 2)
    held = n * np.cumsum(shares[np.argsort(distances)], axis=1)
    too_few = (held[:, :-1] < 2 * np.sqrt(n)).sum(axis=1)
    least = np.sort(distances)[np.arange(len(m)), too_few]
    least = np.maximum(least, max(column.step / column.scale, np.finfo(float).eps))
    # With s = 4 standard deviations, the warp is all but straight.
    s = np.geomspace(least, np.maximum(least, 4), WIDTHS, axis=1)
    scores = divergence(np.arcsinh((edges - m[:, None, None]) / s[..., None]))
    i, j = np.unravel_index(scores.argmin(), scores.shape)
    # A warp that is too strong does more harm than one that is too mild, so give up a little gain.
    # That lowers the Marron-Wand error by 1%. A coarser or a finer ladder moves it by half that.
    milder = s[i, j] * 2 ** np.arange(0, 4, 0.25)
    scores = divergence(np.arcsinh((edges - m[i]) / milder[:, None]))
    best_s = milder[scores <= scores.min() + LEAST_GAIN / 3][-1]
    warp = Asinh(float(column.centre + column.scale * m[i]), float(column.scale * best_s))
    return warp, float(divergence(edges)), scores.min()


def _gain_when_left_out(warp: Warp, sample: Sample) -> float:
    """Return how far the warp raises the mean leave-one-out log density."""
    x, counts, n = sample.description.values, sample.description.rest, sample.effective_size
    trial = Sample(x, counts, sample.bounds)
    own = np.minimum(trial.size / n, counts)  # With its repeats.

    def left_out(T: Warp) -> tuple[Array, Array]:
        """Return log p̂₋ₜ(xᵗ) plus a constant, and where the other kernels all miss xᵗ."""
        z = warped(trial, T)
        b = max(_local_bandwidth(z.description, n), z.spacings[0] / 2)
        gaps = np.diff(z.points, prepend=-np.inf, append=np.inf)
        with np.errstate(divide="ignore", over="ignore"):
            totals = sorted_sum(z, named_kernel("gaussian", 1), b).log_total(z.points)
            others = np.exp(totals) - own
            # The sum has 8 good digits, so such a difference has under 2: only the nearest counts.
            missed = others < 1e-6 * own
            nearest = -((np.minimum(gaps[:-1], gaps[1:]) / b).clip(max=1e100) ** 2) / 2
        logs = np.where(missed, nearest, np.log(np.where(missed, 1, others)))
        return logs - np.log(b) + T.log_slope(x), missed

    (with_warp, missed), (plain, also_missed) = left_out(warp), left_out(NO_WARP)
    # An outlier that neither foresees has no say.
    return counts @ np.where(missed & also_missed, 0, with_warp - plain) / trial.size


def _local_bandwidth(column: Column, n: float) -> float:
    """The normal reference rule, for a normal density as high as the sample's typical density."""
    share = 0.318 * normal_reference(n)  # 0.318 is a standard normal density at its quartiles.
    levels = np.linspace(share, 1 - share, 25)  # Twice as many change nothing.
    return np.median(column.quantiles(levels + share) - column.quantiles(levels - share)) / 2
