"""The ``nplearn practice`` command."""

import argparse
import re
import secrets
import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path

from ..._version import __version__
from ..language import LANGUAGES, _, language
from . import ALL_KINDS, CHAPTERS
from .key import key
from .questions import QuestionKind
from .selection import MOST_PROBLEMS, Choice, choose, named, within
from .sheet import Item, as_text, instructions, item_markdown, sheets
from .students import read_names

MOST_STUDENTS = 500
MOST_IN_ALL = 10_000  # Problems on all the sheets of a class together.
SEEDS = 10**12  # Too many for a student to try.


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nplearn practice",
        description="Make a sheet of problems, or one for each student of a class.",
        epilog="Example: nplearn practice --core --problems 10 --students 80 --output quiz.html",
    )
    add = parser.add_argument
    add("--seed", type=int, metavar="N", help="fixes the problems (default: a new one each time)")
    add("--solutions", action="store_true", help="add the worked solutions, with marks")
    add("--chapters", type=read_chapters, nargs="+", metavar="N", help="such as 1-3 5")
    add("--core", action="store_true", help="only what the course notes teach")
    add("--kinds", nargs="+", metavar="NAME", help="only these kinds or questions, in this order")
    add("--list", action="store_true", help="print the names of the kinds and questions")
    add("--problems", type=int, metavar="N", help="how many (default: one of each kind)")
    add("--title", metavar="TEXT", help="the heading of the sheet")
    add("--language", choices=LANGUAGES, default="en", help="of the sheets: ko is Korean")
    add("--output", type=Path, metavar="FILE", help="FILE.html to print, or FILE.md")
    add(
        "--students",
        metavar="N|FILE",
        help="how many, or a file of names: writes their sheets, the solutions and a CSV key",
    )
    add("--force", action="store_true", help="replace files that exist")
    return parser


