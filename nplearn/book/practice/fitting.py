"""Chapter 6: fitting each of the four families."""

import math
from random import Random

import numpy as np

from ...families import Exponential, Normal, student_pdf
from ...mixture import em_step as next_mixture
from ..language import _
from .kernel_sums import FARTHEST, ROOT_TWO_PI, gaussian
from .problem import Problem, Working, listed, require
from .terms import TWO_PI, Term, either, exp, fraction, number, sqrt, total


def with_whole_mean(rng: Random, count: int, largest: int) -> list[int]:
    """Draw different whole numbers whose mean is one too, which keeps the deviations simple."""
    while sum(sample := rng.sample(range(1, largest + 1), count)) % count:
        pass
    return sample


def waits(rng: Random, count: int) -> list[int]:
    """Draw whole numbers that an exponential could have given."""
    mean = rng.randint(3, 8)
    sample = [math.ceil(-mean * math.log(1 - rng.random())) for _wait in range(count)]
    require(len(set(sample)) >= count - 1 and max(sample) < 30)
    return sample


def work_mean(working: Working, sample: list[int]) -> Term:
    return working.let(r"\bar x", working.let(r"\sum x^t", total(sample)) / len(sample))


def work_normal(working: Working, sample: list[int]) -> tuple[Term, Term]:
    """Write down the sample mean and the sample standard deviation."""
    mean = work_mean(working, sample)
    Q = working.let(r"\sum (x^t - \bar x)^2", total(number(x - mean.value) ** 2 for x in sample))
    return mean, working.let("s", sqrt(Q / (number(len(sample)) - 1)))


def work_normal_density(working: Working, name: str, x: int, mean: Term, s: Term) -> Term:
    z = working.let("z", (number(x) - mean) / s)
    require(0 < abs(z.value) < FARTHEST)
    return working.let(name, fraction(exp(-(z**2) / 2), s * sqrt(TWO_PI)))


def work_rate(working: Working, sample: list[int]) -> Term:
    mean = work_mean(working, sample)
    return working.let(r"\lambda", number(1) / mean)


