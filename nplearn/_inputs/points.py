"""Read the points at which a density is evaluated."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .checks import Array, as_numbers
from .tables import as_table, spelled_as


def in_fitted_order(q: Any, names: list[Any]) -> Any:
    """Match labelled points to the columns of a fitted table by name."""
    q = as_table(q)
    labelled = isinstance(q, pd.DataFrame | pd.Series | dict)
    if not labelled or len(names) == 1 or len(set(names)) < len(names):
        return q
    names = spelled_as(names, q.keys())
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


def evaluate(function: Callable[[Array], Array], q: Any, d: int, ends: tuple[Any, Any]) -> Any:
    """Apply a function of finite points in d dimensions to a user's query, of one point or many.

    `ends` holds the results at −∞ and at ∞. The result at NaN is NaN.
    """
    q = as_numbers(q, "q")
    point_shape = () if d == 1 else (d,)
    m = q.shape[:1]
    if q.size and q.shape not in (point_shape, (*m, *point_shape), (*m, d)):
        raise ValueError(
            f"The points have shape {q.shape}, but the fit has {d} dimension(s). "
            f"Pass one point, or an array of shape {'(M,)' if d == 1 else f'(M, {d})'}."
        )
    points, rows = q.reshape(-1, *point_shape), q.reshape(-1, d)
    # A zero density has the logarithm -inf, and so has one whose exponent overflows.
    with np.errstate(divide="ignore", over="ignore"):
        if points.size and np.isfinite(points).all():
            values = function(points)
        else:
            limits = np.where(rows[:, 0] < 0, *ends)
            values = np.where(np.isnan(rows).any(axis=1), np.nan, limits)
            if (finite := np.isfinite(rows).all(axis=1)).any():
                values[..., finite] = function(points[finite])
    return values[..., 0].tolist() if q.shape == point_shape else values
