"""Run a reader's function on an exercise's cases, and report the first that fails.

The site runs this same file in the browser, so it may import only NumPy, the standard library and
`_`, for which coding-worker.js has a stand-in.
"""

import linecache
import math
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from numbers import Real
from typing import Any, NamedTuple, TypedDict

import numpy as np

from .language import _

TOLERANCE = 1e-6  # Relative.
EDITOR = "<your code>"  # The file name of what was typed in the page.


class Case(TypedDict):
    """One call, in numbers and lists that JSON can carry. Only a numbered case has an `about`."""

    about: str
    arguments: dict[str, Any]
    expected: float
    steps: dict[str, Any]
    note: str


class Report(NamedTuple):
    passed: bool
    text: str


Listener = Callable[[str], object]


def judge(function: Callable[..., Any], cases: list[Case], tell: Listener = str) -> Report:
    """Call the function on each case, until one fails.

    A call may never end. So before each, `tell` gets what to report if the reader stops it.
    """
    named = sum(bool(case["about"]) for case in cases)
    for number, case in enumerate(cases, 1):
        places = {"number": number, "named": named, "about": case["about"]}
        if case["about"]:
            unfinished = _("Case @number of @named did not finish: @about.", **places)
            title = _("Case @number of @named fails: @about.", **places)
        else:
            unfinished = _("The numbered cases pass, but a further one did not finish.")
            title = _("The numbered cases pass, but a further one fails.")
        tell(unfinished)
        value = _result(function, case)
        if isinstance(value, str):
            return Report(False, _failure(title, value, case))
        if not _close(value, case["expected"]):
            tell(_failure(title, _compare(value, case, []), case))
            factor = _common_factor(function, cases)
            return Report(False, _failure(title, _compare(value, case, factor), case))
    return Report(True, _("Correct. All @named cases pass.", named=named))


def judge_source(source: str, name: str, cases: list[Case], tell: Listener = str) -> Report:
    """Run the editor's text, and judge the function of that name in it."""
    linecache.cache[EDITOR] = (len(source), None, source.splitlines(keepends=True), EDITOR)
    names: dict[str, Any] = {"__name__": "__main__", "np": np}  # As in the chapter's notebook.
    with _restoring_modules(), np.errstate(), np.printoptions():
        try:
            exec(compile(source, EDITOR, "exec"), names)
        except (Exception, SystemExit) as error:
            return Report(False, _describe(error, EDITOR))
        if not callable(names.get(name)):
            return Report(False, _("Your code must define a function named @name.", name=name))
        return judge(names[name], cases, tell)


def _failure(title: str, fault: str, case: Case) -> str:
    return "\n".join([title, fault, "", _("The arguments were:"), _assignments(case["arguments"])])


@contextmanager
def _restoring_modules() -> Iterator[None]:
    """Undo a slip such as ``np.sum = 3``, which would otherwise break every later run."""
    names = [name for name in sys.modules if name.split(".")[0] in ("numpy", "math", "builtins")]
    before = [(vars(sys.modules[name]), vars(sys.modules[name]).copy()) for name in names]
    try:
        yield
    finally:
        for contents, saved in before:
            contents.update(saved)


def _close(value: float, expected: float) -> bool:
    return math.isclose(value, expected, rel_tol=TOLERANCE)


def _assignments(values: dict[str, Any], digits: int | None = None) -> str:
    starts = {f"  {name} = ": np.asarray(value) for name, value in values.items()}
    return "\n".join(
        start + np.array2string(value, separator=", ", prefix=start, precision=digits)
        for start, value in starts.items()
    )


def _result(function: Callable[..., Any], case: Case) -> float | str:
    """Return the function's number, or else say what it did instead."""
    # New arrays, so that a function that changes them spoils nothing.
    arguments = [np.array(v) if isinstance(v, list) else v for v in case["arguments"].values()]
    try:
        value = function(*arguments)
    except (Exception, SystemExit) as error:
        return _describe(error, getattr(getattr(function, "__code__", None), "co_filename", EDITOR))
    if value is None:
        return _("Your function returned None. Make it return the answer.")
    if isinstance(value, np.ndarray) and value.size != 1:
        return _("Your function must return one number, not an array of shape @s.", s=value.shape)
    value = value.item() if isinstance(value, np.ndarray) else value
    if not isinstance(value, Real):
        return _("Your function must return one number, not @value.", value=reprlib.repr(value))
    return float(value)


def _compare(value: float, case: Case, factor: list[str]) -> str:
    """Say only what the results show: a factor that is always off, and the right steps."""
    numbers = {"expected": f"{case['expected']:.7g}", "value": f"{value:.7g}"}
    lines = [_("Expected @expected, but your function returned @value.", **numbers), *factor]
    lines += ["", _("These steps lead to the expected value. Compare yours with them:")]
    return "\n".join([*lines, _assignments(case["steps"], 4), case["note"]]).rstrip()


def _common_factor(function: Callable[..., Any], cases: list[Case]) -> list[str]:
    """Name the one quantity by which every result is too large or too small, if there is one."""
    with redirect_stdout(None):  # These further calls must not bury what the reader printed.
        values: list[Any] = [_result(function, case) for case in cases]
    if any(isinstance(value, str) for value in values):
        return []
    known = [{"2": 2, "-1": -1} | case["arguments"] | case["steps"] for case in cases]
    for name in [name for name, value in known[0].items() if isinstance(value, Real)]:
        rows = [(v, c["expected"], k[name]) for v, c, k in zip(values, cases, known, strict=True)]
        if all(_close(value, expected * factor) for value, expected, factor in rows):
            return [_("In every case, yours is the expected value times @name.", name=name)]
        if all(_close(value * factor, expected) for value, expected, factor in rows):
            return [_("In every case, yours is the expected value divided by @name.", name=name)]
    return []


def _describe(error: BaseException, file: str) -> str:
    """Name the error, and the last line of the reader's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines += [error.lineno]
    summary = traceback.format_exception_only(error)
    message = "".join(part for part in summary if not part.startswith(" ")).strip()
    if not lines or not lines[-1]:
        return message
    title = _("Error on line @line:", line=lines[-1])
    return f"{title}\n  {linecache.getline(file, lines[-1]).strip()}\n{message}"
