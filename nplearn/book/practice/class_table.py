"""Read a class list's file as rows of cells, and find its headings and the columns to use."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..language import _
from .class_words import TEST_STUDENT, role, squeezed

MOST_BYTES = 1_000_000
SEPARATORS = ",\t;|"


class Doubt(Exception):
    """A line that cannot be read for certain. The arguments are its `Row` and the cause."""


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Columns(NamedTuple):
    names: list[int]
    id: int | None

    @property
    def used(self) -> list[int]:
        return self.names if self.id is None else [self.id, *self.names]


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes  # Only a file of names needs the extra.

    if not path.is_file():
        raise ValueError(
            _("--students needs a number or a file of names. There is no file @path.", path=path)
        )
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(_("@path is over 1 MB, which is too large for a class list.", path=path))
    decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp949"]).best()
    if decoded is None or re.search(r"[\x00-\x08\x0e-\x1f]", str(decoded)):
        raise ValueError(
            _(
                "@path is a workbook, or text in an unknown encoding. In Excel, save it as "
                '"CSV UTF-8".',
                path=path,
            )
        )
    return unicodedata.normalize("NFC", str(decoded))


def rows(text: str, separator: str, strict: bool = True) -> list[Row]:
    """Return the rows that have a letter or a digit. A quoted cell may run over several lines."""
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    found, start = [], 0
    try:
        for cells in reader:
            typed = "".join(lines[start : reader.line_num]).strip()
            found.append(Row(start + 1, typed, [cell.strip() for cell in cells]))
            start = reader.line_num
    except csv.Error:
        cause = _("A quotation mark is out of place, or a cell is far too long. Correct the line.")
        raise Doubt(Row(start + 1, lines[start].strip(), []), cause) from None
    return [row for row in found if re.search(r"[^\W_]", row.text)]


def find_headings(text: str, chosen: Sequence[str]) -> tuple[list[Row], Row | None]:
    """Return the rows, and the first of those that have the most headings known or chosen."""
    best, separator, line = 0, SEPARATORS[0], 0
    for mark in SEPARATORS:
        table = rows(text, mark, strict=False)
        for place, row in enumerate(table):
            count = count_chosen(row, chosen) if chosen else count_known(table, place)
            if count > best:
                best, separator, line = count, mark, row.line
    table = rows(text, separator)
    return table, next((row for row in table if row.line == line), None)


def count_chosen(row: Row, chosen: Sequence[str]) -> int:
    return len({*map(squeezed, chosen)} & {*map(squeezed, row.filled)})


def count_known(table: list[Row], place: int) -> int:
    row = table[place]
    roles = list(filter(None, map(role, row.cells)))
    if roles != ["student"]:
        return 2 * len(roles)
    # "Student" alone is a heading if it starts the file, or if the numbers begin below it.
    if place == 0 and role(row.filled[0]):
        return not TEST_STUDENT.fullmatch(squeezed(row.text))
    return [any(map(is_number, one.cells)) for one in table[place : place + 2]] == [False, True]


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d.,%]+", cell))


def column_of(headings: Row, heading: str) -> int:
    found = [n for n, cell in enumerate(headings.cells) if squeezed(cell) == squeezed(heading)]
    if len(found) != 1:
        cause = _(
            'The heading "@heading" must stand above one column, and it stands above @count.',
            heading=heading,
            count=len(found),
        )
        raise Doubt(headings, cause)
    return found[0]


def known_columns(headings: Row, below: Sequence[Row]) -> Columns:
    """Use the first name and the first ID. A column that is empty, as Moodle's may be, is none."""
    first: dict[str | None, int] = {}
    for column, heading in enumerate(headings.cells):
        if role(heading) and any(row.cell(column) for row in below):
            first.setdefault(role(heading), column_of(headings, heading))
    id_ = first.get("number", first.get("id"))
    for roles in ["full"], ["given", "family"], ["name", "family"], ["name"], ["student"]:
        if all(one in first for one in roles):
            return Columns([first[one] for one in roles], id_)
    if len(headings.filled) == 1:
        return Columns([], id_) if id_ is not None else Columns(list(first.values()), None)
    cause = _(
        "No heading is known to be that of the whole name. Give the headings to use, as in: "
        '--name-column "Pupil" --id-column "Code"'
    )
    raise Doubt(headings, cause)
