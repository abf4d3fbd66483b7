"""Allow for the rounding of floating point itself."""

from typing import Any

import numpy as np
import pandas as pd

from .checks import Array

# A float64 is allowed four units in the last place, for a little arithmetic after it was typed.
SINGLE_PRECISION, DOUBLE_PRECISION = float(np.finfo(np.float32).eps), float(4 * np.finfo(float).eps)


def precision_of(values: Any) -> float:
    """Return the relative error that storing a typed number, and a little arithmetic, can leave."""
    return SINGLE_PRECISION if is_single(values) else DOUBLE_PRECISION


def is_single(values: Any) -> bool:
    """Tell whether a column is stored as float32, be it NumPy's or one of pandas' own."""
    dtypes = values.dtypes if isinstance(values, pd.DataFrame) else [getattr(values, "dtype", None)]
    return any(getattr(dtype, "numpy_dtype", dtype) == np.float32 for dtype in dtypes)


def edge_slack(magnitude: Array, precision: float, width: float) -> Array:
    """Return how far floating point may have moved a value that was typed to lie on an edge."""
    return np.minimum(precision * magnitude, width / 100)
