"""Naive Bayes with a weight for each feature's vote, so that repeated evidence counts once."""

from typing import Any

import numpy as np
import pandas as pd

from ._inputs import Array, Cells, Classes, as_index, blaming
from ._solvers.vote_weights import fit_weights, folds
from .classifier import drop_unusable
from .naive_bayes import NaiveBayes


class WeightedNaiveBayes(NaiveBayes):
    r"""Naive Bayes whose votes are weighted to give good probabilities.

    .. math:: \text{score}(C) = P(C)\, e^{a_C} \prod_j p(x_j \mid C)^{w_j}

    The weights :math:`w_j \ge 0` and the offsets :math:`a_C` minimise the total log loss plus
    :math:`\sum_j w_j^2`. For that, the rows are split into five folds, and each fold's factors come
    from likelihoods that were fitted without it. The methods are those of `NaiveBayes`.

    Parameters
    ----------
    features : dict, optional
        As in `NaiveBayes`.
    numeric : density or binner, optional
        As in `NaiveBayes`.
    smoothing : float, default 1
        As in `NaiveBayes`.
    priors : dict, optional
        Maps each class to its share P(C) where the model will be used. The weights and offsets are
        always fitted with the shares in `y`. So `priors` multiplies each class's score by its new
        share over its share in `y`, and changes nothing else.

    Attributes
    ----------
    weights_ : Series
        Each column's weight. Near 1, its vote counts as in `NaiveBayes`. Near 0, it is useless, or
        other columns say the same. Copies of a column share one weight between them.
    offsets_ : ndarray of shape (C,)
        The offsets, whose sum is 0.
    classes_, priors_ : ndarray of shape (C,)
        The sorted classes, and their prior probabilities.

    Examples
    --------
    >>> home = ["own"] * 400 + ["rent"] * 200 + ["own"] * 200 + ["rent"] * 400
    >>> y = ["good"] * 600 + ["bad"] * 600
    >>> WeightedNaiveBayes().fit({"home": home, "again": home}, y).weights_.round(1)
    home     0.5
    again    0.5
    Name: weight, dtype: float64
    """

    def _log_prior(self) -> Array:
        return super()._log_prior() + self.offsets_[:, None]

    def _log_factor(self, j: Any, cells: Cells, warn: bool = True) -> tuple[Array, Array, Array]:
        log_p, largest, dropped = super()._log_factor(j, cells, warn)
        w = self._weights[j]
        return w * log_p if w else np.zeros_like(log_p), w * largest, dropped  # Even 0⁰ is 1.

    def _fit(self, columns: dict[Any, Cells], classes: Classes) -> dict[Any, Array]:
        read = super()._fit(columns, classes)
        splits = folds(classes, len(columns))
        y = np.concatenate([fold.test_classes.codes for fold in splits])
        held_out = np.empty((len(columns), len(classes.labels), len(y)))
        for logs, (j, p) in zip(held_out, self._likelihoods.items(), strict=True):
            with blaming(f"Column {j!r}, without one fold"):
                parts = [p.without(read[j], f).log_factors(read[j][f.test]) for f in splits]
            log_p, largest, _ = drop_unusable(np.hstack(parts), None)
            logs[:] = log_p - largest
        held_out[:, :, classes.sizes[y] == 1] = 0  # Without its only row, a class is unknown.
        w, self.offsets_ = fit_weights(held_out, y, classes.sizes)
        self.weights_ = pd.Series(w, as_index(columns), name="weight")
        self._weights = dict(zip(columns, w, strict=True))
        return read
