"""Read the sample that a density is fitted to, and the points at which it is evaluated."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ._inputs import Array, as_column, as_numbers, as_sample, as_table, precision_of
from ._samples import Sample, counted
from .estimator import Estimator


class PointEstimator(Estimator):
    """An estimator whose input is points in one dimension or, if `_multivariate`, in any number."""

    _multivariate = False
    _keeps_sample = True

    def _read(self, x: Any, check_finite: bool = True) -> Array:
        """Check a sample for `fit`, and remember its columns."""
        x = x.points if isinstance(x, Sample) else as_table(x)
        if self._multivariate:
            sample = as_sample(x, "x", check_finite)
        else:
            sample = as_column(x, type(self).__name__, check_finite)
        self.n_features_in_ = 1 if sample.ndim == 1 else sample.shape[1]
        self._columns = list(x) if isinstance(x, pd.DataFrame) else [getattr(x, "name", None)]
        return sample

    def _read_counted(self, x: Any, counts: Any, weights: Any) -> Sample:
        """Check a sample whose rows may have counts or weights."""
        points = self._read(x, check_finite=False)
        sample = x if isinstance(x, Sample) else counted(points, counts, weights)
        sample = sample.copy() if self._keeps_sample else sample
        # The extremes show any NaN or infinity, which saves a pass over a large sample.
        if sample.has_counts or not np.isfinite(sample.extremes).all():
            as_sample(points)
        sample.precision = precision_of(x)
        return sample

    def _in_fitted_order(self, q: Any) -> Any:
        """Match labelled points to the columns of a fitted table by name."""
        names: list[Any] = self._columns
        q = as_table(q)
        labelled = isinstance(q, pd.DataFrame | pd.Series | dict)
        if not labelled or len(names) == 1 or len(set(names)) < len(names):
            return q
        if missing := [name for name in names if name not in q]:
            if names[0] == 0:  # The columns were only numbered, so they go by position.
                return q
            raise ValueError(f"The points lack the columns {missing}. Pass {names}.")
        columns = [as_numbers(q[name], "q") for name in names]
        shapes = {column.shape for column in columns} - {()}
        if len(shapes) > 1 or (isinstance(q, pd.DataFrame) and columns[0].ndim > 1):
            raise ValueError(
                "The points repeat a column, or their columns differ in length. "
                f"Pass each of {names} once, with one value for each point."
            )
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    def _evaluate(
        self, function: Callable[[Array], Array], q: Any, at_infinity: Any, outputs: tuple = ()
    ) -> Any:
        """Apply a private method to the finite points of a user's query.

        `at_infinity` is the result at an infinite point, or a function that gives it. `outputs` is
        the shape of the method's result for one point.
        """
        self._require_fit()
        d = self.n_features_in_
        q = as_numbers(self._in_fitted_order(q), "q")
        point_shape = () if d == 1 else (d,)
        m = q.shape[:1]
        if q.size and q.shape not in (point_shape, (*m, *point_shape), (*m, d)):
            raise ValueError(
                f"The points have shape {q.shape}, but the fit has {d} dimension(s). "
                f"Pass one point, or an array of shape {'(M,)' if d == 1 else f'(M, {d})'}."
            )
        points = q.reshape(-1, *point_shape)
        # A zero density has the logarithm -inf, and so has one whose exponent overflows.
        with np.errstate(divide="ignore", over="ignore"):
            if points.size and np.isfinite(points).all():
                values = function(points)
            else:
                rows = points.reshape(-1, d)
                limit = at_infinity(points) if callable(at_infinity) else at_infinity
                values = np.empty((*outputs, len(rows)))
                values[:] = np.where(np.isnan(rows).any(axis=1), np.nan, limit)
                if (finite := np.isfinite(rows).all(axis=1)).any():
                    values[..., finite] = function(points[finite])
        return values[..., 0].tolist() if q.shape == point_shape else values
