"""Chapter 7: Laplace smoothing, of a feature's levels and of both kinds of bins."""

import math
from bisect import bisect_left
from collections.abc import Callable
from random import Random
from typing import Any

from ...binning import EqualFrequency, EqualWidth
from ...categorical import Categorical
from ...naive_bayes import NaiveBayes
from ..language import N_, _
from .problem import Problem, Working, in_maths, listed, paragraphs, require, table
from .terms import Term, fraction, number

FEATURES = {
    N_("housing"): [N_("own"), N_("rent"), N_("free"), N_("shared")],
    N_("purpose"): [N_("car"), N_("home"), N_("study"), N_("travel")],
    N_("job"): [N_("office"), N_("shop"), N_("farm"), N_("none")],
}


def draw_levels(rng: Random, feature: str, L: int) -> list[str]:
    return [_(level) for level in rng.sample(FEATURES[feature], L)]


def given(event: object, condition: str, letter: str = "P") -> str:
    return rf"{letter}({in_maths(str(event))} \mid {in_maths(condition)})"


def smoothed(n: int, N_C: int, k: int, L: int) -> Term:
    return fraction(number(n) + k, number(N_C) + number(k) * L)


def likelihood(model: Any, k: int, bad: list, good: list, value: Any) -> float:
    """Return the package's P(value | bad)."""
    classes = ["bad"] * len(bad) + ["good"] * len(good)
    fitted = NaiveBayes({"x": model}, smoothing=k).fit({"x": bad + good}, classes)
    return math.exp(fitted.predict_joint_log_proba({"x": [value]})[0, 0]) / fitted.priors_[0]


def smoothing_mistakes(n: int, N_C: int, N: int, k: int, L: int) -> dict[str, float]:
    return {
        _("The counts are not smoothed."): n / N_C,
        _("The denominator adds $k$, and not $k L$."): (n + k) / (N_C + k),
        _("The number of classes is taken as $L$."): (n + k) / (N_C + 2 * k),
        _("The denominator counts the loans of both classes."): (n + k) / (N + k * L),
    }


def by_class(heading: str, bad: list, good: list) -> str:
    return table([_("Class"), heading], [(_("bad"), listed(bad)), (_("good"), listed(good))])


def laplace(rng: Random) -> Problem:
    feature, k, L = rng.choice(list(FEATURES)), rng.randint(1, 3), rng.randint(3, 4)
    levels, feature = draw_levels(rng, feature, L), _(feature)
    bad, good = (
        rng.choices(levels[1:], k=rng.randint(4, 7)),
        rng.choices(levels, k=rng.randint(5, 8)),
    )
    require(len(set(bad)) == L - 1 and levels[0] in good)
    level = rng.choice(levels)
    n, N_C = bad.count(level), len(bad)

    working = Working()
    working.step(
        _(
            "Count the levels in the whole table, and not in one class: @levels. So $L = @L$.",
            L=L,
            levels=listed(sorted(levels)),
        )
    )
    working.step(
        _(
            'There are $N_C = @N_C$ bad loans. The count of "@level" in them is $n = @n$.',
            N_C=N_C,
            level=level,
            n=n,
        )
    )
    working.step(_("The smoothed probability is $(n + k) / (N_C + k L)$."))
    asked = given(level, _("bad"))
    working.let(asked, smoothed(n, N_C, k, L))
    return Problem(
        paragraphs(
            _(
                'The table lists the feature "@feature" for each loan of two classes.',
                feature=feature,
            ),
            by_class(feature.capitalize(), bad, good),
            _(
                "Find $@asked$, with Laplace smoothing and $k = @k$. The feature's levels are all "
                "those in the table.",
                asked=asked,
                k=k,
            ),
        ),
        working,
        lambda: likelihood(Categorical(), k, bad, good, level),
        smoothing_mistakes(n, N_C, N_C + len(good), k, L)
        | {
            _("Only the levels that occur in the class are counted."): (n + k) / (N_C + k * (L - 1))
        },
    )


