"""The two questions behind naive Bayes' default: is a sample normal, and how many bins are best."""

import numpy as np
import scipy

from .._inputs import Array, differ
from .._samples import Column
from .cuts import nearest

# The sample sizes for the test. SciPy's normality tests start at 8, and Royston's formula ends at
# 5,000. A larger class is judged by that many of its rows.
FEWEST, MOST = 8, 5000


def normal_p_value(sample: Array) -> float:
    """The Shapiro-Francia test of a sorted sample: how straight is its normal Q-Q plot?

    The p-value is that of Royston (1993), Statistics in Medicine 12, 181-184. It is 0 if the sample
    is too small to tell.
    """
    sample = sample[:: len(sample) // (MOST + 1) + 1]
    N = len(sample)
    if N < FEWEST or not differ(sample[0], sample[-1]):
        return 0.0
    z = scipy.special.ndtri((np.arange(1, N + 1) - 3 / 8) / (N + 1 / 4))
    x = (sample - sample.mean()) / (sample[-1] - sample[0])
    unexplained = max(1 - (x @ z) ** 2 / ((x @ x) * (z @ z)), np.finfo(float).eps)
    u, v = np.log(N), np.log(np.log(N))
    mean, sd = -1.2725 + 1.0521 * (v - u), 1.0308 - 0.26758 * (v + 2 / u)
    return float(scipy.special.ndtr((mean - np.log(unexplained)) / sd))


def best_cuts(column: Column, samples: list[Array], rows: int) -> Array:
    """Return the equal-frequency cuts with the least leave-one-out log loss for the class.

    `samples` holds sorted values of each class, from a table of `rows` rows. A cut i lies just
    below the column's value i.
    """
    N = np.array([len(sample) for sample in samples])[:, None, None]
    most = 2 * rows ** (1 / 3)  # The Rice rule for a histogram.
    bins = np.rint(np.sqrt(2) ** np.arange(2, 2 * np.log2(most) + 1))[:, None]  # 2, 3, 4, 6, 8, …
    ends, last = np.append(0, np.cumsum(column.rest)), len(column.values)
    # There is a row of cuts for each number of bins. Cuts that coincide leave no bin between them.
    shares = np.arange(1, bins.max()) / bins
    # A rare class could hide inside one such bin, so each row is tried with equal classes too.
    ranks = np.arange(0.5, 2 * bins.max()) / (2 * bins.max())
    equal = np.sort(np.concatenate([x[(ranks * len(x)).astype(int)] for x in samples]))
    places = column.index(equal).take((shares * len(equal)).astype(int), mode="clip")
    cuts = np.array([nearest(ends, shares * ends[-1]), places]).clip(1, last - 1)
    cuts = np.where(shares < 1, cuts, last).reshape(-1, shares.shape[1])
    heaps = np.flatnonzero(column.heaps)
    fixed = np.concatenate([[0, last], heaps, heaps + 1])
    cuts = np.sort(np.hstack([cuts, np.broadcast_to(fixed, (len(cuts), len(fixed)))]))
    edges = np.where(cuts < last, column.values.take(cuts, mode="clip"), np.inf)
    n = np.diff([np.searchsorted(sample, edges) for sample in samples])  # By class, row and bin.
    L = (np.diff(cuts) > 0).sum(axis=1)[:, None]
    # With smoothing 1, these are each class's score, and its score without one of its own rows.
    scores, own = N * (n + 1) / (N + L), N * n / (N - 1 + L)
    posterior = own / (scores.sum(axis=0) - scores + own + (n == 0))
    loss = -scipy.special.xlogy(n, posterior).sum(axis=(0, 2))
    return np.unique(cuts[loss.argmin()])[1:-1]
