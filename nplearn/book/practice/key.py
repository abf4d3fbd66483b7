"""The answers of a class's sheets, as a table for a spreadsheet. It records who has which sheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..language import _
from .problem import Problem
from .sheet import Item
from .students import Student

HEADINGS = ["sheet", "id", "name", "problem", "kind", "marks", "answer", "lowest", "highest"]
# A spreadsheet would make a formula, a number, a truth value or a date of such a name.
NOT_READ_AS_TEXT = re.compile(r"[\W\d_].*|true|false|[a-z]+[\W\d]*\d", re.IGNORECASE)
# Any other ID stays as it is, so that a spreadsheet reads it as it reads the gradebook's.
FORMULA = re.compile(r"[=+\-@'].*")


class Key(NamedTuple):
    students: list[Student]  # In the order of their sheets.
    answers: list[list[str]]


def answers(sheets: Sequence[Sequence[Item]]) -> Iterator[list[str]]:
    """Yield the key's rows without the students. A question's answer is a letter, with no range."""
    for number, items in enumerate(sheets, 1):
        for place, (kind, _title, task) in enumerate(items, 1):
            if isinstance(task, Problem):
                answer = [f"{value:.6g}" for value in (task.answer, *task.limits)]
            else:
                answer = [task.answer, "", ""]
            yield [str(number), str(place), kind, str(task.marks), *answer]


def key_text(students: Sequence[Student], sheets: Sequence[Sequence[Item]]) -> str:
    text = io.StringIO()
    text.write("\N{BYTE ORDER MARK}")  # Without it, Excel does not read the file as UTF-8.
    table = csv.writer(text)
    table.writerow(HEADINGS)
    for number, *rest in answers(sheets):
        id_, name = students[int(number) - 1]
        table.writerow([number, guarded(id_, FORMULA), guarded(name, NOT_READ_AS_TEXT), *rest])
    return text.getvalue()


def guarded(text: str, misread: re.Pattern[str]) -> str:
    return f"'{text}" if misread.fullmatch(text) else text


def read_key(path: Path) -> Key:
    """Refuse a key that was edited, because writing it again would lose the lecturer's work."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            headings, *rows = csv.reader(file)
        if headings != HEADINGS or any(len(row) != len(HEADINGS) for row in rows):
            raise ValueError
        students = {int(row[0]): Student(*(c.removeprefix("'") for c in row[1:3])) for row in rows}
        in_order = [students[number] for number in range(1, len(students) + 1)]
    except (ValueError, KeyError, csv.Error):
        raise ValueError(
            _(
                "@path is not a key as this version writes it, so it is not replaced. If you "
                'added to it, keep a copy, remove what you added, and save it as "CSV UTF-8". '
                "Otherwise choose another name with --output: the same --seed, options and order "
                "of the list give the same problems.",
                path=path,
            )
        ) from None
    return Key(in_order, [[row[0], *row[3:]] for row in rows])