def work_equal_width(working: Working, values: list[int], L: int) -> list[float]:
    low, high = min(values), max(values)
    working.step(
        _(
            "Divide the range of all the amounts into @L equal parts. The thresholds $t_i$ "
            "separate them.",
            L=L,
        )
    )
    width = working.let(in_maths(_("width")), (number(high) - low) / L)
    return [working.let(f"t_{i}", number(low) + number(i) * width).value for i in range(1, L)]


def work_equal_frequency(working: Working, values: list[int], L: int) -> list[float]:
    ordered, size = sorted(values), len(values) // L
    working.step(
        _(
            "Sort the amounts of both classes together: @ordered. Each bin takes @size of "
            "them, and each threshold $t_i$ lies midway between two neighbours.",
            size=size,
            ordered=listed(ordered),
        )
    )
    return [
        working.let(f"t_{i}", (number(ordered[i * size - 1]) + ordered[i * size]) / 2).value
        for i in range(1, L)
    ]


def sharing_a_bin(x: int, values: list[int], thresholds: list[float]) -> list[int]:
    require(not {x, *values} & set(thresholds))  # Books differ on where such a value goes.
    return sorted(v for v in values if bisect_left(thresholds, v) == bisect_left(thresholds, x))


def binned(rng: Random, cutting: str, binner: Any, cut: Callable, other_cut: Callable) -> Problem:
    (N, L), k = rng.choice([(9, 3), (12, 3), (12, 4)]), rng.randint(1, 3)
    x, *values = (int(3 + 60 * (i / 40) ** 2) + i for i in rng.sample(range(40), N + 1))  # Skewed.
    require(min(values) < x < max(values) and (max(values) - min(values)) % L == 0)
    N_C = rng.randint(4, N - 4)
    bad, good = values[:N_C], values[N_C:]

    working = Working()
    thresholds = cut(working, values, L)
    inside = sharing_a_bin(x, bad, thresholds)
    n, asked = len(inside), given(_("bin"), _("bad"))
    where = _(
        "The amount @x is in bin @place. Of the $N_C = @N_C$ bad loans, that bin holds $n = @n$.",
        x=x,
        N_C=N_C,
        n=n,
        place=bisect_left(thresholds, x) + 1,
    )
    which = _("The amounts that it holds are: @inside.", inside=listed(inside))
    working.step(f"{where} {which}" if inside else where)
    working.step(
        _("The bins are the levels, so $L = @L$. The probability is $(n + k) / (N_C + k L)$.", L=L),
        marks=2,
    )
    working.let(asked, smoothed(n, N_C, k, L))
    other = len(sharing_a_bin(x, bad, other_cut(Working(), values, L)))
    task = _(
        "A new loan has the amount @x. Find $@asked$ for its bin, with Laplace smoothing "
        "and $k = @k$.",
        x=x,
        asked=asked,
        k=k,
    )
    return Problem(
        paragraphs(
            _("The table lists the amount of each loan of two classes."),
            by_class(_("Amount"), bad, good),
            f"{_(cutting, L=L)} {task}",
        ),
        working,
        lambda: likelihood(binner(L), k, bad, good, x),
        smoothing_mistakes(n, N_C, N, k, L)
        | {_("Equal width and equal frequency are confused."): smoothed(other, N_C, k, L).value},
    )


def equal_width(rng: Random) -> Problem:
    cutting = N_(
        "Cut the amounts of both classes together into @L bins of equal width, from the smallest "
        "amount to the largest."
    )
    return binned(rng, cutting, EqualWidth, work_equal_width, work_equal_frequency)


def equal_frequency(rng: Random) -> Problem:
    cutting = N_(
        "Cut the amounts of both classes together into @L bins of equal frequency, with each "
        "threshold midway between two neighbours."
    )
    return binned(rng, cutting, EqualFrequency, work_equal_frequency, work_equal_width)
