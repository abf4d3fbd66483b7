"""Read the students of a class list for certain, or stop at the line that is in doubt."""

import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from ..language import _
from .class_table import (
    Columns,
    Doubt,
    Row,
    column_of,
    find_headings,
    is_number,
    known_columns,
    read_text,
)
from .class_words import (
    AFTER_A_NAME,
    MORE_THAN_A_NAME,
    SUMMARY,
    SUMMARY_OR_NAME,
    TEST_STUDENT,
    names_nobody,
    role,
    squeezed,
)

LONGEST_LABEL = 100


class Student(NamedTuple):
    """Both are empty if the student is to write them."""

    id: str = ""
    name: str = ""

    @property
    def label(self) -> str:
        return f"{self.id} {self.name}".strip()


class ClassList(NamedTuple):
    students: list[Student]
    report: list[str]  # What was used, and what was left out.


def read_class(path: Path, names: Sequence[str] = (), id_: str | None = None) -> ClassList:
    """`names` and `id_` are the headings of the columns to use, if the user has chosen them."""
    chosen = [*names, *filter(None, [id_])]
    try:
        table, headings = find_headings(read_text(path), chosen)
        if not table or table[-1] is headings:
            raise ValueError(_("@path has no names. Put one on each line.", path=path))
        if headings is None and chosen:
            cause = _('No line has the heading "@heading".', heading=chosen[0])
            raise Doubt(table[0], cause)
        if headings is None:
            students = distinct({row.line: plain_name(row) for row in table}, table)
            return ClassList(students, [_("The list has no headings, so each line is a name.")])
        below = [row for row in table if row.line > headings.line and row.cells != headings.cells]
        if chosen:
            id_column = column_of(headings, id_) if id_ else None
            columns = Columns([column_of(headings, name) for name in names], id_column)
        else:
            columns = known_columns(headings, below)
        return from_table(table, headings, below, columns)
    except Doubt as doubt:
        row, cause = doubt.args
        where = _("@path, line @line: @text", path=path, line=row.line, text=row.text[:200])
        raise ValueError(f"{where}\n{cause}") from None


def plain_name(row: Row) -> Student:
    name = row.filled[0]
    if len(row.filled) > 1 or MORE_THAN_A_NAME.search(name) or names_nobody(name):
        cause = _(
            "This may be more than a name, and no line has a known heading. If each line is one "
            'name, put the line "Name" above them. A table needs headings, such as "ID,Name,Mark". '
            'If it has others, give those to use, as in: --name-column "Pupil" --id-column "Code"'
        )
        raise Doubt(row, cause)
    return checked(row, Student(name=name))


def from_table(table: list[Row], headings: Row, below: list[Row], columns: Columns) -> ClassList:
    for row in table[: table.index(headings)]:
        fits = all(map(row.cell, columns.used)) and len(row.filled) >= min(2, len(headings.filled))
        if fits and not is_title(row, columns):
            cause = _("This may be a student above the headings. Move the line, or delete it.")
            raise Doubt(row, cause)
    students: dict[int, Student] = {}
    for row in below:
        # Above the first student, a row with no name and no ID belongs to the headings.
        if (students or any(map(row.cell, columns.used))) and not is_no_student(row, columns):
            students[row.line] = checked(row, student_in(row, headings, columns))
    if not students:
        raise Doubt(headings, _("No student follows these headings."))

    used = [headings.cells[column] for column in columns.used]
    report = [_("Columns used: @headings", headings=quoted(used))]
    if unused := [heading for heading in headings.filled if heading not in used]:
        report.append(_("Columns left out: @headings", headings=quoted(unused)))
    report += [
        _("Line @line is left out: @text", line=row.line, text=shorten(", ".join(row.filled), 70))
        for row in table
        if row.line not in students and row is not headings
    ]
    return ClassList(distinct(students, table), report)


def is_title(row: Row, columns: Columns) -> bool:
    """A student's row has numbers too, but none in the name."""
    name = " ".join(map(row.cell, columns.names))
    return names_nobody(row.filled[0]) or names_nobody(name) or bool(re.search(r"\d", name))


def quoted(headings: Sequence[str]) -> str:
    return ", ".join(f'"{" ".join(heading.split())}"' for heading in headings)


def is_no_student(row: Row, columns: Columns) -> bool:
    """Tell a footer, or a gradebook's own row, such as "Total" with no student number."""
    text = " ".join(map(row.cell, columns.used)).strip() or row.filled[0]
    if not any(map(row.cell, columns.names)) and names_nobody(text):
        return True
    words = squeezed(text)
    is_test = columns.id is not None and TEST_STUDENT.fullmatch(words)
    return bool(is_test or SUMMARY.fullmatch(words))


def student_in(row: Row, headings: Row, columns: Columns) -> Student:
    if len(headings.filled) == 1:
        fits = not AFTER_A_NAME.search(re.sub(r'"[^"]*"', "x", row.text).strip(",;"))
        row = row._replace(cells=[", ".join(row.filled)] * len(headings.cells))
    elif len(row.cells) < len(headings.filled):
        # The cells may have moved, unless a student number stands where it should, before a name.
        fits = columns.id == min(columns.used) and bool(re.search(r"\d", row.cell(columns.id)))
    else:
        fits = not any(row.cells[len(headings.cells) :])
    if not fits:
        cause = _(
            "The cells do not match the headings, which are @headings. Give each cell a heading, "
            "and put quotation marks around a name that has a comma or a number.",
            headings=quoted(headings.filled),
        )
        raise Doubt(row, cause)
    parts = {headings.cells[column]: row.cell(column) for column in columns.names}
    student = Student(row.cell(columns.id), whole_name(parts))
    if columns.names and not re.search(r"[^\W\d_]", student.name):
        raise Doubt(row, _("This line has no name. Write one, or delete the line."))
    is_sum = any(map(is_number, row.cells)) and SUMMARY_OR_NAME.fullmatch(squeezed(student.name))
    if (is_sum or any(map(names_nobody, student))) and not re.search(r"\d", student.id):
        raise Doubt(row, _("This may not be a student. Delete the line, or give it an ID."))
    if columns.id is not None and not student.id:
        cause = _(
            "This line has no ID. Write one, or delete the line. To use no IDs, add: "
            "--name-column @headings",
            headings=" ".join(f'"{heading}"' for heading in parts),
        )
        raise Doubt(row, cause)
    return student


def whole_name(parts: dict[str, str]) -> str:
    """Join the cells under these headings. In Hangul, the surname is first and has no space."""
    if re.fullmatch("[가-힣]+", "".join(parts.values())):
        return "".join(parts[one] for one in sorted(parts, key=lambda one: role(one) != "family"))
    return " ".join(parts.values())


def checked(row: Row, student: Student) -> Student:
    if "\n" in student.label or len(student.label) > LONGEST_LABEL:
        cause = _(
            "A name has a line break, or more than @most characters. Put one student on each line.",
            most=LONGEST_LABEL,
        )
        raise Doubt(row, cause)
    return Student(*(" ".join(text.split()) for text in student))


def distinct(students: dict[int, Student], table: list[Row]) -> list[Student]:
    lines: dict[str, int] = {}
    for row in table:
        if student := students.get(row.line):
            first = lines.setdefault((student.id or student.name).casefold(), row.line)
            if first != row.line:
                cause = _(
                    'Line @line also has "@label". Delete one, or give each student their own ID, '
                    'under the heading "ID". To name another column of IDs, use --name-column and '
                    "--id-column.",
                    line=first,
                    label=student.id or student.name,
                )
                raise Doubt(row, cause)
    return list(students.values())
