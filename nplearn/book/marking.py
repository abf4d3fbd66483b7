"""The one rule that marks a number, for the exercises and for the practice problems."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

from .language import _, ngettext

ANSWER_FIGURES = 3
CLOSE = 0.02  # Working with two or three figures often misses the answer by this share of it.


def denoised(value: float) -> float:
    """Drop the last digits of a float, so that 0.1 + 0.2 is 0.3."""
    return float(f"{value + 0.0:.12g}")


def place_of(figure: int, value: float) -> int:
    """Return the power of ten of a significant figure."""
    return Decimal(str(denoised(value))).adjusted() + 1 - figure


def rounded_at(place: int, value: float) -> Decimal:
    """Round at a power of ten, with a half going up as it does by hand."""
    return Decimal(str(denoised(value))).quantize(Decimal(1).scaleb(place), ROUND_HALF_UP)


def rounded(value: float, figures: int) -> Decimal:
    return rounded_at(place_of(figures, value), value)


class Reply(NamedTuple):
    """The verdict is "right", "wrong", or "short" for the answer with too few figures."""

    verdict: str
    message: str


@dataclass(frozen=True)
class AnswerKey:
    """An answer, the precision that is asked for, and the values that usual mistakes give.

    Rounding in the working can move a result by the share `slack` of it. A value is right if it
    rounds as such a result does, at so many significant `figures` or, if given, `decimals`.
    A relative `tolerance` replaces all three. A right value is told the `conclusion` that follows
    from it, such as the predicted class, because only the number is checked.

    Examples
    --------
    >>> key = AnswerKey(0.06847, slack=0.001)
    >>> [key.reply(value).verdict for value in (0.0685, 0.0684, 0.068, 0.0683)]
    ['right', 'right', 'short', 'wrong']
    >>> AnswerKey(0.61, mistakes={"You halved it.": 0.3046}).reply(0.30).message
    'Not yet. You may have made this mistake: You halved it.'
    """

    answer: float = field(repr=False)
    figures: int = ANSWER_FIGURES
    decimals: int | None = None
    slack: float = 0
    tolerance: float | None = None
    mistakes: Mapping[str, float] = field(default_factory=dict)
    conclusion: str = field(default="", repr=False)

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that count as right."""
        if self.tolerance is None:
            return self._rounding_like(self.answer, self.slack)
        return within(self.tolerance, self.answer)

    def reply(self, value: float) -> Reply:
        value = denoised(value)

        def inside(limits: tuple[float, float]) -> bool:
            return limits[0] <= value <= limits[1]

        if inside(self.limits):
            correct = f"{_('Correct.')} {self.conclusion}".rstrip()
            if self.tolerance is not None or inside(self._rounding_like(self.answer, 0)):
                return Reply("right", correct)
            answer = f"{rounded_at(self._last_place(self.answer), self.answer):f}"
            note = _(
                "The answer is @answer, but rounding in the working can move its last figure.",
                answer=answer,
            )
            return Reply("right", f"{correct} {note}")

        # A cause describes the wrong working. Without a colon before it, it reads as the rule.
        causes = [cause for cause, limits in self._mistake_limits.items() if inside(limits)]
        causes = causes or [
            cause for cause, short in self._short_mistakes.items() if value in short
        ]
        if value in self._short_answers:
            sentences = [_("The answer rounds to this, but it needs more figures."), self._asked()]
            sentences += [_("This mistake can also give it:"), *causes] if causes else []
            return Reply("short", " ".join(sentences))
        if len(causes) > 1:
            sentences = [_("You may have made one of these mistakes:"), *causes]
        elif causes:
            sentences = [_("You may have made this mistake:"), *causes]
        elif self.tolerance is None and inside(within(CLOSE, self.answer)):
            sentences = [_("This is close. If you rounded in the working, keep more figures.")]
        elif self.mistakes:
            sentences = [_("None of the usual mistakes gives this value. Check each step.")]
        else:
            sentences = []
        return Reply("wrong", " ".join([_("Not yet."), *sentences]))

    def table(self) -> dict[str, Any]:
        """Tabulate `reply` for the site, where the first range that holds a value answers it."""
        closed = [self._rounding_like(self.answer, 0), self.limits, within(CLOSE, self.answer)]
        edges = sorted({end for ends in [*closed, *self._mistake_limits.values()] for end in ends})
        otherwise = self.reply(math.nan)
        # Ask at an irrational share of each range, because its middle may be a short answer.
        rows = [(a, b, self.reply(a + (b - a) / math.pi)) for a, b in pairwise(edges)]
        # A single value needs a row of its own only where the ranges would answer it differently.
        for value in chain(self._short_answers, *self._short_mistakes.values(), edges):
            found = next((reply for low, high, reply in rows if low <= value <= high), otherwise)
            if found != (reply := self.reply(value)):
                rows.insert(0, (value, value, reply))
        ranges = [{"low": low, "high": high, **reply._asdict()} for low, high, reply in rows]
        return {"ranges": ranges, "otherwise": otherwise._asdict()}

    def _last_place(self, value: float) -> int:
        return place_of(self.figures, value) if self.decimals is None else -self.decimals

    def _rounding_like(self, result: float, slack: float) -> tuple[float, float]:
        place = self._last_place(result)
        low, high = (rounded_at(place, end) for end in within(slack, result))
        half = Decimal(5).scaleb(place - 1)
        return float(low - half), float(high + half)

    def _shortened(self, result: float, fewest_figures: int) -> list[float]:
        """Round a result to each number of figures that is less than was asked for."""
        places = range(self._last_place(result) + 1, place_of(fewest_figures, result) + 1)
        ends = within(self.slack, result)
        return [float(rounded_at(place, end)) for place in places for end in ends]

    @cached_property
    def _short_answers(self) -> list[float]:
        return self._shortened(self.answer, 1) if self.tolerance is None else []

    @cached_property
    def _short_mistakes(self) -> dict[str, list[float]]:
        # One figure would fit too many other workings.
        return {cause: self._shortened(value, 2) for cause, value in self.mistakes.items()}

    @cached_property
    def _mistake_limits(self) -> dict[str, tuple[float, float]]:
        # A mistake's value comes from rounded working too, so the slack counts twice.
        return {
            cause: self._rounding_like(value, 2 * self.slack) if value else (0, 0)
            for cause, value in self.mistakes.items()
        }

    def _asked(self) -> str:
        if self.decimals is None:
            return ngettext(
                "Give @count significant figure.", "Give @count significant figures.", self.figures
            )
        if self.decimals > 0:
            return ngettext(
                "Give @count decimal place.", "Give @count decimal places.", self.decimals
            )
        return _("Round it to the nearest @unit.", unit=10**-self.decimals)


def within(share: float, value: float) -> tuple[float, float]:
    return denoised(value - share * abs(value)), denoised(value + share * abs(value))
