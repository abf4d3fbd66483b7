"""Chapter 6: the Kolmogorov-Smirnov statistic, AIC and BIC."""

import math
from random import Random

import numpy as np

from ...families import Exponential, Normal
from ...goodness import ks_statistic
from .fitting import waits, work_rate
from .problem import Problem, Working, listed, require, table
from .terms import exp, ln, number


def ks(rng: Random) -> Problem:
    sample, rate = rng.sample(range(1, 16), rng.randint(4, 5)), rng.choice([0.1, 0.125, 0.2, 0.25])
    N, ordered = len(sample), sorted(sample)

    working = Working()
    working.step("Sort the sample, and find the model's CDF at each observation.")
    F = [working.let(f"F({x})", number(1) - exp(-number(rate) * x)) for x in ordered]
    working.step(
        f"At each observation, the empirical CDF steps up by $1/{N}$. Find the gap between $F$ and "
        "the top of each step."
    )
    tops = [working.let(f"T_{i}", abs(number(i) / N - F_i)).value for i, F_i in enumerate(F, 1)]
    working.step("Find the gap between $F$ and the foot of each step.")
    feet = [abs(F_i - number(i) / N) for i, F_i in enumerate(F)]
    gaps = [working.let(f"B_{i}", gap).value for i, gap in enumerate(feet, 1)]
    widest = gaps.index(max(gaps))
    require(max(gaps) > max(tops))  # Otherwise the tops alone would give the right answer.
    working.step(f"$D$ is the largest of all the gaps. It is $B_{widest + 1}$.")
    working.let("D", feet[widest])

    def statistic(x: list[int]) -> float:
        return float(ks_statistic(Exponential().fit([1 / rate]).cdf(x)))

    return Problem(
        f"Some waiting times are {listed(sample)} minutes. A model says that they are exponential "
        rf"with $\lambda = {rate}$, so that $F(x) = 1 - \exp(-\lambda x)$. Find the "
        "Kolmogorov-Smirnov statistic $D$.",
        working,
        lambda: statistic(ordered),
        {
            "you compare $F$ with only the top of each step": max(tops),
            "you do not sort the sample": statistic(sample),
            r"you use $\exp(-\lambda x)$ as the CDF": (
                float(ks_statistic(np.exp(-rate * np.array(ordered))))
            ),
        },
    )


def aic(rng: Random) -> Problem:
    sample = waits(rng, rng.randint(4, 5))
    N, rival = len(sample), round(Normal(ddof=0).fit(sample).score(sample), 1)

    working = Working()
    working.step("Fit the exponential: its rate is one over the mean.")
    rate = work_rate(working, sample)
    working.step(r"Its log-likelihood is $N \ln \lambda - \lambda \sum x^t$.")
    ell = working.let(r"\hat\ell", number(N) * ln(rate) - rate * sum(sample))
    working.step(
        r"$\text{AIC} = 2m - 2\hat\ell$, and lower is better. The normal has $m = 2$ parameters, "
        "and the exponential has $m = 1$.",
        marks=2,
    )
    other = working.let(r"\text{AIC of the normal}", number(2) * 2 - number(2) * rival).value
    own = working.let(r"\text{AIC of the exponential}", number(2) * 1 - number(2) * ell).value
    require(abs(own - other) > 0.5)
    return Problem(
        f"Some waiting times are {listed(sample)} minutes. A normal density fitted to them has the "
        rf"log-likelihood $\hat\ell = {rival}$. Fit an exponential. Which family does AIC prefer? "
        "Your final answer is the AIC of the exponential.",
        working,
        lambda: 2 * 1 - 2 * Exponential().fit(sample).score(sample),
        {
            "you count two parameters for the exponential": own + 2,
            "you leave out the term $2m$": own - 2,
            r"you add $2\hat\ell$, and do not subtract it": 2 + 2 * ell.value,
            "you use logarithms to base 10": 2 - 2 * ell.value / math.log(10),
        },
        f"AIC prefers the {'exponential' if own < other else 'normal'}.",
    )


def bic(rng: Random) -> Problem:
    N, n = 10 * rng.randint(4, 30), rng.randint(2, 3)
    small, tenths = rng.choice(["normal", "Student's t"]), rng.randint(15 * N, 25 * N)
    ell = [-tenths / 10, (rng.randint(20, 90 * n) - tenths) / 10]
    m = [2 if small == "normal" else 3, 3 * n - 1]

    working = Working()
    parameters = r"$\mu$ and $\sigma$" if m[0] == 2 else r"$\mu$, $\sigma$ and $\nu$"
    working.step(
        f"Model A has {m[0]} parameters: {parameters}. Each component of model B has a weight, a "
        "mean and a standard deviation, but the last weight follows from the others."
    )
    m_B = working.let("m_B", number(3) * n - 1)
    working.step(r"$\text{BIC} = m \ln N - 2\hat\ell$. Find the difference in each of its terms.")
    penalty = working.let(r"\text{penalty}", (m_B - m[0]) * ln(N))
    gain = working.let(r"\text{gain}", number(2) * (number(ell[1]) - ell[0]))
    working.step("Subtract. The model with the lower BIC is preferred.", marks=2)
    difference = working.let(r"\text{BIC}_B - \text{BIC}_A", penalty - gain).value
    require(abs(difference) > 2)

    def with_price(price: float) -> float:
        """Return B's criterion less A's, if each parameter costs this much."""
        return (m[1] * price - 2 * ell[1]) - (m[0] * price - 2 * ell[0])

    rows = [(f"A: {small}", f"${ell[0]}$"), (f"B: mixture of {n} Gaussians", f"${ell[1]}$")]
    return Problem(
        f"Two models are fitted to $N = {N}$ observations, with all their parameters free.\n\n"
        f"{table(['Model', 'Log-likelihood'], rows)}\n\n"
        r"Which model does BIC prefer? Your final answer is $\text{BIC}_B - \text{BIC}_A$.",
        working,
        lambda: with_price(math.log(N)),
        {
            "you count every weight of the mixture as a parameter": with_price(math.log(N))
            + math.log(N),
            "you use AIC": with_price(2),
            "you use the logarithm to base 10": with_price(math.log10(N)),
            "you do not double the log-likelihoods": with_price(math.log(N)) + gain.value / 2,
            "you subtract in the other order": -difference,
        },
        f"BIC prefers model {'B' if difference < 0 else 'A'}.",
    )
