"""Make a class's sheets, solutions and key. Once they exist, no sheet's problems change."""

import re
from argparse import Namespace
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ..language import _
from .documents import document
from .files import differing
from .key import Key, answers, key_text, read_key
from .numbering import by_number, changes, kept_numbers
from .options import MOST_STUDENTS, command
from .problem import Kind
from .questions import Question
from .sheet import sheets
from .students import ClassList, Student, read_class

MOST_IN_ALL = 10_000  # Problems on all the sheets of a class together.


def solutions_path(output: Path) -> Path:
    return output.with_stem(f"{output.stem}-solutions")


def key_path(output: Path) -> Path:
    return output.with_name(f"{output.stem}-key.csv")


def class_files(
    options: Namespace, plan: Sequence[Kind | Question]
) -> tuple[dict[Path, str], list[str]]:
    """Return the text of each file, and what to tell the lecturer once they are written."""
    listed, report = class_list(options, len(plan))
    if options.output is None:
        raise ValueError(_("--students writes three files. Add, for example, --output quiz.html."))
    handouts, solutions, key = paths = class_paths(options)
    before = read_key(key) if key.exists() else Key([], [])
    if before.students or not options.numbers:
        options.numbers = kept_numbers(listed, before.students)
    owners = by_number(listed, options.numbers, before.students)
    check_size(len(owners), len(plan))
    drawn = list(islice(sheets(options.seed, plan), len(owners)))
    labels = [owner.label for owner in owners]
    texts = {
        handouts: document(options, labels, drawn, solutions=False),
        solutions: document(options, labels, drawn, solutions=True),
        key: key_text(owners, drawn),
    }
    if not keeps(before, Key(owners, list(answers(drawn)))) or (
        differing(texts) and not before.students
    ):
        raise ValueError(
            _(
                "Files with this name exist, and this command may change their problems. Their "
                "sheets may be printed, so --force does not do that.\n"
                "To keep the problems, keep the key, and use the command at the top of @solutions."
                "\nFor new problems, choose another name with --output, or first delete: @paths",
                solutions=solutions,
                paths=", ".join(str(path) for path in paths if path.exists()),
            )
        )
    if differing(texts) and not options.force:
        raise ValueError(
            _(
                "This class's files exist. Add --force to update them. Each sheet keeps its "
                "number and its problems."
            )
        )
    report += changes(listed, owners, before.students)
    report.append(_("Sheets: @count. Hand out only @path.", count=len(owners), path=handouts))
    if labels[0]:
        report.append(_('First: "@first". Last: "@last".', first=labels[0], last=labels[-1]))
    report.append(_("To make the same files again, run: @command", command=command(options)))
    return texts, report


def class_paths(options: Namespace) -> list[Path]:
    paths = [options.output, solutions_path(options.output), key_path(options.output)]
    source = Path(options.students)
    for path in paths:
        if path.exists() and source.exists() and path.samefile(source):
            raise ValueError(
                _("@path is the class list. Choose another name with --output.", path=path)
            )
    return paths


def keeps(before: Key, after: Key) -> bool:
    """Tell whether each old answer stands. The lecturer may have sorted the key."""
    return set(map(tuple, before.answers)) <= set(map(tuple, after.answers))


def class_list(options: Namespace, problems: int) -> ClassList:
    if not re.fullmatch(r"[+-]?\d+", options.students):
        return read_class(Path(options.students), options.name_column or [], options.id_column)
    check_size(int(options.students), problems)
    return ClassList([Student()] * int(options.students), [])


def check_size(size: int, problems: int) -> None:
    if not 1 <= size <= MOST_STUDENTS:
        raise ValueError(
            _("A class has from 1 to @most students, and not @size.", most=MOST_STUDENTS, size=size)
        )
    if size * problems > MOST_IN_ALL:
        raise ValueError(
            _(
                "@size sheets of @problems problems are more than @most problems in all. Set "
                "fewer with --problems.",
                size=size,
                problems=problems,
                most=f"{MOST_IN_ALL:,}",
            )
        )
