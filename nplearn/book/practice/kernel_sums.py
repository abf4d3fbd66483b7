"""Chapters 3 and 4: sums of Gaussian kernels."""

import math
from random import Random

from ...parzen import Parzen
from ..language import _
from .problem import Problem, Working, listed, require
from .terms import TWO_PI, Operand, Term, exp, fraction, number, sqrt, total

Point = tuple[int, int]
ROOT_TWO_PI = math.sqrt(math.tau)
FARTHEST = 3.5  # In bandwidths. A kernel farther away than this adds nothing to the answer.


def gaussian(u: float) -> float:
    return math.exp(-(u**2) / 2) / ROOT_TWO_PI


def points(rng: Random, count: int, size: int) -> list[Point]:
    """Draw different points of a square grid."""
    return [divmod(cell, size) for cell in rng.sample(range(size**2), count)]


def work_squared_distances(working: Working, x: Point, sample: list[Point]) -> list[Term]:
    working.step(_("Find the squared distance $r_t^2$ from $x$ to each observation."))
    return [
        working.let(f"r_{t}^2", (number(x[0]) - x_t[0]) ** 2 + (number(x[1]) - x_t[1]) ** 2)
        for t, x_t in enumerate(sample, 1)
    ]


def work_kernels(working: Working, x: float, sample: list, b: Operand, symbol: str) -> list[Term]:
    """Write down each observation's Gaussian kernel at x."""
    working.step(_("Find $u_t = (x - x^t) / @symbol$ for each observation.", symbol=symbol))
    u = [working.let(f"u_{t}", (number(x) - x_t) / b) for t, x_t in enumerate(sample, 1)]
    require(all(abs(u_t.value) <= FARTHEST for u_t in u))
    working.step(_(r"Put each into the kernel, $K(u) = \exp(-u^2 / 2) / \sqrt{2\pi}$."))
    return [
        working.let(f"K(u_{t})", exp(-(u_t**2) / 2) / sqrt(TWO_PI)) for t, u_t in enumerate(u, 1)
    ]


def parzen(rng: Random) -> Problem:
    b = rng.choice([0.5, 2, 2.5, 4, 5])
    x, *sample = (value / 2 if b < 1 else value for value in rng.sample(range(1, int(8 + b)), 5))
    sample.sort()
    N = len(sample)

    working = Working()
    K = work_kernels(working, x, sample, b, "b")
    working.step(_("Add the kernels, and divide by $N b$."))
    added = working.let(r"\sum K", total(K))
    p = working.let(rf"\hat p({x:g})", fraction(added, number(N) * b)).value
    return Problem(
        _(
            r"A sample is @sample. Find the Parzen estimate $\hat p(x)$ with the Gaussian "
            "kernel and the bandwidth $b = @b$, at $x = @x$. The bandwidth is the kernel's "
            "standard deviation.",
            b=b,
            sample=listed(sample),
            x=f"{x:g}",
        ),
        working,
        lambda: Parzen(bandwidth=b).fit(sample).pdf(x),
        {
            _("The sum is not divided by $b$."): p * b,
            _("The division by $N$ is left out."): p * N,
            _(r"The constant is $1/(2\pi)$, with no square root."): p / ROOT_TWO_PI,
            _(r"The factor $1/\sqrt{2\pi}$ is left out."): p * ROOT_TWO_PI,
            _("The kernel has $b$ as its variance, and not as its standard deviation."): (
                sum(gaussian((x - x_t) / b**0.5) for x_t in sample) / (N * b**0.5)
            ),
            _("The differences $x - x^t$ are not divided by $b$."): sum(
                gaussian(x - x_t) for x_t in sample
            )
            / (N * b),
        },
    )


def work_weights(working: Working, squares: list[Term], b: float, symbol: str) -> list[Term]:
    """Write down each Gaussian kernel without its constant, from its squared distance."""
    require(all(square.value <= (FARTHEST * b) ** 2 for square in squares))
    working.step(
        _(r"Give each observation the weight $w_t = \exp(-@symbol / (2 b^2))$.", symbol=symbol)
    )
    return [
        working.let(f"w_{t}", exp(-square / (number(2) * number(b) ** 2)))
        for t, square in enumerate(squares, 1)
    ]


def parzen_in_two_dimensions(rng: Random) -> Problem:
    b = rng.choice([1.5, 2, 3])
    x, *sample = points(rng, 4, 6)
    N = len(sample)

    working = Working()
    r2 = work_squared_distances(working, x, sample)
    added = working.let(r"\sum w_t", total(work_weights(working, r2, b, "r_t^2")))
    working.step(_(r"Divide the sum by $N b^d (2\pi)^{d/2}$, for $d = 2$ dimensions."), marks=2)
    p = working.let(rf"\hat p{x}", fraction(added, number(N) * number(b) ** 2 * TWO_PI)).value
    return Problem(
        _(
            r"A sample in two dimensions is @sample. Find the Parzen estimate $\hat p(x)$ with "
            "the spherical Gaussian kernel and the bandwidth $b = @b$, at $x = @x$. The bandwidth "
            "is the kernel's standard deviation.",
            b=b,
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: Parzen(bandwidth=b).fit(sample).pdf([x])[0],
        {
            _("The sum is divided by $b$, and not by $b^2$."): p * b,
            _("The sum is not divided by $b^2$."): p * b**2,
            _("The division by $N$ is left out."): p * N,
            _(r"The constant is $1/\sqrt{2\pi}$, as in one dimension."): p * ROOT_TWO_PI,
            _(r"The factor $1/(2\pi)$ is left out."): p * math.tau,
            _("The exponent has $b$ in place of $b^2$."): (
                sum(math.exp(-r.value / (2 * b)) for r in r2) / (N * b**2 * math.tau)
            ),
        },
    )
