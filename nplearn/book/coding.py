"""The "Write it yourself" exercises: check the reader's own version of a chapter's method."""

from collections.abc import Callable
from typing import Any

from .case_runner import judge
from .coding_cases import cases
from .coding_exercises import EXERCISES


def run_cases(function: Callable[..., Any]) -> None:
    """Print whether the function passes its exercise's cases. Its name says which exercise.

    Examples
    --------
    >>> def parzen_pdf(x, sample, b):
    ...     return 1.0
    >>> run_cases(parzen_pdf)  # doctest: +ELLIPSIS
    Case 1 of 5 fails: one observation, at x itself.
    ...
    """
    if (name := getattr(function, "__name__", "")) not in EXERCISES:
        raise ValueError(
            "run_cases takes the function itself, with the name that its exercise gives it: "
            f"one of {', '.join(EXERCISES)}."
        )
    reports = [""]
    try:
        reports.append(judge(function, cases(name), reports.append).text)
    finally:  # The reader may have interrupted an endless loop.
        print(reports[-1])
