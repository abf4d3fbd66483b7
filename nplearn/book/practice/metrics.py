"""Chapter 8: measuring a classifier on a test set."""

import math
from random import Random

import numpy as np

from ..language import _
from .problem import Problem, Working, in_maths, listed, paragraphs, require, table
from .terms import fraction, ln, number, total


def posterior_of_bad() -> str:
    return rf"P({in_maths(_('bad'))} \mid x)"


def predictions(rng: Random, count: int) -> tuple[list[float], list[bool], str]:
    """Return some loans' P(bad | x), whether each was bad, and the words that show them."""
    posteriors = [twentieths / 20 for twentieths in rng.sample(range(1, 20), count)]
    bad = [rng.random() < p for p in posteriors]
    require(1 < sum(bad) < count - 1)
    rows = [(t + 1, posteriors[t], _("bad") if bad[t] else _("good")) for t in range(count)]
    shown = table([_("Loan"), f"${posterior_of_bad()}$", _("True class")], rows)
    return (
        posteriors,
        bad,
        paragraphs(_("A classifier gives these posteriors on a test set."), shown),
    )


def log_loss(rng: Random) -> Problem:
    posteriors, bad, shown = predictions(rng, M := rng.randint(4, 5))

    working = Working()
    working.step(
        _(
            "A loan's loss is minus the natural logarithm of the probability given to its "
            "true class. For a good loan, that probability is $1 - @posterior$.",
            posterior=posterior_of_bad(),
        ),
        marks=2,
    )
    losses = [
        working.let(f"{in_maths(_('loss'))}_{t + 1}", -ln(p if bad[t] else number(1) - p))
        for t, p in enumerate(posteriors)
    ]
    working.step(_("The log loss is the mean of the losses."))
    added = working.let(in_maths(_("sum")), total(losses))
    mean = working.let(in_maths(_("log loss")), added / M).value
    P = np.array(posteriors)
    return Problem(
        paragraphs(shown, _("Find the log loss, with natural logarithms.")),
        working,
        lambda: -np.log(np.where(bad, P, 1 - P)).mean(),
        {
            _("The losses are added, and their mean is not taken."): added.value,
            _("The logarithms are to base 10."): mean / math.log(10),
            _("The minus sign is left out."): -mean,
            _("The posterior of the bad class is used for the good loans too."): -np.log(P).mean(),
            _("The predicted class is used, and not the true one."): -np.log(
                np.fmax(P, 1 - P)
            ).mean(),
        },
    )


def precision_and_recall(rng: Random) -> Problem:
    posteriors, bad, shown = predictions(rng, M := rng.randint(8, 10))
    threshold, of_precision = rng.choice([0.2, 0.3, 0.4]), rng.choice([True, False])
    require(threshold not in posteriors and 0.5 not in posteriors)

    def confusion(threshold: float) -> list[int]:
        pairs = [(p > threshold, is_bad) for p, is_bad in zip(posteriors, bad, strict=True)]
        return [pairs.count((said, true)) for said in (True, False) for true in (True, False)]

    def metric(precision: bool, threshold: float) -> float:
        TP, FP, FN, _TN = confusion(threshold)
        require(TP)
        return TP / (TP + (FP if precision else FN))

    TP, FP, FN, TN = confusion(threshold)
    require(FP and FN)
    flagged = listed(t for t, p in enumerate(posteriors, 1) if p > threshold)

    working = Working()
    working.step(_("The loans predicted to be bad are numbers @flagged.", flagged=flagged))
    working.step(
        _(
            "Count the true positives, $TP = @TP$, the false positives, $FP = @FP$, the false "
            "negatives, $FN = @FN$, and the true negatives, $TN = @TN$.",
            TP=TP,
            FP=FP,
            FN=FN,
            TN=TN,
        )
    )
    working.step(_("Precision is $TP / (TP + FP)$, and recall is $TP / (TP + FN)$."), marks=2)
    lines = [(_("recall"), FN), (_("precision"), FP)]
    for name, errors in lines if of_precision else reversed(lines):
        working.let(in_maths(name), fraction(TP, number(TP) + errors))
    task = _(
        "A loan is predicted to be bad if its posterior is above @threshold. With bad as "
        "the positive class, find the precision and the recall.",
        threshold=threshold,
    )
    final = (
        _("Your final answer is the precision.")
        if of_precision
        else _("Your final answer is the recall.")
    )
    return Problem(
        paragraphs(shown, f"{task} {final}"),
        working,
        lambda: metric(of_precision, threshold),
        {
            _("This is the recall.") if of_precision else _("This is the precision."): metric(
                not of_precision, threshold
            ),
            _("This is the accuracy."): (TP + TN) / M,
            _("The threshold is 0.5."): metric(of_precision, 0.5),
        },
    )
