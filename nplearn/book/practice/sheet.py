"""Draw the problems of a sheet, and write them and their solutions in Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..language import _, ngettext, translated
from .problem import Kind, Problem
from .questions import LETTERS, Question
from .solution import INSTRUCTIONS, MARKING, marks, solution

MOST_REPEATS = 100  # So many draws in a row with nothing new: the kind has run out of numbers.


class Item(NamedTuple):
    """One numbered part of a sheet."""

    name: str
    title: str
    task: Problem | Question


def different_problems(kind: Kind, seed: int | str) -> Iterator[Problem]:
    """Yield problems of one kind, and no question twice while there are others."""
    seen, last_new = set(), 0
    for draw in count():
        problem = kind.problem(f"{seed} {draw}")
        if problem.question not in seen or draw - last_new > MOST_REPEATS:
            seen.add(problem.question)
            last_new = draw
            yield problem


def sheets(seed: int, plan: Sequence[Kind | Question]) -> Iterator[list[Item]]:
    """Yield a sheet for each student: other numbers, and the same questions' options reordered."""
    supply = {kind: different_problems(kind, seed) for kind in plan if isinstance(kind, Kind)}
    for student in count():
        yield [
            Item(one.name, one.title, next(supply[one]))
            if isinstance(one, Kind)
            else Item(one.name, one.kind.title, one.shuffled(f"{seed} {student}"))
            for one in plan
        ]


def as_text(text: str) -> str:
    """Keep Markdown from reading a name or a title as marks, maths or HTML."""
    return re.sub(r"[\\`*_\[\]<>&$#|~!]", r"\\\g<0>", " ".join(text.split()))


def name_line(label: str = "") -> str:
    return _("Name: @name", name=as_text(label or "_" * 30))


def instructions(items: Sequence[Item], solutions: bool) -> str:
    total = marks(sum(item.task.marks for item in items))
    size = ngettext("@count problem, @marks.", "@count problems, @marks.", len(items), marks=total)
    sentences = [size]
    if any(isinstance(item.task, Problem) for item in items):
        sentences.append(_(MARKING if solutions else INSTRUCTIONS))
    if any(isinstance(item.task, Question) for item in items) and not solutions:
        sentences.append(_("Where a problem has options, choose the one that is right."))
    return " ".join(sentences)


def item_markdown(
    place: int, item: Item, solutions: bool, *, pictures: bool = False, links: bool = False
) -> str:
    """Return a problem under its heading. `links` is for a page that stands beside the chapters."""
    task = item.task
    heading = _(
        "Problem @place: @title (@marks)", place=place, title=item.title, marks=marks(task.marks)
    )
    if isinstance(task, Problem):
        asked = task.question
    else:
        options = [translated(option.text) for option in task.options]
        asked = f"{task.markdown(pictures)}\n\n{lettered(dict(zip(LETTERS, options, strict=True)))}"
    parts = [f"## {heading}", asked]
    if solutions:
        answered = solution(task) if isinstance(task, Problem) else replies(task, links)
        parts += [f"**{_('Solution')}**", answered]
    return "\n\n".join(parts)


def lettered(texts: dict[str, str]) -> str:
    return "\n".join(f"- **{letter}.** {text}" for letter, text in texts.items())


def replies(question: Question, links: bool) -> str:
    others = {
        letter: translated(option.reply)
        for letter, option in zip(LETTERS, question.options, strict=True)
    }
    answer = _("**Answer:** @answer.", answer=question.answer)
    return "\n\n".join(
        [
            f"{answer} {others.pop(question.answer)} *({marks(question.marks)})*",
            _("Why the other options are wrong:"),
            lettered(others),
            where_explained(question, ".ipynb" if links else None),
        ]
    )


def where_explained(question: Question, suffix: str | None) -> str:
    """Name the question's section. With the `suffix` of the chapter's file, link to it too."""
    section = translated(question.section)
    if suffix:
        section = f"[{section}]({question.kind.page}{suffix}#{question.anchor})"
    return _('The book explains this under "@section".', section=section)
