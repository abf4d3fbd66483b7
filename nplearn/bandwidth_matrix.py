"""Chapter 4: from a rule's name to the bandwidth matrix H, as the matrix L for which H = L Lᵀ."""

from dataclasses import replace

import numpy as np

from ._inputs import Array, one_of
from ._samples import Sample
from ._solvers import ROWS_PER_COLUMN, automatic_factor, normal_reference, warped
from .bandwidth import RULES, auto
from .heaps import Heaps
from .warp import NO_WARP, ByColumn, Warp


def by_rule(name: str, sample: Sample, rests: list[Sample], T: Warp, adaptive: bool) -> Array:
    """Return L on the scale z = T(x). `rests` holds each column without its heaps."""
    one_of(name, RULES, "bandwidth rule")
    if name == "auto":
        return _automatic(sample, rests, T, adaptive)
    z = warped(sample, T)
    L = z.cholesky  # This also refuses a sample with no spread.
    b = RULES[name](z)
    return L * b if len(L) > 1 else np.maximum([[b]], smallest(name, rests, T))


def smallest(bandwidth: object, rests: list[Sample], T: Warp) -> Array:
    """Return each column's least bandwidth. Numbers and the closed formulas have none."""
    if not (isinstance(bandwidth, str) and bandwidth in ("auto", "sj", "cv")):
        return np.zeros(len(rests))
    return np.array([warped(x, T.of_column(j)).spacings[0] / 2 for j, x in enumerate(rests)])


def _automatic(sample: Sample, rests: list[Sample], T: Warp, adaptive: bool) -> Array:
    """Shape the kernel on the rows that are in no heap. Columns with too few stand alone."""
    sample.require_spread("Pass a number as the bandwidth.")
    d = sample.dimensions
    free = np.array([Heaps.of(x).index(x.points) < 0 for x in sample.marginals]).T
    joint = free.any(axis=0)
    if free[:, joint].all(axis=1) @ sample.counts < ROWS_PER_COLUMN * joint.sum():
        joint = free.all(axis=0)
    joint &= joint.sum() > 1

    L = np.zeros((d, d))
    if joint.any():
        warps = tuple(T.of_column(j) for j in np.flatnonzero(joint).tolist())
        x = sample if joint.all() else replace(sample, points=sample.points[:, joint])
        z = warped(x, NO_WARP if set(warps) == {NO_WARP} else ByColumn(warps))
        L[np.ix_(joint, joint)] = automatic_factor(z, adaptive)
    for j in np.flatnonzero(~joint).tolist():
        z = warped(rests[j], T.of_column(j))
        # Beside other smooth columns, a kernel must be wider to reach as many rows.
        smooth = max(free.any(axis=0).sum(), 1)
        L[j, j] = auto(z, adaptive) * normal_reference(z.size, smooth) / normal_reference(z.size)
    return L
