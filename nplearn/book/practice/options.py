"""The options of ``nplearn practice``: read them, and write them as a command again."""

import argparse
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from pathlib import Path

from ..language import LANGUAGES, _
from . import CHAPTERS

PROGRAM = "nplearn practice"
MOST_STUDENTS = 500


def language_parser() -> argparse.ArgumentParser:
    """This option is read first, so that the others' help and errors are in its language."""
    parser = argparse.ArgumentParser(prog=PROGRAM, add_help=False)
    parser.add_argument(
        "--language", choices=LANGUAGES, default="en", help=_("ko is Korean, for messages too")
    )
    return parser


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description=_("Make a sheet of problems, or one for each student of a class."),
        epilog=_("Example: nplearn practice --core --problems 10 --students 80 --output quiz.html"),
        parents=[language_parser()],
    )
    add = parser.add_argument
    add("--seed", type=whole, metavar="N", help=_("fixes the problems (default: a new one)"))
    add("--solutions", action="store_true", help=_("add the worked solutions, with marks"))
    add("--chapters", type=read_chapters, nargs="+", metavar="N", help=_("such as 1-3 5"))
    add("--core", action="store_true", help=_("only what the course notes teach"))
    add("--kinds", nargs="+", metavar="NAME", help=_("only these kinds or questions, in order"))
    add("--list", action="store_true", help=_("print the names of the kinds and questions"))
    add("--problems", type=whole, metavar="N", help=_("how many (default: one of each kind)"))
    add("--title", metavar="TEXT", help=_("the heading of the sheet"))
    add("--output", type=Path, metavar="FILE", help=_("FILE.html to print, or FILE.md"))
    add(
        "--students",
        metavar="N|FILE",
        help=_("how many, or a class list: writes their sheets, the solutions and a CSV key"),
    )
    add("--name-column", nargs="+", metavar="HEADING", help=_("the list's columns of names"))
    add("--id-column", metavar="HEADING", help=_("the list's column of IDs"))
    add(
        "--numbers",
        type=read_numbers,
        nargs="+",
        metavar="N",
        help=_("each student's sheet, if the key is lost: copy it from the solutions"),
    )
    add("--force", action="store_true", help=_("replace files; a class keeps its problems"))
    return parser


def read_options(arguments: Sequence[str]) -> argparse.Namespace:
    options, unknown = make_parser().parse_known_args(arguments)
    if unknown:
        raise ValueError(_("There is no option @text. --help lists them.", text=unknown[0]))
    options.chapters = sorted(set(chain(*options.chapters or [])))
    options.numbers = list(chain(*options.numbers or []))
    options.kinds = " ".join(options.kinds or []).replace(",", " ").split()
    options.title = " ".join((options.title or "").split())
    return options


def whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        message = _("@text is not a whole number.", text=repr(text))
        raise argparse.ArgumentTypeError(message) from None


def read_ranges(text: str, allowed: Sequence[int], refusal: str) -> list[int]:
    """Read "3", "1-3" or "1-3,5"."""
    numbers: list[int] = []
    for part in text.strip(",").split(","):
        ends = re.fullmatch(r"\s*(\d+)(?:[-–](\d+))?\s*", part)
        first, last = map(int, ends.groups(ends[1])) if ends else (-1, -1)
        if not allowed[0] <= first <= last <= allowed[-1]:
            raise argparse.ArgumentTypeError(f"{part!r}: {refusal}")
        numbers += range(first, last + 1)
    return numbers


def read_chapters(text: str) -> list[int]:
    refusal = _(
        "Give a chapter from 1 to @last, 0 for the introduction, or a range such as 1-3.",
        last=CHAPTERS[-1],
    )
    return read_ranges(text, CHAPTERS, refusal)


def read_numbers(text: str) -> list[int]:
    refusal = _("Give a sheet from 1 to @last, or a range such as 1-3.", last=MOST_STUDENTS)
    return read_ranges(text, range(1, MOST_STUDENTS + 1), refusal)


def as_ranges(numbers: Iterable[int]) -> list[str]:
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    lists = [[number for _place, number in run] for _offset, run in runs]
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in lists]


def command(options: argparse.Namespace, **changes: object) -> str:
    """Return the whole command that makes these files, quoted for this system's shell."""
    values = {
        "seed": str(options.seed),
        "core": options.core,
        "chapters": as_ranges(options.chapters),
        "kinds": options.kinds,
        "problems": options.problems,
        "title": options.title,
        "language": options.language != "en" and options.language,
        "solutions": options.solutions and not options.students,
        "students": options.students,
        "name-column": options.name_column,
        "id-column": options.id_column,
        "numbers": options.numbers != sorted(options.numbers) and as_ranges(options.numbers),
        "output": options.output,
    } | changes
    words = PROGRAM.split()
    for name, value in values.items():
        if value is True:
            words.append(f"--{name}")
        elif value and isinstance(value, list):
            words += [f"--{name}", *value]
        elif value and str(value).startswith("-"):  # By itself, it would be read as an option.
            words.append(f"--{name}={value}")
        elif value:
            words += [f"--{name}", str(value)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
