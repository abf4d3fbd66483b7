"""The bootstrap: redraw the sample with replacement, and see how much the estimate moves."""

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Sample, run_starts, whitened
from .._sums import KernelEstimate, mirrored
from .._work import progress, slices

RESAMPLES = 1000  # A 2.5% quantile's level then has a standard error of 0.5%.
CELLS_PER_BANDWIDTH = 8  # Grouping then hides 1 / (12 × 8²) of a kernel's variance.
# These three only bound the work.
MOST_UNGROUPED = 500  # A larger sample is redrawn in groups, one for each cell that it occupies.
MOST_DRAWN = 1024  # The other groups' many small terms add up to a normal variable.
TERMS_AT_ONCE = 2**22


def bootstrap_ratios(estimate: KernelEstimate, q: Array, levels: list[float], seed: int) -> Array:
    """Return quantiles of (redrawn estimate / estimate): a row a level, and a column a point."""
    centres, rows, sizes, weights = _groups(estimate._z, estimate._L)
    heaps = estimate._heaps
    sizes = np.append(sizes, heaps.shares * estimate._size)
    weights = np.append(weights, np.ones(len(heaps)))

    def quantiles(q: Array) -> Array:
        terms = _kernels_at(estimate, q, centres, rows)
        if heaps:
            inside = (q[:, None] >= heaps.low) & (q[:, None] <= heaps.high)
            terms = np.hstack([terms, inside / (heaps.high - heaps.low)])
        # The last row is the total weight, by which each estimate is divided.
        terms = np.vstack([terms, np.ones(len(sizes))]) * weights
        totals = terms @ sizes
        terms /= np.where(totals > 0, totals, 1)[:, None]
        redrawn = _redrawn_sums(terms, sizes, np.random.default_rng(seed))
        return np.quantile(np.sort(redrawn[:-1] / redrawn[-1]), levels, axis=1) + (totals[:-1] == 0)

    order, ratios = np.argsort(q.reshape(len(q), -1)[:, 0]), np.empty((len(levels), len(q)))
    blocks = slices(len(q), min(TERMS_AT_ONCE // len(sizes), 1024) + 1)
    for block in progress(blocks, len(blocks), "nplearn"):
        ratios[:, order[block]] = quantiles(q[order[block]])
    return ratios


def _redrawn_sums(terms: Array, sizes: Array, rng: np.random.Generator) -> Array:
    """Return terms @ counts for each resample's counts, drawn in full for the largest terms."""
    drawn = np.sort(np.argsort(-terms.max(axis=0), kind="stable")[:MOST_DRAWN])
    others, rest = np.delete(terms, drawn, axis=1), np.delete(sizes, drawn)
    chances = np.append(sizes[drawn], rest.sum()) / sizes.sum()
    counts = rng.multinomial(round(sizes.sum()), chances, RESAMPLES).T
    sums = terms[:, drawn] @ counts[:-1]
    if len(rest):
        means = others @ rest / rest.sum()
        others = (others - means[:, None]) * np.sqrt(rest)
        variances, axes = np.linalg.eigh(others @ others.T)
        noise = axes * np.sqrt(variances.clip(0)) @ rng.standard_normal(sums.shape)
        sums += np.maximum(np.outer(means, counts[-1]) + noise, 0)
    return sums


def _kernels_at(estimate: KernelEstimate, q: Array, centres: Array, rows: Array) -> Array:
    """Return the density of these rows' kernels, moved to `centres`, with a row for each q."""
    kernel, L, z = estimate._kernel, estimate._L, estimate._warp(q)
    stretch = np.ones(len(rows)) if estimate._stretch is None else estimate._stretch[rows]
    images, source = mirrored(Sample(centres, bounds=estimate._z.bounds), kernel, L, stretch)
    source = np.arange(len(rows))[source]
    u, v = (whitened(np.atleast_2d(x.T).T, L) for x in (np.nan_to_num(z), images.points))
    logs = kernel.log_shape(scipy.spatial.distance.cdist(u, v) / stretch[source])
    terms = np.exp(logs + (kernel.log_peak - kernel.d * np.log(stretch[source])))
    if estimate._heaps:  # Only beside a heap does the kernels' common factor matter.
        terms *= np.exp(estimate._warp.log_slope(q))[:, None] / L[0, 0]
    if len(source) == len(rows):
        return terms
    order = np.argsort(source, kind="stable")  # Each kernel is then added to its mirror images.
    return np.add.reduceat(terms[:, order], run_starts(source[order]), axis=1)


def _groups(sample: Sample, L: Array) -> tuple[Array, Array, Array, Array]:
    """Return each group's mean, one of its rows, its number of observations, and their weight."""
    cells = sample.points
    if sample.size > MOST_UNGROUPED:
        cells = np.floor(CELLS_PER_BANDWIDTH * np.linalg.solve(L, sample.columns)).T
    order = np.lexsort(np.atleast_2d(cells.T))
    starts, counts = run_starts(cells[order]), sample.counts[order]
    totals = np.add.reduceat(counts, starts)
    centres = (np.add.reduceat(sample.points[order].T * counts, starts, axis=-1) / totals).T
    # A weighted row is still one observation, so a group of them counts at its effective size.
    weights = np.ones(len(totals))
    if sample.weighted:
        weights = np.maximum(np.add.reduceat(counts**2, starts) / totals, totals / len(counts))
    return centres, order[starts], totals / weights, weights
