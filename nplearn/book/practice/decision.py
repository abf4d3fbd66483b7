"""Chapter 7: a whole naive Bayes decision, from a new table."""

import math
from bisect import bisect_left
from random import Random

from ...binning import EqualFrequency
from ...families import Exponential, Normal
from ...naive_bayes import NaiveBayes
from ..language import _
from .fitting import waits, with_whole_mean, work_normal, work_normal_density, work_rate
from .kernel_sums import ROOT_TWO_PI, gaussian
from .levels import FEATURES, draw_levels, given, sharing_a_bin, smoothed, work_equal_frequency
from .problem import Problem, Working, in_maths, listed, paragraphs, require, table
from .terms import exp, fraction, number, product

N, L = 9, 3  # Rows, and the levels or bins of each counted feature.


def naive_bayes(rng: Random) -> Problem:
    feature, k, size = rng.choice(list(FEATURES)), rng.randint(1, 3), rng.randint(4, 5)
    sizes, rows = (size, N - size), (slice(size), slice(size, N))
    levels, feature, names = draw_levels(rng, feature, L), _(feature), (_("bad"), _("good"))
    level, *column = rng.choices(levels, k=N + 1)
    require(len(set(column)) == L)
    amount, *amounts = rng.sample(range(10, 100, 2), N + 1)
    balances = sorted(waits(rng, size)) + sorted(with_whole_mean(rng, N - size, 20))
    balance = rng.choice(balances) + 1
    classes = [0] * size + [1] * (N - size)
    order = rng.sample(range(N), N)

    working = Working()
    working.step(_("The prior of a class is its share of the rows. It is not smoothed."))
    priors = [
        working.let(f"P({in_maths(C)})", number(N_C) / N)
        for C, N_C in zip(names, sizes, strict=True)
    ]
    factors = [[prior] for prior in priors]

    def work_counts(event: str, counts: list[int]) -> None:
        for C, n, N_C, own in zip(names, counts, sizes, factors, strict=True):
            own.append(working.let(given(event, C), smoothed(n, N_C, k, L)))

    with_level = [column[own].count(level) for own in rows]
    working.step(
        _(
            'The feature "@feature" has $L = @L$ levels. The count $n$ of "@level" is @bad in '
            "the bad class and @good in the good. For a class of $N_C$ loans, smooth it with "
            "$(n + k) / (N_C + k L)$.",
            feature=feature,
            L=L,
            level=level,
            bad=with_level[0],
            good=with_level[1],
        )
    )
    work_counts(level, with_level)

    working.step(
        _(
            "Fit an exponential to the bad loans' balances: @balances.",
            balances=listed(balances[:size]),
        ),
        2,
    )
    rate = work_rate(working, balances[:size])
    factors[0].append(working.let(given(balance, names[0], "p"), rate * exp(-rate * balance)))
    working.step(
        _("Fit a normal to the good loans' balances: @balances.", balances=listed(balances[size:])),
        2,
    )
    mean, s = work_normal(working, balances[size:])
    factors[1].append(work_normal_density(working, given(balance, names[1], "p"), balance, mean, s))

    thresholds = work_equal_frequency(working, amounts, L)
    in_bin = [len(sharing_a_bin(amount, amounts[own], thresholds)) for own in rows]
    working.step(
        _(
            "The amount @amount is in bin @place. Its count is @bad in the bad class and "
            "@good in the good. Smooth each, with $L = @L$.",
            amount=amount,
            L=L,
            place=bisect_left(thresholds, amount) + 1,
            bad=in_bin[0],
            good=in_bin[1],
        )
    )
    work_counts(_("bin"), in_bin)

    working.step(_("The score of a class is its prior times its three factors."))
    bad, good = (
        working.let(f"{in_maths(_('score'))}({in_maths(C)})", product(own))
        for C, own in zip(names, factors, strict=True)
    )
    working.step(_("Divide by the sum of the scores, and choose the class with the larger score."))
    asked = rf"P({in_maths(names[0])} \mid x)"
    posterior = working.let(asked, fraction(bad, bad + good)).value
    require(0.1 < posterior < 0.9 and abs(posterior - 0.5) > 0.05)
    require(posterior > 0.5 or rng.random() < 0.3)  # Or guessing "good" would usually win.

    def solve() -> float:
        models = {"balance": {0: Exponential(), 1: Normal()}, "amount": EqualFrequency(L)}
        loans = {"level": column, "balance": balances, "amount": amounts}
        query = {"level": level, "balance": balance, "amount": amount}
        return NaiveBayes(models, smoothing=k).fit(loans, classes).predict_proba(query)[0, 0]

    def share(scores: list[float]) -> float:
        require(any(scores))
        return scores[0] / sum(scores)

    def with_smoothing(k: int, L: int) -> float:
        counts = [(with_level[C] + k) * (in_bin[C] + k) / (sizes[C] + k * L) ** 2 for C in (0, 1)]
        return share([sizes[C] * densities[C] * counts[C] for C in (0, 1)])

    densities, sigma = [own[2].value for own in factors], s.value * math.sqrt(1 - 1 / sizes[1])
    narrower = gaussian((balance - mean.value) / sigma) / sigma / densities[1]
    cells = list(zip(column, balances, amounts, (names[C] for C in classes), strict=True))
    headings = [feature.capitalize(), _("Balance"), _("Amount"), _("Class")]
    return Problem(
        paragraphs(
            _("A bank has these @N loans.", N=N),
            table(headings, [cells[i] for i in order]),
            _(
                "Build a naive Bayes classifier. For the balance, fit an exponential to the bad "
                "loans, and a normal to the good ones (divisor $N - 1$, for $N$ good loans). Cut "
                "the amounts of both classes together into @L bins of equal frequency, with each "
                "threshold midway between two neighbours. Use Laplace smoothing with $k = @k$ for "
                "the levels and the bins, but not for the priors.",
                L=L,
                k=k,
            ),
            _(
                "For a new loan $x$, the balance is @balance, the amount is @amount, and the "
                'feature "@feature" has the level "@level". Which class is predicted? Your final '
                "answer is $@asked$.",
                balance=balance,
                amount=amount,
                feature=feature,
                level=level,
                asked=asked,
            ),
        ),
        working,
        solve,
        {
            _("The score is not divided by the sum of the scores."): bad.value,
            _("This is the posterior of the good class."): 1 - posterior,
            _("The priors are left out."): share([bad.value / sizes[0], good.value / sizes[1]]),
            _("The counts are not smoothed."): with_smoothing(0, L),
            _("The denominator adds $k$, and not $k L$."): with_smoothing(k, 1),
            _("The normal's variance has the divisor $N$."): share(
                [bad.value, good.value * narrower]
            ),
            _(r"The factor $1/\sqrt{2\pi}$ is left out."): share(
                [bad.value, good.value * ROOT_TWO_PI]
            ),
            _(r"The factor $\lambda$ of the exponential is left out."): (
                share([bad.value / rate.value, good.value])
            ),
        },
        _("The loan is predicted to be bad.")
        if posterior > 0.5
        else _("The loan is predicted to be good."),
    )
