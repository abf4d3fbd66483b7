"""Chapters 3 and 4: Parzen windows, in one dimension and in many."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ._automatic import Split, by_rule, smallest
from ._inputs import Array, one_of, positive_number, random_generator, read_bandwidths, read_bounds
from ._samples import Sample
from ._solvers import best_warp, warped
from ._work import progress, slices
from .kernel_estimate import KernelEstimate
from .kernels import named_kernel
from .warp import NO_WARP, Log, Warp, by_column

RESAMPLES = 1000  # A 2.5% quantile's level then has a standard error of 0.5%.


def parzen(x: float, x_t: Array, b: float) -> float:
    """Return p̂(x) = Σₜ K((x − xᵗ) / b) / (N b), for the sample xᵗ and the Gaussian kernel K."""
    N = len(x_t)
    u = (x - x_t) / b
    K = np.exp(-(u**2) / 2) / np.sqrt(2 * np.pi)
    return K.sum() / (N * b)


def multivariate_parzen(x: Array, x_t: Array, H: Array) -> float:
    """Return p̂(x) for N rows xᵗ and a Gaussian kernel with the covariance H, such as b²I or b²S.

    With H = b²S, ‖u‖² is the squared Mahalanobis distance over b², and √det H is bᵈ √det S.
    """
    N, d = x_t.shape
    u_squared = np.array([(x - row) @ np.linalg.inv(H) @ (x - row) for row in x_t])
    K = np.exp(-u_squared / 2) / (2 * np.pi) ** (d / 2)
    return K.sum() / (N * np.sqrt(np.linalg.det(H)))


class Parzen(KernelEstimate):
    r"""The kernel density estimate: the average of one kernel centred on each observation.

    .. math:: \hat p(x) = \frac{1}{N b^d} \sum_t K\left(\frac{x - x^t}{b}\right)

    With a bandwidth matrix H, the kernel is :math:`K(H^{-1/2}(x - x^t)) / \sqrt{\det H}`.
    `pdf` and `logpdf` equal the plain sum to a relative 1e-8 everywhere, far tails included.
    `grid` is for drawing, and is within 1e-3 of the peak.

    Parameters
    ----------
    bandwidth : float, array or {"auto", "scott", "silverman", "sj", "cv"}, default "auto"
        A number b is the kernel's standard deviation in the data's units, so H = b²I. A vector
        gives one b for each column, and a d × d matrix is H itself. A named rule gives a multiple
        of the sample covariance S: ``"scott"`` is SciPy's, ``"silverman"`` R's ``bw.nrd0``
        (SciPy's if d > 1), ``"sj"`` Sheather and Jones's (d = 1 only), and ``"cv"`` least-squares
        cross-validation. ``"auto"`` is this package's own rule. It also makes each heap a
        point mass, chooses a warp, finds bounds at zero and at heaps, and gives H the shape of the
        clusters if d > 1.
    kernel : str, default "gaussian"
        ``"gaussian"``, ``"box"`` or ``"epanechnikov"``; in one dimension also ``"triangular"``,
        ``"biweight"``, ``"triweight"``, ``"tricube"``, ``"cosine"`` or ``"exponential"``.
    covariance : "sample", optional
        With ``"sample"``, a number b gives H = b²S, and distances are Mahalanobis distances.
    bounds : (low, high), optional
        In one dimension, limits that no value can pass; either may be None. Kernels are reflected
        in them, so the area inside is 1 and the density outside is 0.
    adaptive : bool, default False
        Give each observation Abramson's bandwidth :math:`b \sqrt{g / \tilde p(x^t)}`, where
        :math:`\tilde p` is the estimate with the fixed bandwidth b, and g is the geometric mean
        of :math:`\tilde p(x^t)`.
    warp : {"auto", "log", None}, default "auto"
        Place the kernels on z = T(x), column by column, so that the density is
        :math:`\hat p(T(x))\,T'(x)` and the bandwidth is in the units of z. ``"log"`` is T = ln.
        ``"auto"`` acts only with ``bandwidth="auto"``, and only on a column that is clearly
        skewed or heavy-tailed. It then fits :math:`T(x) = s \operatorname{asinh}((x - m)/s)`.

    Attributes
    ----------
    bandwidth_ : float
        The bandwidth b, in one dimension.
    bandwidth_matrix_ : ndarray of shape (d, d)
        The kernel's covariance H.
    warp_ : function or None
        The warp T, if there is one.
    heaps_ : dict or None
        Each heap's value and its share of the sample, if there are heaps. If d > 1, it maps each
        column that has heaps to such a dict.

    Examples
    --------
    >>> import nplearn as npl
    >>> density = npl.Parzen(bandwidth=1).fit([0, 1])
    >>> density.pdf([0.5, 3]).round(4)
    array([0.3521, 0.0292])
    >>> round(density.ppf(0.975), 4)
    2.6815
    """

    _multivariate = True

    def __init__(
        self,
        bandwidth: Any = "auto",
        kernel: str = "gaussian",
        covariance: str | None = None,
        bounds: tuple[float | None, float | None] | None = None,
        adaptive: bool = False,
        warp: str | None = "auto",
    ) -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel
        self.covariance = covariance
        self.bounds = bounds
        self.adaptive = adaptive
        self.warp = warp

    def _fit_sample(self, sample: Sample) -> None:
        kernel = named_kernel(self.kernel, sample.dimensions)
        automatic = isinstance(self.bandwidth, str) and self.bandwidth == "auto"
        self._support = read_bounds(self.bounds, sample.extremes, sample.precision)
        sample = sample.kept(self._support, find_heaps=automatic)

        # 1. Set each column's heaps aside.
        splits = [Split.of(column) for column in sample.marginals]
        # 2. Choose the scale z = T(x), and the bandwidth on that scale.
        T = self._choose_warp([split.rest for split in splits], automatic)
        L = self._choose_bandwidth(sample, splits, T)  # H = L Lᵀ. In one dimension, L is [[b]].
        b = np.hypot.reduce(L, axis=1)  # √diag(H): the kernel's standard deviation in each column.
        # 3. Find the bounds, and put a kernel on each row.
        if automatic:
            splits = [split.bounded(T.of_column(j), b[j]) for j, split in enumerate(splits)]
        self._place_kernels(sample, splits, kernel, L, T)
        # 4. If asked, widen the kernels where rows are few.
        if one_of(self.adaptive, (False, True), "adaptive"):
            least = max(
                smallest(self.bandwidth, splits, T) / b
            )  # Narrower kernels would show the rounding.
            self._windows = replace(self._windows, stretch=self._stretch().clip(least))

        if sample.dimensions == 1:
            self.bandwidth_ = float(L[0, 0])
        with np.errstate(over="ignore"):
            self.bandwidth_matrix_ = L @ L.T
        self.warp_ = None if self._windows.T == NO_WARP else self._windows.T
        names = self._columns if len(self._columns) == len(L) else range(len(L))
        heaped = {j: heaps for j, heaps in zip(names, self._by_value(), strict=True) if heaps}
        self.heaps_ = (self._heaps.by_value() if len(L) == 1 else heaped) or None

    def _choose_warp(self, columns: list[Sample], automatic: bool) -> Warp:
        warps = [NO_WARP]
        if one_of(self.warp, ("auto", "log", None), "warp") == "auto" and automatic:
            warps = [best_warp(column) for column in columns]
        elif self.warp == "log":
            if (lowest := min(column.extremes.min() for column in columns)) <= 0:
                raise ValueError(
                    f'warp="log" needs positive values, but x goes down to {lowest:g}. Leave warp '
                    'and bandwidth at "auto", which allows zeros and negative values.'
                )
            warps = [Log()] * len(columns)
        return by_column(warps)

    def _choose_bandwidth(self, sample: Sample, splits: list[Split], T: Warp) -> Array:
        """Return the matrix L for which H = L Lᵀ. In one dimension, it holds just b."""
        one_of(self.covariance, (None, "sample"), "covariance")
        if isinstance(self.bandwidth, str):
            return by_rule(self.bandwidth, sample, splits, T, self.adaptive)
        if not pd.api.types.is_list_like(self.bandwidth):
            b = positive_number(self.bandwidth, "bandwidth")
            return b * (warped(sample, T).cholesky if self.covariance else np.eye(len(splits)))
        if self.covariance:
            raise ValueError('covariance="sample" scales one number. Pass one as the bandwidth.')
        return read_bandwidths(self.bandwidth, self._columns, sample.dimensions)

    def _stretch(self) -> Array:
        """Return Abramson's λᵗ = √(g / p̃(xᵗ)), where the pilot p̃ is the estimate as it stands."""
        with np.errstate(divide="ignore", over="ignore"):
            log_pilot = self._windows.log_pilot()
        log_g = np.average(log_pilot, weights=self._windows.sample.counts)
        return np.exp((log_g - log_pilot) / 2)

    def band(self, q: Any, level: float = 0.95, seed: Any = 0) -> tuple[Any, Any]:
        """Return ``(low, high)``, a pointwise bootstrap band for the estimate at `q`.

        The sample is redrawn with replacement 1,000 times, keeping the bandwidths, and the band
        holds the middle `level` of the estimates at each point. It shows sampling noise, and not
        the bias that smoothing adds.

        Examples
        --------
        >>> import nplearn as npl
        >>> density = npl.Parzen(bandwidth=1).fit([0, 1, 1, 2, 4])
        >>> low, high = density.band(1)
        >>> low < density.pdf(1) < high
        True
        """
        if positive_number(level, "level") >= 1:
            raise ValueError(f"level is {level}. Pass a number between 0 and 1, such as 0.95.")

        first_seed = random_generator(seed).integers(2**62)

        def limits(points: Array) -> Array:
            rng, estimates = np.random.default_rng(first_seed), []
            for _ in progress(range(RESAMPLES), RESAMPLES, "Resampling"):
                heaps, windows = self._heaps.redrawn(self._size, rng), self._windows.redrawn(rng)
                estimates.append(heaps.pdf(points, windows.pdf))
            return np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2], axis=0)

        def in_blocks(points: Array) -> Array:  # Of 80 MB of estimates at most.
            return np.hstack([limits(points[block]) for block in slices(len(points), 10_000)])

        low, high = self._evaluate(in_blocks, q, (np.zeros((2, 1)), np.zeros((2, 1))))
        return low, high
