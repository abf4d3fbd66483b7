"""Write the answers of a class's sheets as a table for a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from .problem import Problem
from .sheet import Item

HEADINGS = ["sheet", "student", "problem", "kind", "marks", "answer", "lowest", "highest"]
# A spreadsheet would make a formula, a number, a truth value or a date of these.
NOT_READ_AS_TEXT = re.compile(r"[\W\d_].*|true|false|[a-z]+[\W\d]*\d", re.IGNORECASE)


def key(names: Sequence[str], sheets: Sequence[Sequence[Item]]) -> str:
    """Return a row for each student and problem. A question's answer is a letter, with no range."""
    text = io.StringIO()
    text.write("\N{BYTE ORDER MARK}")  # Without it, Excel does not read the file as UTF-8.
    table = csv.writer(text)
    table.writerow(HEADINGS)
    for number, (name, items) in enumerate(zip(names, sheets, strict=True), 1):
        student = f"'{name}" if NOT_READ_AS_TEXT.fullmatch(name) else name
        for place, (kind, _title, task) in enumerate(items, 1):
            if isinstance(task, Problem):
                answer = [f"{value:.6g}" for value in (task.answer, *task.limits)]
            else:
                answer = [task.answer, "", ""]
            table.writerow([number, student, place, kind, task.marks, *answer])
    return text.getvalue()
