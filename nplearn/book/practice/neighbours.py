"""Chapter 5: estimates from the distance to the k-th nearest observation."""

import math
from random import Random

from ...knn import KNNDensity, SmoothKNNDensity
from ..language import _
from .kernel_sums import ROOT_TWO_PI, points, work_kernels, work_squared_distances
from .problem import Problem, Working, listed, require
from .terms import PI, either, fraction, number, sqrt, total


def kth_smallest(distances: list, k: int) -> float:
    """Return it, if it equals no other distance: a tie would leave the k nearest in doubt."""
    d_k = sorted(distances)[k - 1]
    require(distances.count(d_k) == 1)
    return d_k


def work_distance(working: Working, x: int, sample: list[int], k: int) -> float:
    distances = [abs(x - x_t) for x_t in sample]
    d_k = kth_smallest(distances, k)
    working.step(
        _(
            "The distances from @x to the observations are @distances. Sorted, they are "
            "@ordered, so $d_@k(@x) = @d_k$.",
            x=x,
            k=k,
            d_k=d_k,
            distances=listed(distances),
            ordered=listed(sorted(distances)),
        )
    )
    return d_k


def knn(rng: Random) -> Problem:
    k, (x, *sample) = rng.randint(2, 4), rng.sample(range(1, 25), rng.randint(7, 9))
    sample.sort()
    N = len(sample)
    require(sample[0] < x < sample[-1])

    working = Working()
    d_k = work_distance(working, x, sample, k)
    working.step(_("The window has the width $2 d_k(x)$, so divide $k$ by $2 N d_k(x)$."), marks=2)
    p = working.let(rf"\hat p({x})", fraction(k, number(2) * N * d_k)).value
    return Problem(
        _(
            r"A sample is @sample. Find the k-nearest-neighbour estimate $\hat p(x)$ with $k = "
            "@k$, at $x = @x$.",
            k=k,
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: KNNDensity(k).fit(sample).pdf(x),
        {
            _("The window has the width $d_k$, and not $2 d_k$."): 2 * p,
            _("The division by $N$ is left out."): p * N,
            _("The distance is that to the nearest observation."): (
                k / (2 * N * min(abs(x - x_t) for x_t in sample))
            ),
            _("The distances are not sorted."): k / (2 * N * abs(x - sample[k - 1])),
        },
    )


def smooth_knn(rng: Random) -> Problem:
    k, (x, *sample) = rng.randint(2, 3), rng.sample(range(1, 15), 5)
    sample.sort()
    N = len(sample)

    working = Working()
    d_k = work_distance(working, x, sample, k)
    K = work_kernels(working, x, sample, d_k, f"d_{k}(x)")
    working.step(_("Add all the kernels, and divide by $N d_k(x)$."))
    added = working.let(r"\sum K", total(K))
    p = working.let(rf"\hat p({x})", fraction(added, number(N) * d_k)).value
    return Problem(
        _(
            r"A sample is @sample. Find the smoothed k-nearest-neighbour estimate $\hat p(x)$ "
            "with the Gaussian kernel and $k = @k$, at $x = @x$. Every observation has a kernel, "
            "whose standard deviation is $d_k(x)$.",
            k=k,
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: SmoothKNNDensity(k).fit(sample).pdf(x),
        {
            _("Only the kernels of the $k$ nearest observations are added."): (
                sum(sorted(K_t.value for K_t in K)[-k:]) / (N * d_k)
            ),
            _("The divisor is $2 N d_k$, as in the plain estimate."): p / 2,
            _("The sum is not divided by $d_k$."): p * d_k,
            _(r"The constant is $1/(2\pi)$, with no square root."): p / ROOT_TWO_PI,
            _(r"The factor $1/\sqrt{2\pi}$ is left out."): p * ROOT_TWO_PI,
            _("The estimate is the plain one, with no kernel."): k / (2 * N * d_k),
        },
    )


def knn_in_two_dimensions(rng: Random) -> Problem:
    k, (x, *sample) = rng.randint(2, 4), points(rng, 6, 7)
    N = len(sample)

    working = Working()
    r2 = [square.value for square in work_squared_distances(working, x, sample)]
    square = number(kth_smallest(r2, k))
    working.step(
        _(
            "Sorted, they are @ordered, so $d_@k(x) = @radius$. In two dimensions, the volume "
            r"$v_k(x)$ is the area of a circle, $\pi d_k(x)^2$.",
            k=k,
            ordered=listed(sorted(r2)),
            radius=sqrt(square),
        ),
        marks=2,
    )
    v_k = working.let(f"v_{k}(x)", either(PI * square, PI * sqrt(square) ** 2))
    working.step(_("Divide $k$ by $N v_k(x)$."))
    p, d_k = working.let(rf"\hat p{x}", fraction(k, number(N) * v_k)).value, sqrt(square).value
    return Problem(
        _(
            "A sample in two dimensions is @sample. Find the k-nearest-neighbour estimate "
            r"$\hat p(x)$ with $k = @k$, at $x = @x$. Use the Euclidean distance.",
            k=k,
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: KNNDensity(k).fit(sample).pdf([x])[0],
        {
            _("The volume is $2 d_k$, as in one dimension."): k / (N * 2 * d_k),
            _("The volume is the circle's circumference, and not its area."): k
            / (N * math.tau * d_k),
            _("The squared distance is taken as the radius."): p / square.value,
            _(r"The area has no factor $\pi$."): p * math.pi,
        },
    )
