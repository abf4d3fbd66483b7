"""Turn Parzen's settings into the Cholesky factor L of the bandwidth matrix H = L Lᵀ."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import Array, as_numbers, one_of, positive_number
from .._samples import Sample
from ..bandwidth import RULES, auto
from .kernel_shape import automatic_factor


def bandwidth_factor(
    bandwidth: Any, covariance: str | None, adaptive: bool, sample: Sample, names: list[Any]
) -> Array:
    """Return L for a rule's name, a number, one number for each column, or a matrix."""
    one_of(covariance, (None, "sample"), "covariance")
    if isinstance(bandwidth, str):
        return _by_rule(one_of(bandwidth, RULES, "bandwidth rule"), adaptive, sample)
    if not pd.api.types.is_list_like(bandwidth):
        b = positive_number(bandwidth, "bandwidth")
        return b * (sample.cholesky if covariance else np.eye(sample.dimensions))
    if covariance:
        raise ValueError('covariance="sample" scales one number. Pass a number as the bandwidth.')
    return _of_array(as_numbers(_by_name(bandwidth, names), "bandwidth"), sample.dimensions)


def smallest_bandwidth(bandwidth: Any, sample: Sample) -> Array:
    """Return each column's lower limit. Numbers and the closed formulas have none."""
    searched = isinstance(bandwidth, str) and bandwidth in ("auto", "sj", "cv")
    return sample.spacings / 2 if searched else np.zeros(sample.dimensions)


def _by_rule(name: str, adaptive: bool, sample: Sample) -> Array:
    if name == "auto" and sample.dimensions > 1:
        return automatic_factor(sample, adaptive)
    L = sample.cholesky  # This also refuses a sample with no spread.
    b = auto(sample, adaptive) if name == "auto" else RULES[name](sample)
    return L * b if sample.dimensions > 1 else np.maximum([[b]], smallest_bandwidth(name, sample))


def _by_name(bandwidth: Any, names: list[Any]) -> Any:
    """Match a labelled bandwidth, such as X.std() or X.cov(), to the fitted columns."""
    if not isinstance(bandwidth, pd.Series | pd.DataFrame) or None in names:
        return bandwidth
    if all(axis.is_unique and set(axis) == set(names) for axis in bandwidth.axes):
        return bandwidth.loc[names] if bandwidth.ndim == 1 else bandwidth.loc[names, names]
    if all(isinstance(axis, pd.RangeIndex) for axis in bandwidth.axes):  # It has no labels.
        return bandwidth
    raise ValueError(
        f"The bandwidth has the labels {list(bandwidth.index)}, but the columns are {names}. "
        "Give it those labels, or pass a plain list."
    )


def _of_array(matrix: Array, d: int) -> Array:
    if matrix.shape == (d,):
        return np.diag([positive_number(b, "A bandwidth") for b in matrix.tolist()])
    if matrix.shape != (d, d):
        raise ValueError(
            f"bandwidth has shape {matrix.shape}, but the data have {d} column(s). "
            f"Pass a number, {d} number(s), or a {d} × {d} matrix."
        )
    with suppress(np.linalg.LinAlgError):
        L, sds = np.linalg.cholesky(matrix), np.sqrt(matrix.diagonal())
        if (abs(matrix - matrix.T) <= 1e-9 * np.outer(sds, sds)).all():
            return L
    raise ValueError(
        "The bandwidth matrix is not symmetric and positive definite. Pass a covariance matrix."
    )
