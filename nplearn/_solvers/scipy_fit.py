"""Fit a SciPy distribution in standard units, where its starting values and tolerances work."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import scipy

from .._inputs import Array, one_of
from .._samples import Column
from .newton import DIFFERENCE, location_scale, maximise
from .summary import Summary

STANDARD = {"loc": 0.0, "scale": 1.0}


class ScipyFitter:
    """A distribution, the `names` of its parameters in SciPy's order, and the `fixed` ones."""

    def __init__(self, distribution: Any, fixed: Any) -> None:
        if not isinstance(distribution, scipy.stats.rv_continuous):
            raise ValueError(
                f"distribution is a {type(distribution).__name__}. Pass a continuous distribution "
                "of scipy.stats with no parentheses, such as stats.gamma."
            )
        fixed = {} if fixed is None else fixed
        if not isinstance(fixed, dict) or not all(
            isinstance(value, Real) and np.isfinite(float(value)) for value in fixed.values()
        ):
            raise ValueError(f"fixed is {fixed!r}. Pass a dict of finite numbers, as {{'loc': 0}}.")
        self.law = distribution
        self.names = [*(distribution.shapes or "").replace(",", " ").split(), "loc", "scale"]
        self.fixed = {one_of(name, self.names, "parameter"): float(fixed[name]) for name in fixed}
        self.free = np.array([name not in self.fixed for name in self.names])
        if not self.free.any():
            raise ValueError("Every parameter is fixed. Leave one to fit, or use SciPy's own cdf.")

    def support(self) -> tuple[float, float]:
        """Return the range that the fixed parameters allow, whatever the others are."""
        ends, widest = np.array([self.law.a, self.law.b]), np.array([-np.inf, np.inf])
        if "scale" not in self.fixed:
            ends = np.where(np.sign(ends) == np.sign(widest), widest, 0)
        ends = (
            self.fixed["loc"] + self.fixed.get("scale", 1) * ends if "loc" in self.fixed else widest
        )
        return ends[0], ends[1]

    @np.errstate(all="ignore")
    def fit(self, x: Array) -> dict[str, float]:
        """Return each parameter by name."""
        ends = np.array([x.min(), x.max()])
        rough = Column.of(np.append(x[:: len(x) // 1000 + 1], ends))  # Enough to choose units.
        centre = self.fixed.get("loc", rough.centre)
        unit = self.fixed.get("scale", rough.scale + abs(rough.centre - centre))
        held = {name: STANDARD.get(name, value) for name, value in self.fixed.items()}
        z, fitted, self.searched = (x - centre) / unit, np.full(len(self.names), np.nan), False
        # SciPy's refusals and warnings quote the standard units. The result is checked below.
        with suppress(ValueError, RuntimeError), warnings.catch_warnings(action="ignore"):
            keywords = {f"f{name}": value for name, value in held.items()}
            fitted[:] = self.law.fit(z, optimizer=partial(self._search, z, held), **keywords)
        # Where an end of the support lies on a value, the likelihood has no derivative.
        trials = fitted + DIFFERENCE * np.vstack([np.diag(self.free), -1 * np.diag(self.free)])
        logs = self.law.logpdf((ends - centre) / unit, *trials.T[..., None])
        self.smooth = np.isfinite(logs).all()
        fitted[-2:] = centre + unit * fitted[-2], unit * fitted[-1]
        # Floating-point error may then put that value outside: move the last bits till it is not.
        error = 4 * np.spacing(abs(fitted[-2:]).max()) * self.free[-2:]
        for move in [0, 0], [-1, 0], [0, -1], [0, 1], [-1, 2], [1, 0]:
            moved = np.append(fitted[:-2], fitted[-2:] + error * move)
            if np.isfinite(self.law.logpdf(ends, *moved)).all():
                return dict(zip(self.names, moved.tolist(), strict=True))
        raise ValueError(
            f"No {self.law.name} density with fixed={self.fixed} fits x, which runs from "
            f"{ends[0]:g} to {ends[1]:g}. A value may lie outside its range, or on an end of "
            "it, such as 0 for a density that starts there. Move such values inside (a 0 that "
            "means under one unit can be half a unit), or fix fewer parameters."
        )

    def _search(self, z: Array, held: dict, _loss: Callable, start: Array, **_: Any) -> Array:
        """Stand in for SciPy's search, where a distribution has no method of its own."""
        sample, self.searched = Summary(z, standardise=False), True
        points, shares, free = sample.points, sample.shares, self.free.copy()
        objective = location_scale(self.law.logpdf, free)
        # SciPy's start can be far off. Then every shape 1, in standard units, is a better one.
        starts = np.array([[(STANDARD | held).get(name, 1.0) for name in self.names]] * 2)
        starts[0, free] = start
        starts[:, -1] = np.log(starts[:, -1])
        best = np.nan_to_num(objective(starts, points, shares)[0], nan=-np.inf).argmax()
        (theta,), _values = maximise(objective, starts[[best]], points, shares)
        room = (points[0] - theta[-2]) / np.exp(theta[-1])
        if free[-2] and self.law.a == 0 and room < 2 * DIFFERENCE:
            # A density that is infinite at μ has an unbounded likelihood. Stop half a gap short.
            theta[-2], free[-2] = points[0] - (points[1] - points[0]) / 2, False
            objective = location_scale(self.law.logpdf, free)

        def loss(values: Array) -> float:
            theta[free] = values
            logs = self.law.logpdf(points, *theta[:-1], np.exp(theta[-1]))
            return -np.fmax(logs, -1e100) @ shares  # The simplex needs finite values.

        # Newton's method stalls at a corner or on a curved ridge, and the simplex does not.
        if not abs(objective(theta[None], points, shares)[1]).max() < 1e-4:
            theta[free] = scipy.optimize.fmin(loss, theta[free], ftol=1e-9, disp=False)
        return np.append(theta[:-1], np.exp(theta[-1]))[self.free]

    def refitted_cdf(self, samples: Array, fitted: list[float]) -> Array:
        """Fit all the rows at once, each from the parameters that it was drawn from."""
        (rows, n), z = samples.shape, (samples - fitted[-2]) / fitted[-1]
        start = np.tile([*fitted[:-2], 0.0, 0.0], (rows, 1))
        objective = location_scale(self.law.logpdf, self.free)
        theta, _ = maximise(objective, start, z, np.full(n, 1 / n), tolerance=0.01 / n)
        *shapes, loc, log_scale = theta.T[..., None]
        return self.law.cdf(z, *shapes, loc, np.exp(log_scale))
