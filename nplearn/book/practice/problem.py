"""What a problem is, and which random draws are good enough to set."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from ..language import _
from .terms import Term, number, rounded

ANSWER_FIGURES = 3
NEAR = 0.01  # Careless rounding moves a result by less than this share of it.
MOST_DRAWS = 10_000


class UnsuitableDraw(Exception):
    """These numbers make a poor problem, so others are drawn."""


def require(condition: Any) -> None:
    if not condition:
        raise UnsuitableDraw


class Step(NamedTuple):
    marks: int
    text: str
    lines: list[str]


@dataclass
class Working:
    """The steps of a solution. `result` is the number that its last line reaches."""

    steps: list[Step] = field(default_factory=list)
    result: float = math.nan

    def step(self, text: str, marks: int = 1) -> None:
        self.steps.append(Step(marks, text, []))

    def let(self, name: str, calculation: Term) -> Term:
        """Write down one line, and return its result as printed."""
        result = number(calculation.value)
        sign = "=" if math.isclose(result.value, calculation.value) else r"\approx"
        self.steps[-1].lines.append(f"{name} = {calculation} {sign} {result}")
        self.result = result.value
        return result


@dataclass
class Problem:
    """A question in Markdown, with one number as its final answer.

    `solve` gets that number from the package. Each key of `mistakes` completes the sentence
    "You get this value if ...".
    """

    question: str
    working: Working
    solve: Callable[[], Any]
    mistakes: dict[str, float]
    conclusion: str = ""

    @cached_property
    def answer(self) -> float:
        return float(self.solve())

    @property
    def marks(self) -> int:
        return sum(step.marks for step in self.working.steps)

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that count as right."""
        return rounding_interval(self.answer, 0.5)

    def is_fair(self) -> bool:
        """Tell whether no mistake comes near the answer, and its last figure is beyond doubt."""
        result = self.working.result
        low, high = rounding_interval(result, 0.4)
        return (
            not any(math.isclose(v, result, rel_tol=3 * NEAR) for v in self.mistakes.values())
            and low < result < high
            and low < self.answer < high
            and rounded(result, ANSWER_FIGURES) == rounded(self.answer, ANSWER_FIGURES)
        )


def rounding_interval(value: float, units: float) -> tuple[float, float]:
    """Return the rounded answer, less and plus so many units of its last figure."""
    centre = rounded(value, ANSWER_FIGURES)
    margin = units * 10.0 ** (centre.adjusted() + 1 - ANSWER_FIGURES)
    return float(centre) - margin, float(centre) + margin


class Kind(NamedTuple):
    """A kind of problem, the chapter that teaches it, and whether the course notes do too."""

    chapter: int
    english_title: str
    draw: Callable[[Random], Problem]
    core: bool = True

    @property
    def title(self) -> str:
        return _(self.english_title)

    @property
    def name(self) -> str:
        return self.draw.__name__

    def problem(self, seed: int | str) -> Problem:
        """Return the first fair problem that the seed gives."""
        rng = Random(f"{self.name} {seed}")
        for _draw in range(MOST_DRAWS):
            try:
                if (problem := self.draw(rng)).is_fair():
                    return problem
            except UnsuitableDraw:
                continue
        raise RuntimeError(f"No draw of {self.name} is fair. Does its working reach its answer?")


def listed(values: Iterable[Any]) -> str:
    return ", ".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values)


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
