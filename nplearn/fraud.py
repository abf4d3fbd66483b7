"""The course notes' worked fraud example, recomputed number by number from its table."""

import math
import warnings
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import Any

import pandas as pd

from . import datasets
from .binning import EqualFrequency
from .families import Exponential, Normal
from .naive_bayes import NaiveBayes

QUERY: dict[str, Any] = {
    "credit_history": "paid",
    "guarantor": "guarantor",
    "accommodation": "free",
    "account_balance": 759.07,
    "loan_amount": 8000,
}
CLASSES = {True: "fraud", False: "not fraud"}
# What the notes print, for fraud and for not fraud, in the order in which they multiply.
PRINTED = {
    "prior": ("0.3", "0.7"),
    "credit_history": ("0.2222", "0.2692"),
    "guarantor": ("0.2667", "0.1304"),
    "accommodation": ("0.2", "0.1739"),
    "account_balance": ("0.00039", "0.00077"),
    "score": ("0.000001386", "0.00000329"),
    "loan_amount": ("0.3333", "0.1923"),
    "score with the loan": ("0.0000004621", "0.0000006327"),
}
PRINTED_VERDICT = "not fraud"


def fit_model(table: pd.DataFrame | None = None, smoothing: float = 3) -> NaiveBayes:
    """Fit the notes' model: an exponential or normal balance, and four bins of loan amounts.

    Parameters
    ----------
    table : DataFrame, optional
        The loans. The default is ``datasets.load("fraud")``.
    smoothing : float, default 3
        The constant k in (count + k) / (class size + k × number of levels).

    Examples
    --------
    >>> from nplearn import fraud
    >>> print(f"{fraud.fit_model().explain(fraud.QUERY).posterior[True]:.6f}")
    0.418798
    """
    table = datasets.load("fraud") if table is None else table
    features = {
        "account_balance": {True: Exponential(), False: Normal()},
        "loan_amount": EqualFrequency(4),
    }
    return NaiveBayes(features, smoothing=smoothing).fit(table[list(QUERY)], table["fraud"])


def compare(table: pd.DataFrame | None = None) -> pd.DataFrame:
    """Set each number that the notes print beside its exact value, and redo the notes' rounding.

    Each score is prior × ∏ factors. No tolerance is used: the digits must come out the same.

    Parameters
    ----------
    table : DataFrame, optional
        The loans. The default is ``datasets.load("fraud")``.

    Returns
    -------
    DataFrame
        Indexed by ``quantity`` and ``class``. ``notes`` is what the notes print, as text;
        ``exact`` the unrounded value; ``step`` how the notes get from one to the other;
        ``redone`` what that step gives on this table; ``reproduced`` whether it is ``notes``.
        The two verdicts have the class "both", and their ``exact`` is P(fraud).

    Examples
    --------
    >>> from nplearn import fraud
    >>> fraud.compare().loc[("account_balance", "fraud"), ["notes", "step"]].tolist()
    ['0.00039', 'rate 0.00243172 rounded to 0.0024, then to 5 places']
    >>> bool(fraud.compare()["reproduced"].all())
    True
    """
    model = fit_model(table)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        explanation = model.explain(QUERY)  # The step of a dropped factor says so instead.
    rows: dict[tuple[str, str], tuple[str, float, str, str]] = {}
    exact, rounded = dict.fromkeys(CLASSES, 1.0), dict.fromkeys(CLASSES, Decimal(1))
    for quantity, printed in PRINTED.items():
        is_score = quantity.startswith("score")
        for (fraud, name), notes in zip(CLASSES.items(), printed, strict=True):
            if is_score:
                value = exact[fraud]
                redone, step = _redo_product(rounded[fraud], notes, cut_off=fraud)
            else:
                value = float(explanation.factors[fraud][quantity])
                if quantity in explanation.left_out:
                    redone = Decimal(1)
                    step = f"left out: the table says nothing of {QUERY[quantity]}"
                else:
                    redone, step = _redo_factor(quantity, fraud, value, model)
                exact[fraud] *= value
                rounded[fraud] *= redone
            rows[quantity, name] = notes, value, step, f"{redone.normalize():f}"
        if is_score:
            share = exact[True] / total if (total := sum(exact.values())) else math.nan
            verdict = CLASSES[exact[True] > exact[False]]
            key = quantity.replace("score", "verdict"), "both"
            rows[key] = PRINTED_VERDICT, share, "the larger score; exact is P(fraud)", verdict
    index = pd.MultiIndex.from_tuples(rows, names=["quantity", "class"])
    result = pd.DataFrame(list(rows.values()), index, ["notes", "exact", "step", "redone"])
    return result.assign(reproduced=result["notes"] == result["redone"])


def _redo_factor(name: str, fraud: bool, exact: float, model: NaiveBayes) -> tuple[Decimal, str]:
    if name != "account_balance":
        return _to_places(exact, 4), "rounded to 4 places"
    if not fraud:
        return _to_places(exact, 5), "rounded to 5 places"
    rate = model.table(name)[fraud]["rate"]
    short = float(_to_places(rate, 4))
    density = short * math.exp(-short * QUERY[name])
    return _to_places(density, 5), f"rate {rate:.6g} rounded to {short:g}, then to 5 places"


def _redo_product(product: Decimal, notes: str, cut_off: bool) -> tuple[Decimal, str]:
    redone = product.quantize(Decimal(notes), ROUND_DOWN if cut_off else ROUND_HALF_UP)
    return redone, f"rounded factors give {product:.5e}, {'cut off' if cut_off else 'rounded'}"


def _to_places(value: float, places: int) -> Decimal:
    return Decimal(f"{value:.{places}f}")
