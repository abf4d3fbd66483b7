"""Evaluate an average of kernels on a grid, for drawing: quickly, and within 1e-3 of its peak."""

from dataclasses import replace

import numpy as np

from ._drawing import DRAWN_ROWS, ROUNDS, Grid, on_mesh, refined_axis
from ._inputs import Array
from ._samples import Sample
from ._sums import lattice_sum, occupied_bins
from ._work import BLOCK
from .kernels import Gaussian
from .windows import Windows

LOG_DRAWN = 8  # A grid ends where the outermost kernel is e⁻⁸ of its peak, under a pixel.
# Nodes to a bandwidth. Half a node times the steepest slope must be under 1e-3 of the peak. That
# slope is e^(−1/2) for the Gaussian, and at most √2 for the other kernels.
SMOOTH_NODES, KINKED_NODES = 320, 800


def window_grid(windows: Windows, size: int) -> Grid:
    if windows.sample.dimensions == 1:
        binned = _binned(windows)
        return on_mesh(binned.pdf, _axis(binned, size))
    axes = [_axis(_binned(_margin(windows, j)), size) for j in (0, 1)]
    if not isinstance(windows.kernel, Gaussian):
        return on_mesh(windows.pdf, *axes)
    sums = lattice_sum(windows.sample, windows.L, windows.stretch, axes)
    return tuple(axes), sums / windows.sample.size


def smooth_points(windows: Windows) -> Array:
    """Return draws in which a narrowed kernel counts for as much less as it is narrower."""
    counts = windows.sample.counts * windows.stretches.clip(max=1)
    smooth = replace(windows, sample=replace(windows.sample, given_counts=counts))
    return smooth.draw(DRAWN_ROWS, np.random.default_rng(0))


def _axis(windows: Windows, size: int) -> Array:
    """Return points to draw one dimension on: even, unless that would miss a peak."""
    b = windows.L[0, 0]
    # The extra hundredth puts a box kernel's last step inside the picture.
    ends = windows.extent(LOG_DRAWN) + np.array([-b, b]) / 100
    if not windows.leak or windows.cdf(np.zeros(1)) < np.exp(-LOG_DRAWN):
        ends = ends.clip(*windows.sample.bounds)
    # Two points to a bandwidth show a smooth kernel, and eight show one with corners.
    needed = 8 if windows.kernel.radius < np.inf else 2
    coarseness = needed * np.ptp(ends) / (size * b * windows.stretches.min())
    if coarseness < 1:
        return np.linspace(ends[0], ends[1], size)
    landmarks = np.append(windows.sample.quantiles(size // 4 + 2), ends)
    # Each round quarters the worst intervals. A few more even out the finest ones.
    rounds = int(min(np.log2(coarseness) / 2 + 4, ROUNDS))
    return refined_axis(landmarks, windows.pdf, size, rounds)


def _margin(windows: Windows, j: int) -> Windows:
    """Return Gaussian kernels on column j alone, which show where its grid needs points."""
    sample, b = windows.sample, np.array([[np.hypot.reduce(windows.L[j])]])
    if windows.stretch is None:
        return Windows(sample.marginals[j], Gaussian(1), b)
    x, t, kinds = np.unique(sample.columns[j], return_index=True, return_inverse=True)
    return Windows(Sample(x, np.bincount(kinds, sample.counts)), Gaussian(1), b, windows.stretch[t])


def _binned(windows: Windows) -> Windows:
    """Move the values of a long column to a fine lattice, so that they need no sorting."""
    sample, kernel = windows.sample, windows.kernel
    if len(sample.points) < BLOCK or windows.stretch is not None or kernel.jumps:
        return windows
    step = windows.L[0, 0] / (SMOOTH_NODES if isinstance(kernel, Gaussian) else KINKED_NODES)
    nodes, counts = occupied_bins(sample, lambda x: np.rint(x * (1 / step)))
    return replace(windows, sample=Sample(nodes * step, counts, sample.bounds))
