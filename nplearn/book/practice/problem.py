"""What a problem is, and which random draws are good enough to set."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from ..language import _
from ..marking import ANSWER_FIGURES, AnswerKey, place_of, rounded
from .terms import WORKING_FIGURES, Term, either, number

# Each is a share of the answer.
ONE_ROUNDING = 5 / 10**WORKING_FIGURES  # The most that rounding one step can do, as at 1.0005.
MOST_SLACK = 0.01  # Beyond this, the working does not settle the answer's second figure.
APART = 3 * MOST_SLACK  # Room for the slack of the answer and of a mistake, and for rounding both.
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
    """The steps of a solution. `result` is the number that its last line reaches.

    Rounding every operation can move that number by the share `slack` of it.
    """

    steps: list[Step] = field(default_factory=list)
    result: float = math.nan
    slack: float = 0

    def step(self, text: str, marks: int = 1) -> None:
        self.steps.append(Step(marks, text, []))

    def let(self, name: str, calculation: Term) -> Term:
        """Write down one line, and return its result as printed."""
        result = either(number(calculation.value), calculation)
        sign = "=" if math.isclose(result.value, calculation.value) else r"\approx"
        self.steps[-1].lines.append(f"{name} = {calculation} {sign} {result}")
        self.result = result.value
        # The same steps in another order may round once more.
        self.slack = result.error / abs(result.value) + ONE_ROUNDING if result.value else 0
        return result


@dataclass
class Problem:
    """A question in Markdown, with one number as its final answer.

    `solve` gets that number from the package. `mistakes` has a sentence for each usual
    mistake, and the value that it gives.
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

    @cached_property
    def key(self) -> AnswerKey:
        return AnswerKey(
            self.answer,
            slack=self.working.slack,
            mistakes=self.mistakes,
            conclusion=self.conclusion,
        )

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that count as right."""
        return self.key.limits

    def is_fair(self) -> bool:
        """Tell whether the answer survives rounding, and no mistake comes near it."""
        result = self.working.result
        printed, unit = rounded(result, ANSWER_FIGURES), 10.0 ** place_of(ANSWER_FIGURES, result)
        return (
            self.working.slack < MOST_SLACK
            and not any(math.isclose(v, result, rel_tol=APART) for v in self.mistakes.values())
            # The printed steps must reach the printed answer, and not by a near tie.
            and abs(result - float(printed)) < 0.4 * unit
            and abs(self.answer - float(printed)) < 0.4 * unit
            and printed == rounded(self.answer, ANSWER_FIGURES)
        )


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


def in_maths(words: str) -> str:
    return rf"\text{{{words}}}"


def paragraphs(*texts: str) -> str:
    return "\n\n".join(texts)


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
