"""Chapter 4: the Mahalanobis distance, and a kernel that uses it."""

import math
from random import Random

from ...parzen import Parzen
from ..language import _
from .kernel_sums import Point, points, work_weights
from .problem import Problem, Working, require
from .terms import TWO_PI, Term, either, fraction, number, sqrt, total


class Covariance:
    """A 2 × 2 covariance matrix of small whole numbers, whose features are correlated."""

    def __init__(self, rng: Random) -> None:
        self.s_11, self.s_22 = rng.sample(range(2, 10), 2)
        self.s_12 = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])
        self.det = self.s_11 * self.s_22 - self.s_12**2
        require(self.det > 1)
        self.rows = [[self.s_11, self.s_12], [self.s_12, self.s_22]]

    def __str__(self) -> str:
        return matrix(self.s_11, self.s_12, self.s_22)

    def work_inverse(self, working: Working) -> None:
        working.step(
            _(
                "To invert $S$, swap its diagonal entries, change the sign of the others, and "
                r"divide by the determinant: $S^{-1} = \dfrac{1}{@det} @swapped$.",
                det=self.det,
                swapped=matrix(self.s_22, -self.s_12, self.s_11),
            )
        )
        working.let(r"\det S", number(self.s_11) * self.s_22 - number(self.s_12) ** 2)

    def work_distance(self, working: Working, v: Point, index: str = "") -> Term:
        """Write down vᵀ S⁻¹ v."""
        v_1, v_2 = map(number, v)
        cross = number(2 * abs(self.s_12)) * v_1 * v_2
        first, last = number(self.s_22) * v_1**2, number(self.s_11) * v_2**2
        Q = working.let(f"Q{index}", (first - cross if self.s_12 > 0 else first + cross) + last)
        a, c, d = (fraction(entry, self.det) for entry in (self.s_22, -self.s_12, self.s_11))
        by_rounded_inverse = v_1 * (a * v_1 + c * v_2) + v_2 * (c * v_1 + d * v_2)
        return working.let(f"D{index}^2", either(Q / self.det, by_rounded_inverse))

    def form(self) -> str:
        sign = "-" if self.s_12 > 0 else "+"
        return f"{self.s_22} v_1^2 {sign} {2 * abs(self.s_12)} v_1 v_2 + {self.s_11} v_2^2"


def matrix(first: int, between: int, last: int) -> str:
    return rf"\begin{{pmatrix}} {first} & {between} \\ {between} & {last} \end{{pmatrix}}"


def mahalanobis(rng: Random) -> Problem:
    S, (x, y) = Covariance(rng), points(rng, 2, 7)
    v_1, v_2 = v = x[0] - y[0], x[1] - y[1]

    working = Working()
    S.work_inverse(working)
    working.step(
        _(
            r"With $v = x - y = @v$, the squared distance is $D^2 = v^\top S^{-1} v = Q / \det "
            "S$, where $Q = @form$.",
            v=v,
            form=S.form(),
        ),
        marks=2,
    )
    D2 = S.work_distance(working, v)
    working.step(_("Take the square root."))
    working.let("D", sqrt(D2))

    def solve() -> float:
        at_y, at_x = Parzen(bandwidth=S.rows).fit([y]).logpdf([y, x])
        return math.sqrt(2 * (at_y - at_x))  # A kernel falls by the factor exp(−D²/2).

    def length(first: float, between: float, last: float) -> float:
        return math.sqrt(first * v_1**2 + 2 * between * v_1 * v_2 + last * v_2**2)

    root_det = math.sqrt(S.det)
    return Problem(
        _(
            "Two features have the covariance matrix $S = @S$. Find the Mahalanobis distance "
            "$D$ between $x = @x$ and $y = @y$.",
            S=S,
            x=x,
            y=y,
        ),
        working,
        solve,
        {
            _("The square root is not taken."): D2.value,
            _("The distance is the Euclidean one."): length(1, 0, 1),
            _("The matrix $S$ is used in place of its inverse."): length(S.s_11, S.s_12, S.s_22),
            _("The covariance of the two features is ignored."): length(1 / S.s_11, 0, 1 / S.s_22),
            _("The inverse keeps the sign of the entries off the diagonal."): (
                length(S.s_22, S.s_12, S.s_11) / root_det
            ),
            _("The inverse does not swap the diagonal entries."): (
                length(S.s_11, -S.s_12, S.s_22) / root_det
            ),
        },
    )


def mahalanobis_kernel(rng: Random) -> Problem:
    S, b = Covariance(rng), rng.choice([0.5, 1.5, 2])
    x, *sample = points(rng, 3, 6)
    N, v = len(sample), [(x[0] - x_t[0], x[1] - x_t[1]) for x_t in sample]

    working = Working()
    S.work_inverse(working)
    working.step(
        _(
            "The differences $v = x - x^t$ are $@first$ and $@second$. Each squared distance "
            r"is $D^2 = v^\top S^{-1} v = Q / \det S$, where $Q = @form$.",
            first=v[0],
            second=v[1],
            form=S.form(),
        ),
        marks=2,
    )
    D2 = [S.work_distance(working, v_t, f"_{t}") for t, v_t in enumerate(v, 1)]
    added = working.let(r"\sum w_t", total(work_weights(working, D2, b, "D_t^2")))
    working.step(
        _(r"Divide the sum by $N b^d (2\pi)^{d/2} \sqrt{\det S}$, for $d = 2$ dimensions.")
    )
    divisor = number(N) * number(b) ** 2 * TWO_PI * sqrt(number(S.det))
    p = working.let(rf"\hat p{x}", fraction(added, divisor)).value
    return Problem(
        _(
            r"Two observations are @first and @second. Find their Parzen estimate $\hat p(x)$ "
            "with the Gaussian kernel and the bandwidth $b = @b$, at $x = @x$. Use the "
            "Mahalanobis distance, with the given covariance matrix $S = @S$. The kernel's "
            "covariance is $b^2 S$.",
            b=b,
            x=x,
            S=S,
            first=sample[0],
            second=sample[1],
        ),
        working,
        lambda: Parzen(bandwidth=[[b**2 * s for s in r] for r in S.rows]).fit(sample).pdf([x])[0],
        {
            _(r"The division by $\sqrt{\det S}$ is left out."): p * math.sqrt(S.det),
            _(r"The divisor has $\det S$, with no square root."): p / math.sqrt(S.det),
            _("The sum is divided by $b$, and not by $b^2$."): p * b,
            _(r"The factor $1/(2\pi)$ is left out."): p * math.tau,
            _("The exponent has the Euclidean distance."): (
                sum(math.exp(-(math.hypot(*v_t) ** 2) / (2 * b**2)) for v_t in v) / divisor.value
            ),
        },
    )
