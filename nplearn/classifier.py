"""The settings of a naive Bayes classifier, and what it says about a table that it cannot use."""

import sys
import traceback
import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ._inputs import Array, Cells, Classes, as_numbers, count_rows, one_of, read_columns
from .estimator import Estimator


class Classifier(Estimator):
    """Stores and checks the settings that `NaiveBayes` describes."""

    def __init__(
        self, features: Any = None, numeric: Any = None, smoothing: float = 1, priors: Any = None
    ) -> None:
        self.features = features
        self.numeric = numeric
        self.smoothing = smoothing
        self.priors = priors

    def _read_for_fit(self, X: Any) -> dict[Any, Cells]:
        columns, k = read_columns(X), self.smoothing
        if not count_rows(columns):
            raise ValueError(
                f"X is empty: it has 0 {'row' if columns else 'feature'}(s) (shape={np.shape(X)}) "
                "while a minimum of 1 is required. Pass at least one row and one column."
            )
        if isinstance(k, bool) or not isinstance(k, Real) or not 0 <= k < np.inf:
            raise ValueError(f"smoothing is {k!r}. Pass a finite number of at least 0.")
        if not isinstance(self.features, Mapping | None):
            raise ValueError(f"features is {self.features!r}. Pass a dict from column to model.")
        for name in self.features or ():
            one_of(name, columns, "features key")
        return columns

    def _read_priors(self, classes: Classes) -> Array:
        if self.priors is None:
            return classes.sizes / classes.sizes.sum()
        priors = as_numbers(classes.in_order(self.priors, "priors"), "priors")
        if priors.ndim > 1 or not (priors.min() >= 0 and abs(priors.sum() - 1) < 1e-6):
            raise ValueError(f"priors is {self.priors!r}. Pass probabilities that sum to 1.")
        return priors / priors.sum()

    def _remember(self, columns: dict[Any, Cells]) -> None:
        self.n_features_in_ = len(columns)
        if all(isinstance(name, str) for name in columns):
            self.feature_names_in_ = np.array(list(columns), dtype=object)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        tags.target_tags.required = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def drop_unusable(logs: Array, source: tuple[Any, Cells] | None) -> tuple[Array, Array, Array]:
    """Set the log factors to 0 in rows where the cell is missing or no class allows it.

    Return them, each row's largest, and which rows were dropped. With the column's name and cells
    as `source`, warn of the cells that no class allows.
    """
    largest = logs.max(axis=0)
    dropped = ~np.isfinite(largest)
    if dropped.any():
        if source and (impossible := largest == -np.inf).any():
            values = pd.unique(np.asarray(source[1][impossible]))[:5].tolist()
            warnings.warn(
                f"Column {source[0]!r}: no class has seen or allows {', '.join(map(repr, values))}"
                f", so that factor is dropped in {impossible.sum()} row(s).",
                stacklevel=_frames_inside_the_package(),
            )
        logs[:, dropped] = largest[dropped] = 0
    return logs, largest, dropped


def refuse_ruled_out(best: Array) -> Array:
    """Check that each row's best log score is finite."""
    if (ruled_out := best == -np.inf).any():
        raise ValueError(
            f"Every class has a zero factor in {ruled_out.sum()} row(s), first at position "
            f"{ruled_out.argmax()}, so there is no posterior. Use smoothing above 0 and "
            "densities that allow these values; explain(row) shows the zeros."
        )
    return best


def _frames_inside_the_package() -> int:
    """Return the stack level at which a warning points to the user's own line."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe())
    )
    return next((i for i, name in enumerate(modules) if not name.startswith("nplearn.")), 1)
