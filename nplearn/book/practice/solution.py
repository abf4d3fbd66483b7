"""Write a problem's worked solution in Markdown."""

from ..language import N_, _, ngettext
from ..marking import ANSWER_FIGURES, rounded
from .problem import Problem

INSTRUCTIONS = N_(
    "Use a calculator, and show your working. Keep at least four significant figures in it, and "
    "give each final answer to three."
)
MARKING = N_(
    "Give a step its marks if the method is right, even if it uses a wrong number from an earlier "
    "step. The working is rounded to four significant figures, so last digits may differ."
)


def marks(count: int) -> str:
    return ngettext("@count mark", "@count marks", count)


def as_answer(value: float) -> str:
    digits = rounded(value, ANSWER_FIGURES)
    if (power := digits.adjusted()) < -5:
        return rf"${digits.scaleb(-power)} \times 10^{{{power}}}$"
    return f"${digits:f}$" if value else "$0$"


def solution(problem: Problem) -> str:
    steps = [
        f"{place}. {step.text} *({marks(step.marks)})*"
        + "".join(f"\n   - ${line}$" for line in step.lines)
        for place, step in enumerate(problem.working.steps, 1)
    ]
    answer = _("**Answer:** @answer.", answer=as_answer(problem.answer))
    mistakes = [f"- {as_answer(value)}: {cause}" for cause, value in problem.mistakes.items()]
    ending = [
        f"{answer} {problem.conclusion}".rstrip(),
        _("The usual mistakes give about these values."),
    ]
    return "\n\n".join([*steps, *ending, "\n".join(mistakes)])
