"""Chapter 6: fitting each of the four families."""

import math
from random import Random

import numpy as np

from ...families import Exponential, Normal, student_pdf
from ...mixture import em_step as next_mixture
from .kernel_sums import FARTHEST, ROOT_TWO_PI, gaussian
from .problem import Problem, Working, listed, require
from .terms import TWO_PI, Term, exp, fraction, number, sqrt, total


def with_whole_mean(rng: Random, count: int, largest: int) -> list[int]:
    """Draw different whole numbers whose mean is one too, which keeps the deviations simple."""
    while sum(sample := rng.sample(range(1, largest + 1), count)) % count:
        pass
    return sample


def waits(rng: Random, count: int) -> list[int]:
    """Draw whole numbers that an exponential could have given."""
    mean = rng.randint(3, 8)
    sample = [math.ceil(-mean * math.log(1 - rng.random())) for _ in range(count)]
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
    working.step("Find the mean, and then $s$. The sample variance divides by $N - 1$.", marks=2)
    mean, s = work_normal(working, sample)
    working.step(r"Put $z = (x - \bar x) / s$ into the normal density.", marks=2)
    p = work_normal_density(working, f"p({x})", x, mean, s).value

    def density(sigma: float) -> float:
        return gaussian((x - mean.value) / sigma) / sigma

    return Problem(
        f"A sample is {listed(sample)}. Fit a normal density, with the sample mean and the sample "
        f"standard deviation $s$ (divisor $N - 1$). Find its value at $x = {x}$.",
        working,
        lambda: Normal().fit(sample).pdf(x),
        {
            "your variance divides by $N$": density(s.value * math.sqrt((N - 1) / N)),
            "you use the variance in place of the standard deviation": density(s.value**2),
            "you leave $s$ out of the density's constant": p * s.value,
            r"you use $2\pi$, with no square root": p / ROOT_TWO_PI,
        },
    )


def exponential(rng: Random) -> Problem:
    sample, x = waits(rng, rng.randint(4, 6)), rng.randint(2, 9)

    working = Working()
    working.step("The fitted rate is one over the mean.", marks=2)
    rate = work_rate(working, sample)
    working.step(r"The density is $\lambda \exp(-\lambda x)$.")
    working.let(f"p({x})", rate * exp(-rate * x))
    mean = sum(sample) / len(sample)
    return Problem(
        f"Some waiting times are {listed(sample)} minutes. Fit an exponential density to them. "
        f"Find its value at $x = {x}$.",
        working,
        lambda: Exponential().fit(sample).pdf(x),
        {
            r"you take the mean as $\lambda$, and not one over it": mean * math.exp(-mean * x),
            r"you leave out the factor $\lambda$": math.exp(-x / mean),
            "you find the CDF, and not the density": 1 - math.exp(-x / mean),
        },
    )


def student_t(rng: Random) -> Problem:
    sample = [*sorted(rng.sample(range(10), 4)), rng.randint(20, 40)]
    nu, sigma, mu = rng.randint(1, 3), rng.randint(2, 3), sample[2]

    working = Working()
    working.step(r"Find $z_t = (x^t - \mu) / \sigma$ for each observation.")
    z = [working.let(f"z_{t}", (number(x) - mu) / sigma) for t, x in enumerate(sample, 1)]
    working.step(r"Find each weight, $u_t = (\nu + 1) / (\nu + z_t^2)$.")
    u = [
        working.let(f"u_{t}", number(nu + 1) / (number(nu) + z_t**2)) for t, z_t in enumerate(z, 1)
    ]
    working.step("The new location is the weighted mean.", marks=2)
    top = working.let(r"\sum u_t x^t", total(u_t * x for u_t, x in zip(u, sample, strict=True)))
    working.let(r"\mu", fraction(top, working.let(r"\sum u_t", total(u))))

    def solve() -> float:
        p = student_pdf(np.array(sample), mu, sigma, nu)
        return np.average(sample, weights=p ** (2 / (nu + 1)))  # In proportion to uₜ.

    unscaled = [1 / (nu + (x - mu) ** 2) for x in sample]
    return Problem(
        rf"A sample is {listed(sample)}. Student's t is being fitted to it, with $\nu = {nu}$ and "
        rf"$\sigma = {sigma}$ held fixed. The location is now $\mu = {mu}$. Give each observation "
        r"the weight $u_t = (\nu + 1) / (\nu + z_t^2)$, and find the next location.",
        working,
        solve,
        {
            "you take the plain mean, with no weights": sum(sample) / len(sample),
            "you divide by $N$, and not by the sum of the weights": top.value / len(sample),
            r"you do not divide $x^t - \mu$ by $\sigma$": np.dot(unscaled, sample) / sum(unscaled),
            "you keep the median": mu,
        },
        f"The outlier at {sample[-1]} has the smallest weight, so it moves the location little.",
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
        r"For observation $t$ and component $j$, find $a_{tj} = (w_j / \sigma_j) \times "
        r"\exp(-(x^t - \mu_j)^2 / (2 \sigma_j^2))$. The factor $1 / \sqrt{2\pi}$ would cancel in "
        "the next step, so it is left out.",
        marks=2,
    )
    a = [
        [working.let(f"a_{{{t}{j + 1}}}", height(x, j)) for j in (0, 1)]
        for t, x in enumerate(sample, 1)
    ]
    working.step("E step: the responsibility of component 1 is its share of each pair.")
    r = [
        working.let(f"r_{{{t}1}}", fraction(own, own + other))
        for t, (own, other) in enumerate(a, 1)
    ]
    require(sum(0.1 < r_t.value < 0.9 for r_t in r) >= 2)
    pairs = list(zip(r, sample, strict=True))
    working.step("M step: find the component's size $N_1$, its weight and its mean.", marks=2)
    N_1 = working.let("N_1", total(r))
    working.let("w_1", N_1 / N)
    weighted = working.let(r"\sum r_{t1} x^t", total(r_t * x for r_t, x in pairs))
    mean = working.let(r"\mu_1", weighted / N_1)
    working.step(
        r"With the new mean, find $Q = \sum r_{t1} (x^t - \mu_1)^2$. The variance is $Q / N_1$.",
        marks=2,
    )
    Q = working.let("Q", total(r_t * (number(x) - mean) ** 2 for r_t, x in pairs))
    sd = working.let(r"\sigma_1", sqrt(Q / N_1)).value

    def next_sd(weights: list) -> float:
        start = np.array([weights, mu, sigma], float)
        return next_mixture(np.array(sample), *start)[2][0]

    return Problem(
        f"A sample is {listed(sample)}. A mixture of two Gaussians starts with $w_1 = {w[0]}$, "
        rf"$\mu_1 = {mu[0]}$, $\sigma_1 = {sigma[0]}$ and $w_2 = {w[1]}$, $\mu_2 = {mu[1]}$, "
        rf"$\sigma_2 = {sigma[1]}$. Do one step of EM, and find the new weight, mean and standard "
        r"deviation of component 1. Your final answer is the new $\sigma_1$.",
        working,
        lambda: next_sd(w),
        {
            "you leave the weights out of the responsibilities": next_sd([1, 1]),
            r"you leave $1 / \sigma_j$ out of the responsibilities": (
                next_sd([w[0] * sigma[0], w[1] * sigma[1]])
            ),
            "you measure the deviations from the old mean": math.hypot(sd, mean.value - mu[0]),
            "your variance divides by $N$, and not by $N_1$": math.sqrt(Q.value / N),
            "you do not take the square root": sd**2,
        },
    )
