"""Chapter 3: a change of scale z = T(x), on which one bandwidth suits a skewed sample."""

from dataclasses import dataclass

import numpy as np

from ._inputs import Array


@dataclass(frozen=True)
class Warp:
    """An increasing function T. This one changes nothing: T(x) = x."""

    def __call__(self, x: Array) -> Array:
        return x

    def inverse(self, z: Array) -> Array:
        return z

    def log_slope(self, x: Array) -> Array:
        """Return log T′(x)."""
        return np.zeros(len(x))

    def of_column(self, index: int) -> "Warp":
        return self


@dataclass(frozen=True)
class Log(Warp):
    """T(x) = ln x."""

    def __call__(self, x: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(x, 0))

    def inverse(self, z: Array) -> Array:
        return np.exp(z)

    def log_slope(self, x: Array) -> Array:
        return -np.log(x)


@dataclass(frozen=True)
class Asinh(Warp):
    """T(x) = s asinh((x − m) / s): linear within about s of m, and logarithmic further out."""

    m: float
    s: float

    def __call__(self, x: Array) -> Array:
        return self.s * np.arcsinh((x - self.m) / self.s)

    def inverse(self, z: Array) -> Array:
        return self.m + self.s * np.sinh(z / self.s)

    def log_slope(self, x: Array) -> Array:
        return -np.log(np.hypot(1, (x - self.m) / self.s))

    def __repr__(self) -> str:
        return f"Asinh(m={self.m:.4g}, s={self.s:.4g})"


@dataclass(frozen=True)
class Bounded(Warp):
    """Another warp z, and then one that sends the bounds to ±∞ and bends only within about s.

    At the distance a·s from a bound, z moves outwards by −s ln(1 − e⁻ᵃ).
    """

    warp: Warp
    low: float
    high: float
    s: float

    def __call__(self, x: Array) -> Array:
        with np.errstate(divide="ignore"):
            down, up = np.log(-np.expm1(-self._distances(x)))
        return self.warp(x) + self.s * (down - up)

    def inverse(self, z: Array) -> Array:
        low, high = self.warp(np.array([self.low, self.high]))
        up, down = np.logaddexp(0, np.array([low - z, z - high]) / self.s)
        return self.warp.inverse(z + self.s * (up - down)).clip(self.low, self.high)

    def log_slope(self, x: Array) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return self.warp.log_slope(x) + np.log1p(np.sum(1 / np.expm1(self._distances(x)), 0))

    def _distances(self, x: Array) -> Array:
        """Return a for both bounds. It is 0 beyond a bound, and a value on one is just inside."""
        z, (low, high) = self.warp(x), self.warp(np.array([self.low, self.high]))
        a = np.array([z - low, high - z]) / self.s
        return np.where(a == 0, 0.01, a.clip(0))  # Any small number would do.


@dataclass(frozen=True)
class ByColumn(Warp):
    """One warp for each column. T′ is then the product of their slopes."""

    warps: tuple[Warp, ...]

    def __call__(self, x: Array) -> Array:
        return np.array([T(column) for T, column in zip(self.warps, x.T, strict=True)]).T

    def inverse(self, z: Array) -> Array:
        return np.array([T.inverse(column) for T, column in zip(self.warps, z.T, strict=True)]).T

    def log_slope(self, x: Array) -> Array:
        return np.sum([T.log_slope(column) for T, column in zip(self.warps, x.T, strict=True)], 0)

    def of_column(self, index: int) -> Warp:
        return self.warps[index]


NO_WARP = Warp()


def by_column(warps: list[Warp]) -> Warp:
    """Join the columns' warps into one."""
    return warps[0] if len(warps) == 1 or set(warps) == {NO_WARP} else ByColumn(tuple(warps))
