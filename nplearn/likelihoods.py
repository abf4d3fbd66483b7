"""One column's factor p(x | C) in naive Bayes: counted, or read from a density."""

from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd

from ._inputs import Array, Cells, Classes, as_index, blaming, present, read_numbers, varies
from ._samples import Column
from ._solvers.class_fit import fit_class
from ._solvers.vote_weights import Fold
from ._work import log_sum_exp
from .binning import Binner
from .categorical import MISSING, UNSEEN
from .density import Density, SampleDistribution
from .estimator import fitted_numbers
from .families import SciPyFamily
from .knn import NeighbourDensity

NONPARAMETRIC = SampleDistribution | NeighbourDensity


def laplace(n: Array, k: float) -> Array:
    """Return P(v | C) = (n + k) / (N + k L), from the counts n of each class at L levels."""
    N, L = n.sum(axis=1, keepdims=True), n.shape[1]
    # With k = 0, a class with no rows takes the limit 1 / L.
    return np.divide(n + k, N + k * L, out=np.full(n.shape, 1 / max(L, 1)), where=N + k > 0)


def smoothed(log_p: Array, log_g: Array, N: int, k: float) -> Array:
    """Return the logarithm of (N p + k g) / (N + k): k imagined values from g join N real ones."""
    with np.errstate(invalid="ignore"):  # A missing value stays NaN.
        return np.logaddexp(np.log(N / (N + k)) + log_p, np.log(k / (N + k)) + log_g)


class Likelihood:
    """A column's factor. This base is for a constant or empty column, which tells us nothing."""

    chosen = ""  # What the default chose, in words. It is empty if there was no choice to make.

    def read(self, column: Cells) -> Array:
        """Return the cells as the numbers that `fit` and `log_factors` take."""
        return np.zeros(len(column))

    def fit(self, x: Array, classes: Classes) -> Self:
        self.C = len(classes.labels)
        return self

    def without(self, x: Array, fold: Fold) -> Self:
        """Return a copy that is fitted without the fold's test rows."""
        return copy(self).fit(x[fold.train], fold.train_classes)

    def log_factors(self, x: Array) -> Array:
        """Return ln p(x | C), shaped (classes, rows), with NaN where there is no factor."""
        return np.full((self.C, len(x)), np.nan)

    def table(self) -> pd.DataFrame:
        """Return what was fitted, with one column for each class."""
        return pd.DataFrame(np.empty((0, self.C)))


class Counted(Likelihood):
    """A column of levels, or of bins that were cut on all classes together.

    The `encoder` is a fitted binner, or anything that lists its `levels_`.
    """

    def __init__(self, encoder: Any, k: float) -> None:
        self.encoder, self.k, self.binned = encoder, k, isinstance(encoder, Binner)

    def read(self, column: Cells) -> Array:
        encoder = self.encoder
        return encoder.transform(read_numbers(column)) if self.binned else encoder._codes(column)

    def fit(self, x: Array, classes: Classes) -> Self:
        L = len(self.encoder.thresholds_) + 1 if self.binned else len(self.encoder.levels_)
        return self._from_counts(classes.count(x, L))

    def without(self, x: Array, fold: Fold) -> Self:
        held_out = fold.test_classes.count(x[fold.test], self.n.shape[1])
        return copy(self)._from_counts(self.n - held_out)

    def _from_counts(self, n: Array) -> Self:
        # An empty bin exists, but a level that was never seen does not.
        self.exists = np.flatnonzero(n.any(axis=0) | self.binned)
        # The codes UNSEEN (−2) and MISSING (−1) pick the last two entries.
        P = np.zeros((len(n), n.shape[1] + 2))
        # A class that never showed a value gets the whole column's shares, as a best guess.
        seen = np.where(n.any(axis=1, keepdims=True), n, n.sum(axis=0))[:, self.exists]
        P[:, self.exists], P[:, MISSING] = laplace(seen, self.k), np.nan
        with np.errstate(divide="ignore"):
            self.n, self.P, self.logs = n, P[:, :UNSEEN], np.log(P)
        return self

    def log_factors(self, x: Array) -> Array:
        return self.logs.take(x, axis=1)

    def table(self) -> pd.DataFrame:
        if self.binned:
            bins = pd.IntervalIndex.from_breaks([-np.inf, *self.encoder.thresholds_, np.inf])
            return pd.DataFrame(self.P.T, bins)
        return pd.DataFrame(self.P.T, as_index(self.encoder.levels_)).iloc[self.exists]


