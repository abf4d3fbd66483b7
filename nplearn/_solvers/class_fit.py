"""Fit a density to one class's values, even if they are all equal."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._inputs import Array, NoSpreadError
from .._samples import Sample


def fit_class(fit: Callable[[Array], Any], x: Array, column: Sample) -> Any:
    """Return fit(x). If `x` has no spread, it borrows some from its whole `column`."""
    try:
        return fit(x)
    except NoSpreadError:
        # The standard deviation of N equal values and one imagined value, a scale away from them.
        sd = column.description.scale / np.sqrt(len(x) + 1)
    offsets = np.linspace(-1, 1, 25)  # More values than a mixture can have components.
    offsets *= max(sd, len(offsets) * np.spacing(abs(x[0]))) / offsets.std(ddof=1)
    # On the edge of the model's support, there is room on one side only.
    for side in (offsets, offsets - offsets[0], offsets - offsets[-1]):
        try:
            return fit(x[0] + side)
        except ValueError as error:
            failure = error
    raise failure
