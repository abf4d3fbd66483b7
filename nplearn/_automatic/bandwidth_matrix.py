"""Chapter 4: from a rule's name to the bandwidth matrix H, as the matrix L for which H = L Lᵀ."""

from dataclasses import replace

import numpy as np

from .._inputs import Array, one_of
from .._samples import Sample
from .._solvers import ROWS_PER_COLUMN, automatic_factor, normal_reference, warped
from ..bandwidth import RULES, auto
from ..warp import Warp, by_column
from .split import Split


def by_rule(name: str, sample: Sample, splits: list[Split], T: Warp, adaptive: bool) -> Array:
    """Return L on the scale z = T(x)."""
    one_of(name, RULES, "bandwidth rule")
    if name == "auto":
        return _automatic(sample, splits, T, adaptive)
    z = warped(sample, T)
    L = z.cholesky  # This also refuses a sample with no spread.
    b = RULES[name](z)
    return L * b if len(L) > 1 else np.maximum([[b]], smallest(name, splits, T))


def smallest(bandwidth: object, splits: list[Split], T: Warp) -> Array:
    """Return each column's least bandwidth. Numbers and the closed formulas have none."""
    if not (isinstance(bandwidth, str) and bandwidth in ("auto", "sj", "cv")):
        return np.zeros(len(splits))
    return np.array([warped(s.rest, T.of_column(j)).spacings[0] / 2 for j, s in enumerate(splits)])


def _automatic(sample: Sample, splits: list[Split], T: Warp, adaptive: bool) -> Array:
    """Shape the kernel on the rows that are in no heap. Columns with too few stand alone."""
    sample.require_spread("Pass a number as the bandwidth.")
    d = sample.dimensions
    if d == 1:
        return np.array([[auto(warped(splits[0].rest, T), adaptive)]])
    free = np.array([split.heaps.index(split.column.points) < 0 for split in splits]).T
    joint = free.any(axis=0)
    if free[:, joint].all(axis=1) @ sample.counts < ROWS_PER_COLUMN * joint.sum():
        joint = free.all(axis=0)
    joint &= joint.sum() > 1

    L = np.zeros((d, d))
    if joint.any():
        x = sample if joint.all() else replace(sample, points=sample.points[:, joint])
        z = warped(x, by_column([T.of_column(j) for j in np.flatnonzero(joint).tolist()]))
        L[np.ix_(joint, joint)] = automatic_factor(z, adaptive)
    for j in np.flatnonzero(~joint).tolist():
        z = warped(splits[j].rest, T.of_column(j))
        # Beside other smooth columns, a kernel must be wider to reach as many rows.
        smooth = max(free.any(axis=0).sum(), 1)
        L[j, j] = auto(z, adaptive) * normal_reference(z.size, smooth) / normal_reference(z.size)
    return L