def main(arguments: Sequence[str]) -> int:
    parser = make_parser()
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # On Windows, a pipe's own may have no Hangul.
    try:
        with language(options.language):
            if options.list:
                print(listing(selected(options)))
            else:
                make(options)
    except BrokenPipeError:
        raise
    except (ValueError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    return 0


def read_chapters(text: str) -> list[int]:
    """Read "3", "1-3" or "1-3,5"."""
    chapters: list[int] = []
    for part in text.strip(",").split(","):
        ends = re.fullmatch(r"\s*(\d+)(?:[-–](\d+))?\s*", part)
        first, last = map(int, ends.groups(ends[1])) if ends else (-1, -1)
        if not CHAPTERS[0] <= first <= last <= CHAPTERS[-1]:
            raise argparse.ArgumentTypeError(
                f"{part!r} is not a chapter from 1 to {CHAPTERS[-1]}, 0 for the introduction, or "
                "a range such as 1-3."
            )
        chapters += range(first, last + 1)
    return chapters


def kind_names(options: argparse.Namespace) -> list[str]:
    return " ".join(options.kinds or []).replace(",", " ").split()


def selected(options: argparse.Namespace) -> list[Choice]:
    chapters = list(chain(*options.chapters or [CHAPTERS]))
    choices = [] if kind_names(options) else within(ALL_KINDS, chapters, options.core)
    for name in kind_names(options):
        if not (allowed := within(named(name), chapters, options.core)):
            raise ValueError(f"--kinds asks for {name}, but --core or --chapters leaves it out.")
        choices += allowed
    if not choices:
        raise ValueError("Those chapters go beyond the course notes, so --core leaves nothing.")
    if len(choices) > MOST_PROBLEMS:
        raise ValueError(f"A sheet has from 1 to {MOST_PROBLEMS} problems, and not {len(choices)}.")
    return choices


def listing(choices: Sequence[Choice]) -> str:
    lines = [f"{'name':<26}chapter  marks  title"]
    for kind in (kind for kind in ALL_KINDS if kind in choices):
        task = kind.questions[0] if isinstance(kind, QuestionKind) else kind.problem(0)
        title = kind.title if kind.core else _("@title (optional)", title=kind.title)
        lines.append(f"{kind.name:<26}{kind.chapter:>7}{task.marks:>7}  {title}")
        if isinstance(kind, QuestionKind):
            lines += [f"  {question.name}" for question in kind.questions]
    return "\n".join(lines)


def make(options: argparse.Namespace) -> None:
    seed = secrets.randbelow(SEEDS) if options.seed is None else options.seed
    plan = choose(seed, selected(options), options.problems)
    names = class_names(options.students, len(plan))
    paths = free_paths(options)
    write = writer(options.output)
    drawn = list(islice(sheets(seed, plan), len(names)))

    def document(solutions: bool) -> str:
        title = options.title or _("Practice sheet")
        title = _("@title: solutions", title=title) if solutions else title
        parts = [
            sheet_parts(options, seed, title, number, name, items, solutions)
            for number, (name, items) in enumerate(zip(names, drawn, strict=True), 1)
        ]
        return write(title, parts, not solutions)

    if options.students:
        texts = [document(False), document(True), key(names, drawn)]
    else:
        texts = [document(options.solutions)]
    if not paths:
        print(texts[0], end="", flush=True)
    for path, text in zip(paths, texts, strict=False):
        with path.open("w" if options.force else "x", encoding="utf-8", newline="") as file:
            file.write(text)
        print(f"Wrote {path}", file=sys.stderr)
    if options.students:
        who = f", from {names[0]!r} to {names[-1]!r}" * bool(names[0])
        print(f"Sheets: {len(names)}{who}. Hand out only {paths[0]}.", file=sys.stderr)
    elif options.seed is None and not options.solutions:
        print(f"For the solutions, run: {command(options, seed)} --solutions", file=sys.stderr)


def class_names(students: str | None, problems: int) -> list[str]:
    """Return a name for each sheet. It is empty if the student is to write it."""
    if students is None:
        return [""]
    names = None if re.fullmatch(r"[+-]?\d+", students) else read_names(Path(students))
    size = int(students) if names is None else len(names)
    if not 1 <= size <= MOST_STUDENTS:
        raise ValueError(f"A class has from 1 to {MOST_STUDENTS} students, and not {size}.")
    if size * problems > MOST_IN_ALL:
        raise ValueError(
            f"{size} sheets of {problems} problems are more than {MOST_IN_ALL:,} problems in all. "
            "Set fewer with --problems."
        )
    return names or [""] * size


def free_paths(options: argparse.Namespace) -> list[Path]:
    """Return the files to write. If one cannot be written, none is."""
    if (output := options.output) is None:
        if options.students:
            raise ValueError("--students writes three files. Add, for example, --output quiz.html.")
        return []
    if output.suffix.lower() not in (".html", ".md"):
        raise ValueError("--output must end in .html or .md. For a PDF, print the .html file.")
    if not output.parent.is_dir():
        raise ValueError(f"There is no folder {output.parent}. Make it first.")
    endings = [f"-solutions{output.suffix}", "-key.csv"] if options.students else []
    paths = [output, *(output.with_name(output.stem + ending) for ending in endings)]
    for path in paths:
        if path.is_dir() or (path.exists() and not options.force):
            remedy = "" if path.is_dir() else ", or add --force to replace it"
            raise ValueError(f"{path} exists. Choose another name with --output{remedy}.")
    return paths


def is_html(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".html"


def writer(output: Path | None) -> Callable[[str, Sequence[Sequence[str]], bool], str]:
    if not is_html(output):
        return lambda title, parts, blanks: "\n\n".join(chain(*parts)) + "\n"
    try:
        from .page import page
    except ModuleNotFoundError as error:
        raise ValueError(
            f"An HTML sheet needs {error.name}, from the extra 'sheets'. Install nplearn as you "
            'did before, with [sheets] after it: in its folder, pip install ".[sheets]"'
        ) from None
    return page


def sheet_parts(
    options: argparse.Namespace,
    seed: int,
    title: str,
    number: int,
    name: str,
    items: Sequence[Item],
    solutions: bool,
) -> list[str]:
    """Return a sheet's opening and its problems. Only the solutions show the seed."""
    opening = [f"# {as_text(title)}"]
    if options.students:
        shown = as_text(name or "_" * 30)
        opening.append(_("**Sheet @number.** Name: @name", number=number, name=shown))
    opening.append(instructions(items, solutions))
    if solutions and number == 1:
        again = command(options, seed) + " --solutions" * (not options.students)
        made = _("Made by nplearn @version with `@command`.", version=__version__, command=again)
        opening.append(made)
    problems = [
        item_markdown(place, item, solutions, pictures=is_html(options.output))
        for place, item in enumerate(items, 1)
    ]
    return ["\n\n".join(opening), *problems]


def command(options: argparse.Namespace, seed: int) -> str:
    """Return the command that sets the same problems again."""
    words = ["nplearn practice --seed", seed, *["--core"] * options.core]
    if options.chapters:
        words += ["--chapters", *sorted(set(chain(*options.chapters)))]
    if kind_names(options):
        words += ["--kinds", *kind_names(options)]
    if options.problems:
        words += ["--problems", options.problems]
    if options.language != "en":
        words += ["--language", options.language]
    return " ".join(map(str, words))