def normal(rng: Random) -> Problem:
    sample, x = with_whole_mean(rng, rng.randint(4, 5), 15), rng.randint(1, 15)
    N = len(sample)

    working = Working()
    working.step(_("Find the mean, and then $s$. The sample variance divides by $N - 1$."), marks=2)
    mean, s = work_normal(working, sample)
    working.step(_(r"Put $z = (x - \bar x) / s$ into the normal density."), marks=2)
    p = work_normal_density(working, f"p({x})", x, mean, s).value

    def density(sigma: float) -> float:
        return gaussian((x - mean.value) / sigma) / sigma

    return Problem(
        _(
            "A sample is @sample. Fit a normal density, with the sample mean and the sample "
            "standard deviation $s$ (divisor $N - 1$, for $N$ observations). Find its value "
            "at $x = @x$.",
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: Normal().fit(sample).pdf(x),
        {
            _("The variance has the divisor $N$."): density(s.value * math.sqrt((N - 1) / N)),
            _("The variance is used in place of the standard deviation."): density(s.value**2),
            _("The density is not divided by $s$."): p * s.value,
            _(r"The constant is $1/(2\pi)$, with no square root."): p / ROOT_TWO_PI,
            _(r"The factor $1/\sqrt{2\pi}$ is left out."): p * ROOT_TWO_PI,
        },
    )


def exponential(rng: Random) -> Problem:
    sample, x = waits(rng, rng.randint(4, 6)), rng.randint(2, 9)

    working = Working()
    working.step(_(r"The rate $\lambda$ is one over the mean."), marks=2)
    rate = work_rate(working, sample)
    working.step(_(r"The density is $\lambda \exp(-\lambda x)$."))
    working.let(f"p({x})", rate * exp(-rate * x))
    mean = sum(sample) / len(sample)
    return Problem(
        _(
            "Some waiting times are @sample minutes. Fit an exponential density to them. Find "
            "its value at $x = @x$.",
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: Exponential().fit(sample).pdf(x),
        {
            _(r"The rate $\lambda$ is the mean, and not one over it."): mean * math.exp(-mean * x),
            _(r"The factor $\lambda$ of the exponential is left out."): math.exp(-x / mean),
            _("This is the probability of a wait up to $x$, and not the density."): 1
            - math.exp(-x / mean),
        },
    )


def student_t(rng: Random) -> Problem:
    sample = [*sorted(rng.sample(range(10), 4)), rng.randint(20, 40)]
    nu, sigma, mu = rng.randint(1, 3), rng.randint(2, 3), sample[2]

    working = Working()
    working.step(_(r"Find $z_t = (x^t - \mu) / \sigma$ for each observation."))
    z = [working.let(f"z_{t}", (number(x) - mu) / sigma) for t, x in enumerate(sample, 1)]
    working.step(_(r"Find each weight, $u_t = (\nu + 1) / (\nu + z_t^2)$."))
    u = [
        working.let(f"u_{t}", number(nu + 1) / (number(nu) + z_t**2)) for t, z_t in enumerate(z, 1)
    ]
    working.step(_("The new location is the weighted mean."), marks=2)
    top = working.let(r"\sum u_t x^t", total(u_t * x for u_t, x in zip(u, sample, strict=True)))
    working.let(r"\mu", fraction(top, working.let(r"\sum u_t", total(u))))

    def solve() -> float:
        p = student_pdf(np.array(sample), mu, sigma, nu)
        return np.average(sample, weights=p ** (2 / (nu + 1)))  # In proportion to uₜ.

    unscaled = [1 / (nu + (x - mu) ** 2) for x in sample]
    return Problem(
        _(
            "A sample is @sample. Student's t is being fitted to it, with the degrees of "
            r"freedom $\nu = @nu$ and the scale $\sigma = @sigma$ held fixed. The location is "
            r"now $\mu = @mu$. Give each observation $x^t$ the weight $u_t = (\nu + 1) / (\nu "
            r"+ z_t^2)$, where $z_t = (x^t - \mu) / \sigma$. Find the next location, which is "
            "the weighted mean.",
            nu=nu,
            sigma=sigma,
            mu=mu,
            sample=listed(sample),
        ),
        working,
        solve,
        {
            _("The mean is a plain one, with no weights."): sum(sample) / len(sample),
            _("The divisor is $N$, and not the sum of the weights."): top.value / len(sample),
            _(r"The differences $x^t - \mu$ are not divided by $\sigma$."): np.dot(unscaled, sample)
            / sum(unscaled),
            _("The location stays at the median."): mu,
        },
        _(
            "The outlier at @outlier has the smallest weight, so it moves the location little.",
            outlier=sample[-1],
        ),
    )


def em_step(rng: Random) -> Problem:
    sample, mu = sorted(rng.sample(range(9), 3)), sorted(rng.sample(range(1, 8), 2))
    tenths, sigma = rng.choice([2, 3, 4, 6, 7, 8]), rng.sample([1, 2, 3], 2)
    w, N = [tenths / 10, (10 - tenths) / 10], len(sample)
    require(all(abs(x - mu[j]) <= FARTHEST * sigma[j] for x in sample for j in (0, 1)))

    def height(x: int, j: int) -> Term:
        exponent = -((number(x) - mu[j]) ** 2) / (2 * sigma[j] ** 2)
        return fraction(w[j], sigma[j]) * exp(exponent)

    working = Working()
    working.step(
        _(
            r"For observation $t$ and component $j$, find $a_{tj} = (w_j / \sigma_j) \times "
            r"\exp(-(x^t - \mu_j)^2 / (2 \sigma_j^2))$. The factor $1 / \sqrt{2\pi}$ would "
            "cancel in the next step, so it is left out."
        ),
        marks=2,
    )
    a = [
        [working.let(f"a_{{{t}{j + 1}}}", height(x, j)) for j in (0, 1)]
        for t, x in enumerate(sample, 1)
    ]
    working.step(_("E step: the responsibility $r_{t1}$ of component 1 is its share of each pair."))
    r = [
        working.let(f"r_{{{t}1}}", fraction(own, own + other))
        for t, (own, other) in enumerate(a, 1)
    ]
    require(sum(0.1 < r_t.value < 0.9 for r_t in r) >= 2)
    pairs = list(zip(r, sample, strict=True))
    working.step(_("M step: find the component's size $N_1$, its weight and its mean."), marks=2)
    N_1 = working.let("N_1", total(r))
    working.let("w_1", N_1 / N)
    weighted = working.let(r"\sum r_{t1} x^t", total(r_t * x for r_t, x in pairs))
    mean = working.let(r"\mu_1", weighted / N_1)
    working.step(
        _(
            r"With the new mean, find $Q = \sum r_{t1} (x^t - \mu_1)^2$. The variance is $Q / "
            "N_1$."
        ),
        marks=2,
    )
    Q = working.let("Q", total(r_t * (number(x) - mean) ** 2 for r_t, x in pairs))
    # The variance is also m₂ − m₁². Both moments have the same r, so its rounding cancels.
    r_0 = [number(r_t.value) for r_t in r]
    m_1, m_2 = (
        total(r_t * x**n for r_t, x in zip(r_0, sample, strict=True)) / total(r_0) for n in (1, 2)
    )
    sd = working.let(r"\sigma_1", sqrt(either(Q / N_1, m_2 - m_1**2))).value

    def next_sd(weights: list) -> float:
        start = np.array([weights, mu, sigma], float)
        return next_mixture(np.array(sample), *start)[2][0]

    return Problem(
        _(
            "A sample is @sample. A mixture of two Gaussians starts with the weights $w_1 = "
            r"@w_1$ and $w_2 = @w_2$, the means $\mu_1 = @mu_1$ and $\mu_2 = @mu_2$, and the "
            r"standard deviations $\sigma_1 = @sigma_1$ and $\sigma_2 = @sigma_2$. Do one step "
            "of EM, and find the new weight, mean and standard deviation of component 1. Your "
            r"final answer is the new $\sigma_1$.",
            sample=listed(sample),
            w_1=w[0],
            w_2=w[1],
            mu_1=mu[0],
            mu_2=mu[1],
            sigma_1=sigma[0],
            sigma_2=sigma[1],
        ),
        working,
        lambda: next_sd(w),
        {
            _("The responsibilities leave out the weights."): next_sd([1, 1]),
            _(r"The responsibilities leave out $1 / \sigma_j$."): (
                next_sd([w[0] * sigma[0], w[1] * sigma[1]])
            ),
            _("The deviations are measured from the old mean."): math.hypot(sd, mean.value - mu[0]),
            _("The variance has the divisor $N$, and not $N_1$."): math.sqrt(Q.value / N),
            _("The square root is not taken."): sd**2,
        },
    )
