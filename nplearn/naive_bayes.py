"""The naive Bayes classifier, with any density or binning as a feature's likelihood."""

from typing import Any, Self

import numpy as np
import pandas as pd

from ._inputs import (
    Array,
    Cells,
    Classes,
    as_index,
    blaming,
    count_rows,
    one_of,
    read_classes,
    read_columns,
    read_labels,
    read_row,
)
from .classifier import Classifier, drop_unusable, refuse_ruled_out
from .explanation import Explanation
from .likelihood_choice import choose_likelihood
from .likelihoods import Likelihood


class NaiveBayes(Classifier):
    r"""Classify as if the features were independent within each class.

    .. math:: \text{score}(C) = P(C) \prod_j p(x_j \mid C)

    The posterior P(C | x) is the class's score over the sum of all the scores.

    Parameters
    ----------
    features : dict, optional
        Maps a column to a density, a binner, ``Categorical()``, or a dict of one density for each
        class. Of the other columns, text, booleans and ``category`` are categorical.
    numeric : density or binner, optional
        The model for the other columns of numbers. By default, a column gets ``Normal()`` if it is
        normal within each class, and otherwise the equal-frequency bins that best predict the
        class. Either way, a heap on one value is counted. ``Normal()`` is Gaussian naive Bayes.
    smoothing : float, default 1
        The constant k. A level or a bin has the factor (n + k) / (N + k L), where n of the class's
        N rows show it, and there are L levels. A histogram, a kernel estimate or a family with
        fitted ends, p, becomes (N p + k g) / (N + k), where g is the Cauchy density that has the
        whole column's quartiles.
    priors : dict, optional
        Maps each class to P(C). The default is its share of the rows, never smoothed.

    Attributes
    ----------
    classes_, priors_ : ndarray of shape (C,)
        The sorted classes, and their prior probabilities.

    Notes
    -----
    A missing cell drops its factor, and so does a column that was constant or empty in `fit`. A
    value that no class allows, such as an unseen level, drops its factor with a warning.

    Examples
    --------
    >>> X = {"home": ["own", "own", "rent", "rent"], "flag": [0, 1, 0, 1]}
    >>> model = NaiveBayes().fit(X, ["good", "good", "bad", "bad"])
    >>> model.predict_proba({"home": "rent", "flag": 1})
    array([[0.75, 0.25]])
    >>> model.table("home")
           bad  good
    own   0.25  0.75
    rent  0.75  0.25
    """

    def _log_score(self, columns: dict[Any, Cells]) -> tuple[Array, Array]:
        """Return ln score(C) = ln P(C) + Σⱼ ln p(xⱼ | C), shaped (classes, rows), in two parts.

        The second part is what all classes share. It is kept apart, or one huge term would round
        the others away.
        """
        log_score, shared = self._log_prior(), np.zeros(1)
        for j, cells in columns.items():
            log_p, largest, _ = self._log_factor(j, cells)
            log_score, shared = log_score + (log_p - largest), shared + largest
        return log_score, shared

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the table `X`, shaped (N,) or (N, d), and its rows' classes `y`, in order."""
        columns = self._read_for_fit(X)
        with self._fitting():
            classes = read_classes(y, count_rows(columns))
            self.classes_, self.priors_ = classes.values, self._read_priors(classes)
            self._fit(columns, classes)
            self._remember(columns)
        return self

    def predict(self, X: Any) -> Array:
        """Return each row's most probable class."""
        best = self._log_ratios(X).argmax(axis=0)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Array:
        """Return the posteriors P(C | x), shaped (N, C), in the order of `classes_`."""
        ratios = np.exp(self._log_ratios(X))
        return (ratios / ratios.sum(axis=0)).T

    def predict_log_proba(self, X: Any) -> Array:
        """Return ln P(C | x), which stays finite where the posterior rounds to 0."""
        logs = self._log_ratios(X)
        return (logs - np.log(np.exp(logs).sum(axis=0))).T

    def predict_joint_log_proba(self, X: Any) -> Array:
        """Return the logarithms of the scores, shaped (N, C)."""
        log_score, shared = self._log_score(self._read(X))
        return (log_score + shared).T

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy: the share of the rows whose class is predicted correctly."""
        predicted = self.predict(X)
        return float(np.mean(predicted == np.asarray(read_labels(y, len(predicted)))))

    def explain(self, row: Any) -> Explanation:
        """Return the worked table for one row, given as a dict or a Series."""
        self._require_fit()
        columns = read_row(row, list(self._likelihoods))
        factors = {j: self._log_factor(j, cells, warn=False) for j, cells in columns.items()}
        logs = np.hstack([self._log_prior(), *(log_p for log_p, _, _ in factors.values())])
        return Explanation(
            pd.DataFrame(logs.T, as_index(["prior", *columns]), as_index(self.classes_)),
            self._log_score(columns)[0][:, 0],
            values={j: cells[0] for j, cells in columns.items()},
            left_out=[j for j, (_, _, dropped) in factors.items() if dropped[0]],
            chosen={j: p.chosen for j, p in self._likelihoods.items() if p.chosen},
            weights=getattr(self, "weights_", None),
        )

    def table(self, column: Any) -> pd.DataFrame:
        """Return P(level | class) or P(bin | class), or the parameters of each class's density.

        There is one column for each class. Any heaps stand above a density's parameters. A constant
        or empty feature has no rows.
        """
        self._require_fit()
        one_of(column, self._likelihoods, "column")
        return self._likelihoods[column].table().set_axis(as_index(self.classes_), axis="columns")

    def _fit(self, columns: dict[Any, Cells], classes: Classes) -> dict[Any, Array]:
        """Fit each column's likelihood, and return the columns as those read them."""
        self._likelihoods: dict[Any, Likelihood] = {}
        read = {}
        for j, cells in columns.items():
            with blaming(f"Column {j!r}"):
                p, read[j] = choose_likelihood(self, j, cells, classes)
                self._likelihoods[j] = p.fit(read[j], classes)
        return read

    def _read(self, X: Any) -> dict[Any, Cells]:
        self._require_fit()
        return read_columns(X, list(self._likelihoods))

    def _log_prior(self) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(self.priors_)[:, None]

    def _log_factor(self, j: Any, cells: Cells, warn: bool = True) -> tuple[Array, Array, Array]:
        """Return ln p(xⱼ | C), its largest value in each row, and the rows where it is dropped."""
        p = self._likelihoods[j]
        with blaming(f"Column {j!r}"):
            return drop_unusable(p.log_factors(p.read(cells)), (j, cells) if warn else None)

    def _log_ratios(self, X: Any) -> Array:
        """Return ln (score / the row's best score)."""
        log_score, _ = self._log_score(self._read(X))
        return log_score - refuse_ruled_out(log_score.max(axis=0))
