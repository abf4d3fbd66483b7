"""Give each column its likelihood: the one that the user named, or one chosen from the data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ._inputs import (
    Array,
    Cells,
    Classes,
    holds_numbers,
    is_single,
    precision_of,
    present,
    read_numbers,
    refuse_numbers_as_text,
    varies,
)
from ._samples import Column
from ._solvers.selection import MOST, best_cuts, normal_p_value
from .binning import Binner, midway
from .categorical import Categorical
from .classifier import Classifier
from .density import Density
from .families import Normal
from .likelihoods import NONPARAMETRIC, Counted, Densities, Heaped, Likelihood

LEVEL = 0.001  # The share of truly normal columns that fail the test, and get bins.
# At this many standard deviations, 8.5, a normal density is lost in the rounding of its peak.
FAR = np.sqrt(-2 * np.log(np.finfo(float).eps))


def choose_likelihood(
    settings: Classifier, name: Any, cells: Cells, classes: Classes
) -> tuple[Likelihood, Array]:
    """Return a column's likelihood, not yet fitted, and the column as it reads it."""
    k, named = float(settings.smoothing), name in (settings.features or ())
    model = settings.features[name] if named else settings.numeric
    if isinstance(model, Categorical) and (named or holds_numbers(cells)):
        return _levels(cells, k, declared=True)
    if not named and not holds_numbers(cells):
        return _levels(cells, k, declared=isinstance(cells, pd.Categorical))
    x, automatic = read_numbers(cells), model is None and not named
    models = [] if automatic or isinstance(model, Binner) else _class_densities(model, classes)
    if np.isinf(x).any():
        raise ValueError("It holds infinite values. Replace them, with NaN if they are unknown.")
    if not varies(x):
        p = Likelihood()
    elif automatic:
        p = default_likelihood(x, classes, k, precision_of(cells))
    elif not models:  # A binner allows for float32's coarser rounding at its thresholds.
        p = Counted(model.unfitted().fit(x.astype(np.float32) if is_single(cells) else x), k)
    elif all(isinstance(each, NONPARAMETRIC) for each in models):
        p = Heaped(models, Column.of(present(x)), (-np.inf, np.inf), k)
    else:
        p = Densities(models, k)
    return p, p.read(x)


def default_likelihood(x: Array, classes: Classes, k: float, precision: float) -> Likelihood:
    """Choose a normal density if every class passes a test for it, and otherwise the best bins.

    Heaps have their own bins. The normal density is for the values that are neither in a heap nor
    far from every class, so a code such as −999 cannot inflate it. In a long table, the choice is
    made on a sample of each class, and the likelihood is then fitted to every row.
    """
    samples = [x[rows] for rows in classes.sample(MOST)]
    if not varies(pooled := np.concatenate(samples)) or np.isnan(pooled).mean() > 1 / 2:
        samples = classes.split(x)  # Most of what the column says is in other rows.
    samples = [np.sort(sample) for sample in map(present, samples) if len(sample)]
    column = Column.of(np.concatenate(samples))
    ends = [c.centre + np.array([-FAR, FAR]) * c.scale for c in map(Column.of, samples)]
    normal = Heaped([Normal()] * len(classes.labels), column, (np.min(ends), np.max(ends)), k)
    rests = (present(normal.split(sample)[1]) for sample in samples)
    if len(column.values) > 2 and all(normal_p_value(r) > LEVEL / len(samples) for r in rests):
        normal.chosen = "normal"
        return normal
    cuts = best_cuts(column, samples, len(x))
    binner = Binner()._keep(*midway(column.values[cuts - 1], column.values[cuts]), precision)
    bins = Counted(binner, k)
    bins.chosen = f"{len(cuts) + 1} bins"
    return bins


def _levels(cells: Cells, k: float, declared: bool) -> tuple[Likelihood, Array]:
    encoder = Categorical()
    codes = encoder._learn(cells)
    if not declared:
        refuse_numbers_as_text(encoder.levels_)
    return Counted(encoder, k) if len(encoder.levels_) else Likelihood(), codes


def _class_densities(model: Any, classes: Classes) -> list[Density]:
    shared = not isinstance(model, Mapping)
    models = [model] * len(classes.labels) if shared else classes.in_order(model, "The model")
    if not all(isinstance(each, Density) for each in models):
        raise ValueError(
            f"The model is {model!r}. Pass a density such as Normal(), a binner such as "
            "EqualFrequency(4), Categorical(), or a dict of one density for each class."
        )
    return models
