"""Choose what a sheet sets. The kinds, and so the marks, do not depend on the seed."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, zip_longest
from random import Random

from ..language import _
from . import ALL_KINDS, AnyKind
from .problem import Kind
from .questions import QUESTION_KINDS, Question, QuestionKind

MOST_PROBLEMS = 200
Choice = AnyKind | Question


def named(name: str) -> Sequence[Choice]:
    """Return the kind or the question that has this name. "why" is each chapter's questions."""
    known: dict[str, Sequence[Choice]] = {kind.name: [kind] for kind in ALL_KINDS}
    known["why"] = QUESTION_KINDS
    known |= {one.name: [one] for kind in QUESTION_KINDS for one in kind.questions}
    for spelling in name, name.lower().replace("-", "_"):
        if spelling in known:
            return known[spelling]
    refusal = _("No kind is named @name. --list prints the names.", name=repr(name))
    near = difflib.get_close_matches(name, known, 1)
    raise ValueError(" ".join([refusal, *(_("Did you mean @name?", name=one) for one in near)]))


def check_count(count: int) -> None:
    if not 1 <= count <= MOST_PROBLEMS:
        raise ValueError(
            _("A sheet has from 1 to @most problems, and not @n.", most=MOST_PROBLEMS, n=count)
        )


def kind_of(choice: Choice) -> AnyKind:
    return choice.kind if isinstance(choice, Question) else choice


def choose(seed: int, choices: Sequence[Choice], problems: int | None) -> list[Kind | Question]:
    """Return each choice once, or so many problems taken from each chapter in turn."""
    if problems is not None:
        check_count(problems)
        choices = in_turn(list(dict.fromkeys(choices)), problems)
    unused = {
        kind: [one for one in shuffled(kind, seed) if one not in choices]
        for kind in choices
        if isinstance(kind, QuestionKind)
    }
    for kind, questions in unused.items():
        if choices.count(kind) > len(questions):
            raise ValueError(
                _("@kind has only @n questions.", kind=kind.name, n=len(kind.questions))
            )
    return [unused[one].pop() if isinstance(one, QuestionKind) else one for one in choices]


def shuffled(kind: QuestionKind, seed: int) -> list[Question]:
    return Random(f"{kind.name} {seed}").sample(kind.questions, len(kind.questions))


def in_turn(choices: list[Choice], problems: int) -> list[Choice]:
    chapters: dict[int, list[Choice]] = {}
    # A short sheet reaches the introduction, which has no calculation, last.
    for choice in sorted(choices, key=lambda choice: kind_of(choice).chapter == 0):
        chapters.setdefault(kind_of(choice).chapter, []).append(choice)
    turns = chain.from_iterable(zip_longest(*map(repeated, chapters.values())))
    taken = list(islice(filter(None, turns), problems))
    if len(taken) < problems:
        raise ValueError(
            _("That choice has only @n questions, and not @asked.", n=len(taken), asked=problems)
        )
    return sorted(taken, key=choices.index)


def repeated(choices: list[Choice]) -> Iterator[Choice]:
    """Yield a chapter's longest core problem, a question and then the rest, again and again."""
    kinds = [one for one in choices if isinstance(one, Kind)]
    kinds.sort(key=lambda kind: (not kind.core, -kind.problem(0).marks))
    order = [*kinds[:1], *(one for one in choices if not isinstance(one, Kind)), *kinds[1:]]
    for used in count():
        if not (left := [one for one in order if used < stock(one)]):
            return
        yield from left


def stock(choice: Choice) -> int:
    """Return how often one sheet can set it."""
    if isinstance(choice, QuestionKind):
        return len(choice.questions)
    return 1 if isinstance(choice, Question) else MOST_PROBLEMS


def within(choices: Iterable[Choice], chapters: Iterable[int], core: bool) -> list[Choice]:
    wanted = set(chapters)
    kinds = {kind for kind in ALL_KINDS if kind.chapter in wanted and (kind.core or not core)}
    return [choice for choice in choices if kind_of(choice) in kinds]
