"""Check a numeric answer without giving it away."""

from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from IPython.display import display

from .language import _
from .marking import ANSWER_FIGURES, AnswerKey
from .prose import translated_markdown


@dataclass(frozen=True)
class Exercise:
    """An exercise's answer, a hint, and the precision that the question asks for.

    A value is right if it rounds to the same number as the answer, at so many significant
    `figures` or, if given, at so many `decimals`. If rounding in the working can change that
    number, give the share by which it can move the answer as `slack`. A question that has a range
    of right answers gives a relative `tolerance` instead; 0 asks for the exact value.

    Examples
    --------
    >>> third = Exercise(answer=1 / 3, hint="Divide.")
    >>> third.accepts(0.333), third.accepts(0.334)
    (True, False)
    >>> Exercise(answer=1500.9, hint="Differentiate.", decimals=0).limits
    (1500.5, 1501.5)
    """

    answer: float = field(repr=False)
    hint: str
    tolerance: float | None = None
    _: KW_ONLY
    figures: int = ANSWER_FIGURES
    decimals: int | None = None
    slack: float = 0

    @property
    def key(self) -> AnswerKey:
        return AnswerKey(self.answer, self.figures, self.decimals, self.slack, self.tolerance)

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that count as right."""
        return self.key.limits

    def accepts(self, value: float) -> bool:
        """Tell whether a value is close enough to the answer."""
        return self.key.reply(float(value)).verdict == "right"

    def check(self, value: Any = None, *after_a_comma: Any) -> None:
        """Say whether the reader's value is right, and give the hint if it is wrong."""
        display({"text/markdown": self._reply(value, after_a_comma)}, raw=True)

    def verify(self, value: float) -> None:
        """Fail unless the worked solution reaches the answer that `check` expects."""
        if not self.accepts(value):
            raise AssertionError(f"The solution gives {value}; the check expects {self.answer}.")

    def _reply(self, value: Any, after_a_comma: tuple) -> str:
        if value is None:
            return _(
                "Replace `None` with your answer and run the cell. A wrong answer gets a hint."
            )
        entries = np.asarray(value, dtype=object).ravel()
        if after_a_comma or len(entries) != 1:
            return _("The answer is one number, with no comma: type `0.25` or `1500`.")
        if not isinstance(entries[0], Real):
            return _(
                "The answer is one number, with no quotes and no unit. Type it as Python, such as "
                "`0.25`, `2 / (5 * 3)` or `10 ** 0.5`."
            )
        verdict, message = self.key.reply(float(entries[0]))
        hint = translated_markdown(self.hint)
        return f"**{message}** {hint}" if verdict == "wrong" else f"**{message}**"
