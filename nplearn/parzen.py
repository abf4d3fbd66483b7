"""Chapters 3 and 4: Parzen windows, in one dimension and in many."""

from typing import Any

import numpy as np

from ._inputs import Array, one_of, positive_number, random_generator
from ._samples import Sample
from ._solvers.bandwidth_matrix import bandwidth_factor, smallest_bandwidth
from ._solvers.bootstrap import bootstrap_ratios
from ._solvers.warp_search import chosen_warp, warped
from ._sums import NO_HEAPS, KernelEstimate, checked_bounds, split_heaps
from ._work import BLOCK, blockwise, log_sum_exp
from .kernels import named_kernel
from .warp import NO_WARP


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
        cross-validation. ``"auto"`` is this package's own rule. It also chooses a warp, keeps a
        heap's mass on its value if d = 1, and gives H the shape of the clusters if d > 1.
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
        Each heap's value and its share of the sample, if there are heaps.

    Examples
    --------
    >>> density = Parzen(bandwidth=1).fit([0, 1])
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

    def _log_estimate(self, x: Array) -> Array:
        """Return log p̂(x) = log(Σₜ K(u) / (N bᵈ)). In logarithms, far tails do not round to 0."""
        N, log_b_d = self._size, np.log(self._L.diagonal()).sum()  # bᵈ is the determinant of L.
        if self._fast.pays(x):
            log_sum = self._kernel.log_peak + self._fast.log_total(x)
        else:
            log_sum = blockwise(self._plain_sum, x, BLOCK // self._centres.points.size + 1)
        return log_sum - (np.log(N) + log_b_d)

    def _plain_sum(self, x: Array) -> Array:
        """Return log Σₜ K(u), where u = (x − xᵗ) / b. In more dimensions, the matrix L is b."""
        K, d, sample = self._kernel, self.n_features_in_, self._centres
        x, x_t = x.reshape(-1, 1, d), sample.points.reshape(-1, d)
        u = np.linalg.norm((x - x_t) @ np.linalg.inv(self._L).T, axis=-1)
        # Each observation has a count and a stretch, which are 1 unless the user asks for them.
        stretch = 1 if self._centre_stretch is None else self._centre_stretch
        log_K = K.log_peak + K.log_shape(u / stretch) - d * np.log(stretch)
        return log_sum_exp(log_K + np.log(sample.counts))

    def _logpdf(self, q: Array) -> Array:
        """Return log(p̂(T(x)) T′(x)) within the bounds, with any heaps added."""
        T, (low, high) = self._warp, self._support
        if T == NO_WARP and (low, high) == (-np.inf, np.inf):
            logs = self._log_estimate(q)
        else:
            z, logs = T(q), np.full(len(q), -np.inf)
            inside = (np.isfinite(z) & (q >= low) & (q <= high)).reshape(len(q), -1).all(axis=1)
            if inside.any():
                logs[inside] = self._log_estimate(z[inside]) + T.log_slope(q[inside])
        return np.logaddexp(logs, np.log(self._heaps.pdf(q))) if self._heaps else logs

    def _fit_sample(self, sample: Sample) -> None:
        kernel = named_kernel(self.kernel, sample.dimensions)
        adaptive = one_of(self.adaptive, (False, True), "adaptive")
        automatic = isinstance(self.bandwidth, str) and self.bandwidth == "auto"
        self._size = sample.size
        self._support = sample.bounds = checked_bounds(self.bounds, sample)
        self._heaps, rest = split_heaps(sample) if automatic else (NO_HEAPS, sample)
        self._warp = chosen_warp(self.warp, automatic, rest)
        z = warped(rest, self._warp)
        L = bandwidth_factor(self.bandwidth, self.covariance, adaptive, z, self._columns)
        self._place_kernels(z, kernel, L)
        if adaptive:
            self._place_kernels(z, kernel, L, self._abramson_stretch())

        if sample.dimensions == 1:
            self.bandwidth_ = float(L[0, 0])
        with np.errstate(over="ignore"):
            self.bandwidth_matrix_ = L @ L.T
        self.warp_ = None if self._warp == NO_WARP else self._warp
        self.heaps_ = self._heaps.by_value() or None

    def _abramson_stretch(self) -> Array:
        """Return λᵗ = √(g / p̃(xᵗ)), where the pilot p̃ is the estimate as it stands."""
        with np.errstate(divide="ignore", over="ignore"):
            log_pilot = self._log_estimate(self._z.points)
        log_g = np.average(log_pilot, weights=self._z.counts)
        least = smallest_bandwidth(self.bandwidth, self._z) / self._sds
        return np.maximum(np.exp((log_g - log_pilot) / 2), least.max())

    def band(self, q: Any, level: float = 0.95, seed: Any = 0) -> tuple[Any, Any]:
        """Return ``(low, high)``, a pointwise bootstrap band for the estimate at `q`.

        The sample is redrawn with replacement 1,000 times, keeping the bandwidths, and the band
        holds the middle `level` of the estimates at each point. It shows sampling noise, and not
        the bias that smoothing adds.

        Examples
        --------
        >>> density = Parzen(bandwidth=1).fit([0, 1, 1, 2, 4])
        >>> low, high = density.band(1)
        >>> low < density.pdf(1) < high
        True
        """
        if positive_number(level, "level") >= 1:
            raise ValueError(f"level is {level}. Pass a number between 0 and 1, such as 0.95.")

        first_seed = int(random_generator(seed).integers(2**62))

        def limits(points: Array) -> Array:
            levels = [(1 - level) / 2, (1 + level) / 2]
            return self._pdf(points) * bootstrap_ratios(self, points, levels, first_seed)

        low, high = self._evaluate(limits, q, at_infinity=0, outputs=(2,))
        return low, high
