"""Read a class list: one name on each line, or a table with headings."""

import csv
import re
import unicodedata
from pathlib import Path

LONGEST_NAME = 100
MOST_BYTES = 1_000_000
# The heading of a column that identifies a student, in small letters and without spaces or marks.
HEADING = re.compile(
    r"(student|full|first|last|given|family|sur)?(names?|id|idnumber)|student(s|no|number)?"
    r"|(학생)?(이름|성명)|학생명?|학번"
)
SAVE_AS = 'Save it as text in UTF-8. In Excel, that is "CSV UTF-8".'


def read_names(path: Path) -> list[str]:
    """Return what each student's sheet calls them, in the file's order."""
    lines = read_lines(path)
    for place, line in enumerate(lines):
        for separator in "\t;,|":
            headings = cells(line, separator)
            if columns := [n for n, heading in enumerate(headings) if is_heading(heading)]:
                # A title above the headings, and columns such as grades, stay off the sheets.
                rows = [cells(line, separator) for line in lines[place + 1 :]]
                return checked(path, from_table(path, headings, columns, rows))
    return checked(path, [from_line(path, line) for line in lines])


def read_lines(path: Path) -> list[str]:
    if not path.is_file():
        raise ValueError(f"--students needs a number or a file of names. There is no file {path}.")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} is over 1 MB, which is too large for a list of names.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is a workbook, or text in another encoding. {SAVE_AS}") from None
    if re.search(r"[\x00-\x08\x0e-\x1f]", text):
        raise ValueError(f"{path} has characters that are not text. {SAVE_AS}")
    lines = unicodedata.normalize("NFC", text).splitlines()
    for number, line in enumerate(lines, 1):
        if line.count('"') % 2 or len(line) > csv.field_size_limit():
            raise ValueError(
                f"In {path}, line {number} has a quotation mark with no partner, a cell with a "
                "line break in it, or far too much text. Put each student on one line."
            )
    return [line for line in lines if re.search(r"[^\W_]", line)]


def cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [" ".join(cell.split()) for cell in row]


def is_heading(cell: str) -> bool:
    return not re.search(r"[\d,;|]", cell) and bool(
        HEADING.fullmatch(re.sub(r"[\W_]", "", cell.casefold()))
    )


def from_table(
    path: Path, headings: list[str], columns: list[int], rows: list[list[str]]
) -> list[str]:
    names = []
    for row in rows:
        if row == headings:
            continue
        if len(headings) == 1:
            names.append(from_line(path, row[0]))
        elif (
            len(row) <= max(columns)
            or any(row[len(headings) :])
            or not any(name := [row[column] for column in columns])
        ):
            raise ValueError(
                f"In {path}, the row {', '.join(row)!r} does not match the headings "
                f"{', '.join(headings)!r}. Correct that row, or delete it."
            )
        else:
            names.append(" ".join(filter(None, name)))
    return names


def from_line(path: Path, line: str) -> str:
    """Two cells are one student, as in "Kim, Minsu" or a number and a name."""
    separator = next((mark for mark in "\t;" if mark in line), ",")
    parts = list(filter(None, cells(line, separator)))
    if len(parts) > 2:
        raise ValueError(
            f"In {path}, the line {line[:60]!r} has several cells. Put one name on each line, or "
            'give the table a row of headings, with "Name" above the names.'
        )
    return ", ".join(parts)


def checked(path: Path, names: list[str]) -> list[str]:
    if not names:
        raise ValueError(f"{path} has no names. Put one on each line.")
    if len(longest := max(names, key=len)) > LONGEST_NAME:
        raise ValueError(
            f"In {path}, {longest[:40]!r}... is too long for a name, which has at most "
            f"{LONGEST_NAME} characters. Put one name on each line."
        )
    return names
