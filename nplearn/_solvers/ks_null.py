"""The KS statistic's distribution when the model is right, by the parametric bootstrap.

Small unrounded samples are drawn and refitted in full. Others are drawn as counts in cells, where a
refit is a least-squares projection (one step of Fisher scoring) whose cost does not grow with N.
"""

from collections.abc import Callable

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Column
from .._work import progress
from ..families import Family
from .rounded_fit import Fits

SIMULATIONS = 1999  # A p-value of 0.05 then has a standard error of 0.005.
LARGEST_REFIT = 150  # Above this, the tests find the projection as well calibrated as a full refit.
CELLS = 200  # Only bounds the work. OVERSHOOT allows for what lies between their edges.
# A Gaussian random walk's maximum is this many steps below Brownian motion's: −ζ(½)/√(2π).
OVERSHOOT = 0.5826


def classical_pvalue(D: float, N: int) -> float:
    """Return the p-value for a cdf that was not fitted."""
    if N <= 10_000:
        return float(scipy.stats.kstwo.sf(D, N))
    # The exact law is slow here, and its limit, shifted for finite N, is within 1e-5 of it.
    z = np.sqrt(N) * D
    return float(scipy.special.kolmogorov(z + 1 / (6 * np.sqrt(N)) + (z - 1) / (4 * N)))


@np.errstate(all="ignore")
def simulated_pvalue(
    statistic: Callable[[Array], Array],
    D: float,
    column: Column,
    fits: Fits,
    rng: np.random.Generator,
) -> float:
    """Return the share of simulated samples that fit no better than the column, whose gap is D."""
    N, fit = int(column.counts.sum()), fits.plain
    edges = fits.best._ppf(np.arange(1, CELLS) / CELLS)
    # D's standard deviation is about 0.15/√N, and a jump under a fifth of that changes little.
    coarse = column.step * np.median(fit._pdf(edges)) > 0.03 / np.sqrt(N)
    rounded = coarse or np.sum(column.rest[column.heaps == 0] - 1) > N / 10
    # A heap at an end, beside one or two values, could pass for the rounding of any curve's tail.
    heaped = column.heaps[[0, -1]].any() and not column.shows_rounding and np.isinf(fit._support[0])
    if rounded and not heaped:
        fit, edges = fits.best, _between_values(edges - fits.shift, column)
        observed, edges = _shares(column, edges), edges + fits.shift
        simulated = rng.multinomial(N, _chances(fit, edges), SIMULATIONS) / N
        distances = _cell_distances(fit, edges, observed, np.vstack([observed, simulated]))
        D, null = distances[0], distances[1:]
    elif N > LARGEST_REFIT:
        simulated = rng.normal(1, np.sqrt(CELLS / N), (SIMULATIONS, CELLS)) * _chances(fit, edges)
        simulated /= simulated.sum(axis=1, keepdims=True)
        null = _cell_distances(fit, edges, _shares(column, edges), simulated)
        null += OVERSHOOT / np.sqrt(CELLS * N) - 1 / (6 * N)  # As in the classical p-value.
    else:
        samples = np.sort(fit.sample(SIMULATIONS * N, rng).reshape(SIMULATIONS, N))
        blocks = progress(np.array_split(samples, 16), 16, "Simulating")
        null = np.concatenate([statistic(fit._refitted_cdf(block)) for block in blocks])
    return float(1 + np.sum(null >= D - 1e-12)) / (1 + SIMULATIONS)


def _between_values(edges: Array, column: Column) -> Array:
    """Move each edge to the nearest place where rounding has changed no count."""
    values, step = column.values, column.step
    gaps = np.diff(values)
    # Rounding may be uneven, as to three significant figures. It shows in a run of tied values.
    tied = (column.counts > 1) & (column.heaps == 0)
    beside = np.pad(gaps, 1)
    in_run = tied[:-1] & tied[1:] & (gaps < 1.5 * np.maximum(beside[:-2], beside[2:]))
    i = (np.searchsorted(values, edges) - 1).clip(0, len(gaps) - 1)
    inside = in_run[i] & (values[0] < edges) & (edges < values[-1])
    if step:
        edges = values[i] + (np.floor((edges - values[i]) / step) + 0.5) * step
    return np.unique(np.where(inside, values[i] + gaps[i] / 2, edges))


def _shares(column: Column, edges: Array) -> Array:
    """Return the share of the column in each cell."""
    below = np.append(0, np.cumsum(column.counts))
    return np.diff(below[np.searchsorted(column.values, edges)] / below[-1], prepend=0, append=1)


def _chances(fit: Family, edges: Array) -> Array:
    """Return the fit's probability of each cell, kept above 0."""
    chances = np.fmax(np.diff(fit._cdf(edges), prepend=0, append=1), 1e-12)
    return chances / chances.sum()


def _cell_distances(fit: Family, edges: Array, observed: Array, shares: Array) -> Array:
    """Return D over the cell edges, after refitting, for each row of cell shares."""
    chances, slopes = _chances(fit, edges), np.empty((fit._parameter_count(), len(edges) + 1))
    for j, nudge in enumerate(1e-5 * np.eye(len(slopes))):
        up, down = (_chances(fit._nudged(way), edges) - chances for way in (nudge, -nudge))
        # Looking uphill finds no slope for a parameter that the data press against its limit.
        slopes[j] = up if (up - down) @ (observed / chances) > 0 else -down
    excess, sd = shares - chances, np.sqrt(chances)
    change = excess @ (np.linalg.pinv(slopes / sd, rtol=1e-5) / sd[:, None])
    return abs(np.cumsum(excess - change @ slopes, axis=1)).max(axis=1)
