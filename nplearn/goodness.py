"""Judge a fit: the Kolmogorov-Smirnov test, and a table that compares the families."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from ._inputs import Array, as_column, as_numbers, random_generator, require_spread
from ._samples import Column
from ._solvers.ks_null import classical_pvalue, simulated_pvalue
from ._solvers.rounded_fit import fit_rounded
from .families import NEEDS_SPREAD, Exponential, Family, Normal, SciPyFamily, StudentT
from .mixture import GaussianMixture

FAMILIES: dict[str, Family] = {
    "normal": Normal(ddof=0),
    "student_t": StudentT(),
    "exponential": Exponential(),
    "mixture": GaussianMixture(),
}
# These start at 0. They go by SciPy's names, because importing scipy.stats takes most of a second.
SKEWED = {"lognormal": "lognorm", "gamma": "gamma", "weibull": "weibull_min", "pareto": "pareto"}


class KSResult(NamedTuple):
    """The largest gap D between two cdfs, and the chance of one as large if the model is right."""

    statistic: float
    pvalue: float


def ks_statistic(F: Array) -> Array:
    """Return D = max |F_N − F|, from the model's cdf F at the sorted sample (the last axis)."""
    N = F.shape[-1]
    foot, top = np.arange(N) / N, np.arange(1, N + 1) / N  # Of each step of F_N.
    return np.maximum((top - F).max(axis=-1), (F - foot).max(axis=-1))


def ks_test(x: Any, model: Family | Callable[[Array], Any], seed: Any = 0) -> KSResult:
    r"""Test whether the sample could come from the model, by the Kolmogorov-Smirnov statistic.

    .. math:: D = \max_x \lvert F_N(x) - F(x) \rvert

    :math:`F_N` is the share of the sample at or below x, and F is the model's cdf.

    Parameters
    ----------
    x : array of shape (N,)
        The sample.
    model : a family, such as Normal() or SciPyFamily(stats.gamma), or a function
        A family, fitted or not, is fitted afresh to `x` with its settings. That draws F towards
        the data, so the p-value comes from 1,999 simulated samples that are fitted in the same
        way; it is never below 1/2,000. A function is a continuous cdf chosen without looking at
        `x`, and gets the classical p-value.
    seed : int, default 0
        Seeds the simulation.

    Returns
    -------
    KSResult
        With `statistic` and `pvalue`. A small p-value rejects the model; a large one does not
        confirm it.

    Notes
    -----
    Rounding puts steps in :math:`F_N` that no smooth F can follow. The statistic includes them,
    but a family's p-value does not: it compares the cdfs only midway between neighbouring rounded
    values, where rounding has changed nothing. Values count as rounded to the nearest step, unless
    a family that starts at 0 fits better if they were all rounded down, or all up. A heap
    on one value is not rounding, and counts against the model.

    Examples
    --------
    >>> x = Exponential().fit([1]).ppf(np.arange(0.5, 40) / 40)
    >>> result = ks_test(x, Normal())
    >>> round(result.statistic, 3), result.pvalue < 0.05
    (0.156, True)
    >>> round(ks_test(x, Normal().fit(x).cdf).pvalue, 3)  # Too kind: it ignores the fitting.
    0.255
    """
    x = np.sort(as_column(x, "ks_test"))
    if isinstance(model, Family):
        column = Column.of(x)
        fits = fit_rounded(model, x, column)
        if len(x) <= (count := fits.plain._parameter_count()):
            raise ValueError(
                f"{len(x)} values cannot test a fit with {count} parameters. "
                f"Pass at least {count + 1}, or choose a simpler family."
            )
        D, rng = float(ks_statistic(fits.plain.cdf(x))), random_generator(seed)
        return KSResult(D, simulated_pvalue(ks_statistic, D, column, fits, rng))
    if isinstance(model, type) or hasattr(model, "cdf") or not callable(model):
        raise ValueError(
            f"ks_test cannot allow for fitting this {type(model).__name__}. Pass Normal() or "
            "another family, such as SciPyFamily(stats.lognorm) for a SciPy distribution; or fit "
            "any other model to separate data and pass its cdf."
        )
    levels = as_numbers(model(x), "The function's result")
    if levels.shape != x.shape or not np.all(np.diff(levels, prepend=0, append=1) > -1e-7):
        raise ValueError(
            "The function is not a cdf. Pass one, such as model.cdf, that maps an array of values "
            "to probabilities that rise from 0 to 1."
        )
    D = float(ks_statistic(levels))
    return KSResult(D, classical_pvalue(D, len(x)))


def compare_fits(x: Any) -> pd.DataFrame:
    r"""Fit each family that applies by maximum likelihood, and rank them by BIC.

    .. math::

        \mathrm{AIC} &= 2m - 2 \log L \\
        \mathrm{BIC} &= m \log N - 2 \log L

    L is the likelihood, and m the number of fitted parameters. Lower is better.

    Parameters
    ----------
    x : array of shape (N,)
        The sample.

    Returns
    -------
    DataFrame
        Columns `log_likelihood`, `aic`, `bic`, `ks_statistic` and the fitted `model`, with the best
        BIC first. The rows are `normal`, `student_t`, `mixture` (of two Gaussians), and five that
        start at 0: `exponential`, `lognormal`, `gamma`, `weibull` and `pareto`. A family is left
        out if it cannot give these values, or has more parameters than there are values.

    Notes
    -----
    On rounded data, L takes the probability of each value's rounding interval, divided by the
    step, in place of the density. `model` maximises that L, so it describes the values before they
    were rounded. Values count as rounded to the nearest step. A family that starts at 0 takes them
    as rounded down, or up, if that lowers its BIC by more than one parameter would raise it.

    Examples
    --------
    >>> compare_fits([1, 2, 2, 3, 4, 21, 22, 23, 23, 25]).index[0]
    'mixture'
    """
    x = np.sort(as_column(x, "compare_fits"))
    require_spread(x, NEEDS_SPREAD)
    column, rows = Column.of(x), {}
    skewed = {name: SciPyFamily(getattr(scipy.stats, SKEWED[name]), {"loc": 0}) for name in SKEWED}
    for name, family in (FAMILIES | skewed).items():
        try:
            _, fit, shift, log_L = fit_rounded(family, x, column, margin=np.log(len(x)) / 2)
        except ValueError:  # The family refuses these values.
            continue
        if (m := fit._parameter_count()) <= len(x) and np.isfinite(log_L):
            aic, bic = 2 * m - 2 * log_L, m * np.log(len(x)) - 2 * log_L
            D = ks_statistic(fit.cdf(column.values + shift).repeat(column.counts))
            rows[name] = log_L, aic, bic, D, fit
    headings = ["log_likelihood", "aic", "bic", "ks_statistic", "model"]
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="family"), headings)
    return table.sort_values("bic")
