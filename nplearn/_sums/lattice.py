"""Gaussian sums on a grid in the plane, for drawing: bin the sample on a lattice, then convolve.

The lattice is fine enough to keep even one kernel alone, the worst case, within 1e-3 of its peak.
"""

import numpy as np
import scipy

from .._inputs import Array
from .._samples import Sample
from .._work import BLOCK, map_jobs, product, slices
from ..kernels import named_kernel
from .gaussian import GaussianSum

MOST_NODES = 2**22  # 32 MB, and as much again for the Fourier transform.
DEPTH = 12  # A kernel is cut off at e⁻¹² of its peak, far under 1e-3.


def lattice_sum(sample: Sample, L: Array, axes: tuple[Array, ...]) -> Array:
    """Return Σ cᵗ K_H(q − xᵗ) on the grid.

    Each observation is shared among 3 × 3 nodes, with three nodes to a bandwidth.
    The shares keep an observation's position, and add the same variance wherever it lies: a quarter
    of a cell squared. The kernel is narrowed by that variance, which leaves a third-order error.
    """
    cell = 1 / (3 * np.hypot.reduce(np.linalg.inv(L), axis=0))
    first = np.array([axis[0] for axis in axes])
    # A bandwidth more keeps the ends from wrapping round, and 4 nodes hold the outermost shares.
    nodes = ([axis[-1] for axis in axes] - first + np.hypot.reduce(L, axis=1)) / cell + 4
    if nodes.prod() > MOST_NODES:
        return _row_by_row(sample, L, axes)
    shape = [scipy.fft.next_fast_len(int(count), real=True) for count in nodes]

    # Convolving multiplies Fourier transforms, and the Gaussian's is nothing at high frequencies.
    spectrum = scipy.fft.rfft2(_shared_out(sample, first - cell / 2, cell, shape))
    # A quarter of the way up, it is exp(−(3π/2)² / 2), or 2e-5.
    m, n = np.arange(-(shape[0] // 4), shape[0] // 4 + 1), np.arange(shape[1] // 4 + 1)
    spectrum, u, v = spectrum[m, : len(n)], 2 * np.pi * m / shape[0], 2 * np.pi * n / shape[1]
    H = (L @ L.T) / np.outer(cell, cell) - np.eye(2) / 4
    exponent = H[0, 0] * u[:, None] ** 2 + 2 * H[0, 1] * np.outer(u, v) + H[1, 1] * v**2
    exponent = np.minimum(exponent, 200)  # e⁻¹⁰⁰ is nothing, and near underflow products are slow.
    spectrum *= np.exp(-exponent / 2) * np.where(v > 0, 2, 1)
    left, right = (
        np.exp(1j * np.outer((axis - axis[0]) / width + 1, frequencies))
        for axis, width, frequencies in zip(axes, cell, (u, v), strict=True)
    )
    sums = product(product(left, spectrum).view(float), right.conj().view(float).T)
    return np.maximum(sums, 0) / (4 * np.prod(shape * cell))


def _shared_out(sample: Sample, origin: Array, cell: Array, shape: list[int]) -> Array:
    """Give three nodes an axis (1 − t)², the rest of 2, and t², for a point t into its cell."""
    lattice = np.zeros(shape[0] * shape[1])
    for rows in slices(len(sample.points), BLOCK // 4):  # Half or twice this is within 5%.
        position = (sample.columns[:, rows] - origin[:, None]) * (1 / cell[:, None])
        node = np.floor(position)
        t, corner = position - node, (node[0] * shape[1] + node[1]).astype(np.intp)
        below, above = (1 - t) ** 2, t**2
        down, across = zip(below, 2 - below - above, above, strict=True)
        for i in range(3):
            share = down[i] * sample.counts[rows]
            for j in range(3):
                np.add.at(lattice[i * shape[1] + j :], corner, share * across[j])
    return lattice.reshape(shape)


def _row_by_row(sample: Sample, L: Array, axes: tuple[Array, ...]) -> Array:
    """For a sample too scattered to bin. Along a row of the grid, a kernel is a 1-D Gaussian."""
    order, kernel = np.argsort(sample.columns[0]), named_kernel("gaussian", 1)
    (x, y), counts = sample.columns[:, order], sample.counts[order]
    reach = kernel.reach(DEPTH) * L[0, 0]

    def row(at: float) -> Array:
        near = slice(*np.searchsorted(x, [at - reach, at + reach]))
        if near.start == near.stop:
            return np.zeros(len(axes[1]))
        u = (at - x[near]) / L[0, 0]
        cuts = Sample(y[near] + L[1, 0] * u, counts[near] * np.exp(-(u**2) / 2))
        return np.exp(GaussianSum(cuts, kernel, L[1, 1]).log_total(axes[1]))

    return np.array(list(map_jobs(row, list(axes[0])))) / (2 * np.pi * L[0, 0] * L[1, 1])
