"""Chapter 6: the Kolmogorov-Smirnov statistic, AIC and BIC."""

import math
from random import Random

import numpy as np

from ...families import Exponential, Normal
from ...goodness import ks_statistic
from ..language import _
from .fitting import waits, work_rate
from .problem import Problem, Working, in_maths, listed, paragraphs, require, table
from .terms import exp, ln, number


def ks(rng: Random) -> Problem:
    sample, rate = rng.sample(range(1, 16), rng.randint(4, 5)), rng.choice([0.1, 0.125, 0.2, 0.25])
    N, ordered = len(sample), sorted(sample)

    working = Working()
    working.step(_("Sort the sample, and find the model's CDF at each observation."))
    F = [working.let(f"F({x})", number(1) - exp(-number(rate) * x)) for x in ordered]
    working.step(
        _(
            "At each observation, the empirical CDF steps up by $1/@N$. Find the gap $T_i$ "
            "between $F$ and the top of each step.",
            N=N,
        )
    )
    tops = [working.let(f"T_{i}", abs(number(i) / N - F_i)).value for i, F_i in enumerate(F, 1)]
    working.step(_("Find the gap $B_i$ between $F$ and the foot of each step."))
    feet = [abs(F_i - number(i) / N) for i, F_i in enumerate(F)]
    gaps = [working.let(f"B_{i}", gap).value for i, gap in enumerate(feet, 1)]
    widest = gaps.index(max(gaps))
    require(max(gaps) > max(tops))  # Otherwise the tops alone would give the right answer.
    working.step(_("The statistic $D$ is the largest of all the gaps. It is $B_@i$.", i=widest + 1))
    working.let("D", feet[widest])

    def statistic(x: list[int]) -> float:
        return float(ks_statistic(Exponential().fit([1 / rate]).cdf(x)))

    return Problem(
        _(
            "Some waiting times are @sample minutes. A model says that they are exponential "
            r"with the rate $\lambda = @rate$, so that their CDF is $F(x) = 1 - \exp(-\lambda "
            "x)$. Find the Kolmogorov-Smirnov statistic $D$.",
            rate=rate,
            sample=listed(sample),
        ),
        working,
        lambda: statistic(ordered),
        {
            _("The CDF is compared with only the top of each step."): max(tops),
            _("The sample is not sorted."): statistic(sample),
            _(r"The CDF is taken as $\exp(-\lambda x)$."): (
                float(ks_statistic(np.exp(-rate * np.array(ordered))))
            ),
        },
    )


def aic(rng: Random) -> Problem:
    sample = waits(rng, rng.randint(4, 5))
    N, rival = len(sample), round(Normal(ddof=0).fit(sample).score(sample), 1)

    working = Working()
    working.step(_("Fit the exponential: its rate is one over the mean."))
    rate = work_rate(working, sample)
    working.step(_(r"Its log-likelihood is $N \ln \lambda - \lambda \sum x^t$."))
    ell = working.let(r"\hat\ell", number(N) * ln(rate) - rate * sum(sample))
    working.step(
        _(
            r"$\text{AIC} = 2m - 2\hat\ell$, and lower is better. The normal has $m = 2$ "
            "parameters, and the exponential has $m = 1$."
        ),
        marks=2,
    )
    other = working.let(in_maths(_("AIC of the normal")), number(2) * 2 - number(2) * rival).value
    own = working.let(in_maths(_("AIC of the exponential")), number(2) * 1 - number(2) * ell).value
    require(abs(own - other) > 0.5)
    return Problem(
        _(
            "Some waiting times are @sample minutes. A normal density fitted to them has the "
            r"log-likelihood $\hat\ell = @rival$. Fit an exponential. Which family does AIC "
            r"prefer? Your final answer is the AIC of the exponential. With $m$ parameters and "
            r"natural logarithms, AIC is $2m - 2\hat\ell$.",
            rival=rival,
            sample=listed(sample),
        ),
        working,
        lambda: 2 * 1 - 2 * Exponential().fit(sample).score(sample),
        {
            _("The exponential is given two parameters."): own + 2,
            _("The term $2m$ is left out."): own - 2,
            _(r"The term $2\hat\ell$ is added, and not subtracted."): 2 + 2 * ell.value,
            _("The logarithms are to base 10."): 2 - 2 * ell.value / math.log(10),
        },
        _("AIC prefers the exponential.") if own < other else _("AIC prefers the normal."),
    )


def bic(rng: Random) -> Problem:
    # Each BIC stays near 100 or below, so that four figures of each settle their difference.
    N, n = 5 * rng.randint(6, 12), rng.randint(2, 3)
    m, tenths = [rng.randint(2, 3), 3 * n - 1], rng.randint(5 * N, 9 * N)
    ell = [-tenths / 10, (rng.randint(5, 50 * n) - tenths) / 10]

    working = Working()
    working.step(
        _(
            "Model A has @count parameters: @symbols. Each component of model B has a weight, "
            "a mean and a standard deviation, but the last weight follows from the others.",
            count=m[0],
            symbols=listed([r"$\mu$", r"$\sigma$", r"$\nu$"][: m[0]]),
        )
    )
    m_B = working.let("m_B", number(3) * n - 1)
    working.step(
        _(
            r"With $m$ parameters and the log-likelihood $\hat\ell$, $\text{BIC} = m \ln N - "
            r"2\hat\ell$."
        )
    )
    BIC_A = working.let(r"\text{BIC}_A", number(m[0]) * ln(N) - number(2) * ell[0])
    BIC_B = working.let(r"\text{BIC}_B", m_B * ln(N) - number(2) * ell[1])
    working.step(_("Subtract. The model with the lower BIC is preferred."), marks=2)
    difference = working.let(r"\text{BIC}_B - \text{BIC}_A", BIC_B - BIC_A).value
    require(abs(difference) > 2)

    def with_price(price: float) -> float:
        """Return B's criterion less A's, if each parameter costs this much."""
        return (m[1] * price - 2 * ell[1]) - (m[0] * price - 2 * ell[0])

    small = _("A: normal") if m[0] == 2 else _("A: Student's t")
    rows = [(small, f"${ell[0]}$"), (_("B: mixture of @n Gaussians", n=n), f"${ell[1]}$")]
    return Problem(
        paragraphs(
            _(
                "Two models are fitted to $N = @N$ observations, with all their parameters free.",
                N=N,
            ),
            table([_("Model"), _("Log-likelihood")], rows),
            _(
                r"With $m$ free parameters and the log-likelihood $\hat\ell$, BIC is "
                r"$m \ln N - 2\hat\ell$."
            ),
            _(r"Which model does BIC prefer? Your final answer is $\text{BIC}_B - \text{BIC}_A$."),
        ),
        working,
        lambda: with_price(math.log(N)),
        {
            _("Every weight of the mixture is counted as a parameter."): with_price(math.log(N))
            + math.log(N),
            _("The criterion is AIC."): with_price(2),
            _("The logarithms are to base 10."): with_price(math.log10(N)),
            _("The log-likelihoods are not doubled."): with_price(math.log(N)) + ell[1] - ell[0],
            _("The subtraction is in the other order."): -difference,
        },
        _("BIC prefers model @model.", model="B" if difference < 0 else "A"),
    )
