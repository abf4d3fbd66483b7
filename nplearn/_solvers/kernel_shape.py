"""The default bandwidth matrix: a kernel with the shape of the clusters, not of the sample."""

import numpy as np
import scipy

from .._inputs import Array
from .._samples import FLOAT_ERROR, Sample, kish_size, whitened
from .._sums import PairsByDistance
from .independent_rows import ROWS_PER_COLUMN, independent_rows
from .plug_in import normal_reference, plug_in_root, trust

# The window's variance, over the clusters'. Half loses 0.009 on made shapes, twice 0.012 on tables.
WINDOW = 0.5
PAIRED_ROWS = 1000  # At N = 100,000, four times as many gain only 0.001 on made shapes.
LEFT_OUT_ROWS = 150  # Half loses 0.009 on made shapes, and twice gains nothing beyond noise.
MOST_ROUNDS = 20  # Half or twice this changes no result.
FAR = 5  # Robust sds, where no normal row lies. Half loses 0.012 on tables, and twice is level.


def automatic_factor(sample: Sample, adaptive: bool) -> Array:
    """Return L, for H = h² W and W the covariance within clusters."""
    d = sample.dimensions
    _ = _without_outliers(sample).cholesky  # This refuses columns that follow from each other.
    rows, n = independent_rows(sample)
    if n < d + 1:  # Uneven weights can leave too few rows to find a shape.
        return sample.cholesky * normal_reference(n, d)
    whole = _without_outliers(rows).cholesky
    x = rows.points[:PAIRED_ROWS] - np.median(rows.points, axis=0)
    weights = rows.counts[:PAIRED_ROWS]
    paired = kish_size(weights)

    first = whole * _suited_scale(whitened(x, whole), weights, widest=1)
    L = _within_clusters(x, weights, first)
    z, widest = whitened(x, L), np.exp(np.log(whole.diagonal() / L.diagonal()).mean())
    scale = 1 if L is first else _suited_scale(z, weights, widest)
    if d == 2:  # This gains 0.02 on tables. In 3 and 4 dimensions, it would lose 0.015.
        h = normal_reference(paired, d)
        # On tables, half this pilot loses 0.05 and twice 0.01. Half or twice this floor is level.
        pilot, least = min(widest, 2 * scale), scale * h / 2
        scale = plug_in_root(PairsByDistance(z, weights), paired, pilot, least) / h

    # No density is much smoother than the normal one (Terrell, 1990), and few rows show no shape.
    axes, ratios, _ = np.linalg.svd(np.linalg.solve(whole, L * scale))
    # Terrell's bound is 1.08 times the normal reference in one dimension or two.
    ratios = np.minimum(ratios, 1.1) ** trust(n / d)
    L = whole @ axes * ratios * normal_reference(n, d) * (np.sqrt(2) if adaptive else 1)
    # Across each column, the kernel must be wide enough to bridge the rounded values.
    across = 1 / (np.linalg.inv(L) ** 2).sum(axis=0)
    return _lower(np.hstack([L, np.diag(np.sqrt(((sample.spacings / 2) ** 2 - across).clip(0)))]))


def _without_outliers(sample: Sample) -> Sample:
    """Let rows fade smoothly beyond `FAR`, so fast that the farthest add nothing to S."""
    sample.require_spread("Pass a number as the bandwidth.")
    columns = [marginal.description for marginal in sample.marginals]
    z = (sample.points - [c.centre for c in columns]) / [c.scale for c in columns]
    counts = sample.counts * (FAR / abs(z).max(axis=1).clip(FAR)) ** 4  # S grows only as z².
    return Sample(sample.points, counts * (sample.size / counts.sum()))


def _suited_scale(z: Array, weights: Array, widest: float) -> float:
    """Return the sd of the normal density that the best leave-one-out bandwidth would suit."""
    d, n = z.shape[1], kish_size(weights)
    squares = scipy.spatial.distance.cdist(z[:LEFT_OUT_ROWS], z, "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    nearest = squares.min(axis=1)
    # Else the far rows decide alone. On tables, keeping all loses 0.017, and 94% loses 0.012.
    (kept,) = np.nonzero(nearest <= np.quantile(nearest, 0.97))
    # Single precision is enough here, and its exp is several times quicker. The limits here and
    # in `loss` keep every product between 1e-38 and 1e38, which is its range.
    squares -= nearest[:, None]
    excess = squares.clip(max=1e20, out=squares).astype(np.float32)[kept]
    shares = (weights / weights.max()).clip(1e-10).astype(np.float32)

    def loss(log_scale: float) -> float:
        h = np.exp(log_scale) * normal_reference(n, d)
        sums = np.exp(np.maximum(excess * np.float32(-0.5 / h**2), -60)) @ shares
        losses = d * np.log(h) + nearest[kept] / (2 * h**2) - np.log(sums)
        return np.average(losses, weights=weights[kept])

    # If the loss still falls at the widest, stop. Half or twice this step is level.
    if loss(np.log(widest)) < loss(np.log(widest) - 0.1):
        return widest
    # Below 1e-4, the rounds of reshaping take over. A tolerance of 0.05 gains nothing.
    bounds = np.log([1e-4 * min(widest, 1), widest])
    return np.exp(scipy.optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 0.2}).x)


def _within_clusters(x: Array, weights: Array, L: Array) -> Array:
    """Reshape L until pairs of rows that are close in its units lie equally in all directions.

    In a normal cluster of variance v, the differences of pairs have variance 2v. Weighted by a
    normal window of variance 1, they have μ = 2v / (2v + 1), which gives v.
    """
    d = len(L)
    for _ in range(MOST_ROUNDS):
        z = whitened(x, L * np.sqrt(WINDOW))
        squares = scipy.spatial.distance.cdist(z[:LEFT_OUT_ROWS], z, "sqeuclidean")
        np.fill_diagonal(squares, np.inf)
        # exp is ten times slower where it underflows.
        pairs = np.exp(np.maximum((squares.min() - squares) / 2, -600, out=squares), out=squares)
        pairs *= weights
        pairs *= weights[: len(pairs), None] / (weights[: len(pairs)] @ pairs).sum()
        if (effective := 1 / np.einsum("ij,ij", pairs, pairs)) < ROWS_PER_COLUMN * d:
            break
        own, near, first = pairs.sum(axis=1), pairs @ z, z[: len(pairs)]
        moments = (first.T * own) @ first + (z.T * pairs.sum(axis=0)) @ z
        mu, axes = np.linalg.eigh(moments - first.T @ near - near.T @ first)
        noise = np.sqrt(2 / effective)  # The standard error of each μ. A pair may count twice.
        # By chance alone, the eigenvalues spread over √(2d) standard errors each way (Wigner).
        clear = abs(mu - np.median(mu)) > np.sqrt(2 * d) * noise
        if not clear.any():
            break
        v = mu / (2 * (1 - mu.clip(max=1 - FLOAT_ERROR)))
        # A round's limits. Half the range loses 0.011 on made shapes, and twice is level.
        L = _lower(L @ axes * np.sqrt((WINDOW * v).clip(1e-4, 4)))
    return L


def _lower(factor: Array) -> Array:
    """Return the Cholesky factor of factor @ factorᵀ, without the loss of forming that product."""
    L = np.linalg.qr(factor.T).R.T
    return L * np.sign(L.diagonal())
