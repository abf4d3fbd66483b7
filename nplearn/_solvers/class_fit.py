"""Fit a density to one class's values, even if they are all equal."""

import numpy as np

from .._inputs import Array, NoSpreadError, present
from .._samples import Column
from ..density import Density


def fit_class(model: Density, sample: Array, x: Array) -> Density:
    """Fit one class's sample, which borrows some spread from the column `x` if it has none."""
    try:
        return model.unfitted().fit(sample)
    except NoSpreadError:
        # The standard deviation of N equal values and one imagined value, a scale away from them.
        # A fold may leave the whole column with one value, and then any scale will do.
        sd = (Column.of(present(x)).scale or 1) / np.sqrt(len(sample) + 1)
    offsets = np.linspace(-1, 1, 25)  # More values than a mixture can have components.
    offsets *= max(sd, len(offsets) * np.spacing(abs(sample[0]))) / offsets.std(ddof=1)
    # On the edge of the model's support, there is room on one side only.
    for side in (offsets, offsets - offsets[0], offsets - offsets[-1]):
        try:
            return model.unfitted().fit(sample[0] + side)
        except ValueError as error:
            failure = error
    raise failure