class Densities(Likelihood):
    """A numeric column with one density p for each class.

    A histogram, a kernel estimate or a family with fitted ends is `smoothed`. Its g is the Cauchy
    density with the whole column's quartiles, whose heavy tails leave no value nearly impossible.
    """

    def __init__(self, models: list[Density], k: float) -> None:
        self.models, self.k = models, k

    def read(self, column: Cells) -> Array:
        return read_numbers(column)

    def fit(self, x: Array, classes: Classes) -> Self:
        samples = classes.split(x)
        self.N, self.densities = np.array([len(sample) for sample in samples]), {}
        for c in np.flatnonzero(self.N).tolist():
            with blaming(f"In class {classes.labels[c]!r}"):
                self.densities[c] = fit_class(self.models[c], samples[c], x)
        self.to_smooth = [c for c, p in self.densities.items() if self.k and _ends_with_its_data(p)]
        # A k-NN estimate can be infinite at a tie.
        self.tied = {
            c: np.sort(samples[c])
            for c, p in self.densities.items()
            if isinstance(p, NeighbourDensity)
        }
        if self.to_smooth or self.tied:
            column = Column.of(present(x))
            low, _, high = column.quartiles
            self.centre, self.scale = (low + high) / 2, (high - low) / 2 or 1.0
            self.step = column.resolution
        return self

    def log_factors(self, x: Array) -> Array:
        logs = np.full((len(self.N), len(x)), np.nan)
        for c, p in self.densities.items():
            logs[c] = p.logpdf(x)
            if c in self.to_smooth:
                logs[c] = smoothed(logs[c], self._log_g(x, *p._support), self.N[c], self.k)
            if c in self.tied:  # The tie's share of the class, over one rounding step.
                tie = logs[c] == np.inf
                ends = np.searchsorted(self.tied[c], x[tie] + [[-self.step / 2], [self.step / 2]])
                logs[c, tie] = np.log((ends[1] - ends[0]) / (self.N[c] * self.step))
        if (known := self.N > 0).any() and not known.all():
            # A class that never showed a value gets the whole column's density, as a best guess.
            shares = np.log(self.N[known, None] / self.N.sum())
            logs[~known] = log_sum_exp((shares + logs[known]).T)
        return logs

    def table(self) -> pd.DataFrame:
        found = [fitted_numbers(self.densities.get(c)) for c in range(len(self.N))]
        return pd.DataFrame(found, dtype=float).T

    def _log_g(self, x: Array, low: float, high: float) -> Array:
        """Return the logarithm of the Cauchy density, with all its area between the bounds."""
        z = (x - self.centre) / self.scale
        area = np.diff(np.arctan((np.array([low, high]) - self.centre) / self.scale))
        log_g = -2 * np.log(np.hypot(1, z)) - np.log(area * self.scale)
        return np.where((x < low) | (x > high), -np.inf, log_g)


class Heaped(Likelihood):
    """A numeric column whose heaps are counted, and whose other values have a density.

    Each heap is a level, and so are the far values on each side and the rest. For a value x among
    the rest, the factor is P(rest | C) p(x | C), where p is fitted to the rest alone.
    """

    def __init__(self, models: list[Density], column: Column, near: Any, k: float) -> None:
        self.models, self.near, self.k = models, near, k
        self.heaps = column.values[column.heaps > 0]
        self.reach = column.resolution / 2 if len(self.heaps) else 0
        self.levels_ = [f"P(x = {heap:.12g})" for heap in self.heaps]
        self.levels_ += ["P(far below)", "P(far above)", "P(rest)"]

    def read(self, column: Cells) -> Array:
        return read_numbers(column)

    def split(self, x: Array) -> tuple[Array, Array]:
        """Return each value's level, and x with NaN for the values that are only counted."""
        rest = len(self.levels_) - 1
        levels = rest - 2 * (x < self.near[0]) - (x > self.near[1])
        for level, heap in enumerate(self.heaps):
            levels[abs(x - heap) < self.reach] = level
        levels[np.isnan(x)] = MISSING
        return levels, np.where(levels == rest, x, np.nan)

    def fit(self, x: Array, classes: Classes) -> Self:
        levels, rest = self.split(x)
        self.counted = Counted(self, self.k).fit(levels, classes)
        self.density = Densities(self.models, self.k) if varies(rest) else Likelihood()
        self.density.fit(rest, classes)
        return self

    def log_factors(self, x: Array) -> Array:
        # On a side where no far value was seen, a new one votes as the furthest near value would.
        seen = self.counted.n[:, -3:-1].any(axis=0)
        heaped = (abs(x[:, None] - self.heaps) < self.reach).any(axis=1)
        limits = np.where(seen, [-np.inf, np.inf], self.near)
        levels, rest = self.split(np.where(heaped, x, x.clip(*limits)))
        log_P, log_p = self.counted.log_factors(levels), self.density.log_factors(rest)
        return np.add(log_P, log_p, out=log_P, where=~np.isnan(log_p))

    def table(self) -> pd.DataFrame:
        shares = self.counted.table()
        if len(shares) > 1:
            return pd.concat([shares, self.density.table()])
        return self.density.table()


def _ends_with_its_data(p: Density) -> bool:
    """Tell whether p is about 0 where its sample has no values, though the model allows them."""
    if isinstance(p, SciPyFamily):  # Such as a Pareto density, which starts at the smallest value.
        return tuple(p.ppf([0, 1])) != p._support
    return isinstance(p, SampleDistribution)
