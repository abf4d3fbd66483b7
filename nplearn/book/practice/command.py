"""The ``nplearn practice`` command."""

import secrets
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path

from ..._version import __version__
from ..language import _, language
from . import ALL_KINDS, CHAPTERS
from .class_files import class_files, key_path, solutions_path
from .documents import document, seed_in
from .files import differing, write_all
from .options import PROGRAM, command, language_parser, read_options
from .problem import Kind
from .questions import FOLDER, Question, QuestionKind
from .selection import Choice, check_count, choose, named, within
from .sheet import sheets

SEEDS = 10**12  # Too many for a student to try.


def main(arguments: Sequence[str]) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):  # On Windows, a pipe's encoding may have no Hangul.
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    parser = language_parser()
    with language(parser.parse_known_args(arguments)[0].language):
        try:
            run(read_options(arguments))
        except BrokenPipeError:
            raise
        except KeyboardInterrupt:
            raise KeyboardInterrupt(_("Stopped. No file is half written. Run it again.")) from None
        except ModuleNotFoundError as error:
            parser.exit(2, f"{PROGRAM}: {needs_extra(error)}\n")
        except (ValueError, OSError) as error:
            parser.exit(2, f"{PROGRAM}: {error}\n")
    return 0


def needs_extra(error: ModuleNotFoundError) -> str:
    return _(
        "HTML and class lists need @module, from the extra `sheets`. In the folder of the wheel "
        'that you downloaded, run `pip install "./@wheel[sheets]"`. In a clone, run '
        '`pip install ".[sheets]"`.',
        module=error.name,
        wheel=f"nplearn-{__version__}-py3-none-any.whl",
    )


def run(options: Namespace) -> None:
    choices = selected(options)
    if options.list:
        print(listing(choices), flush=True)
        tell([_("The questions' files are in @folder", folder=FOLDER)])
        return
    if options.output:
        check_output(options)
    if options.seed is None and options.students and options.output:
        options.seed = seed_in(solutions_path(options.output))
    if options.seed is None:
        options.seed = secrets.randbelow(SEEDS)
    plan = choose(options.seed, choices, options.problems)
    texts, report = class_files(options, plan) if options.students else one_sheet(options, plan)
    write_all(texts)
    tell([*(_("Wrote @path", path=path) for path in texts), *report])


def tell(lines: Sequence[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def selected(options: Namespace) -> list[Choice]:
    chapters = options.chapters or CHAPTERS
    choices = [] if options.kinds else within(ALL_KINDS, chapters, options.core)
    for name in options.kinds:
        if not (allowed := within(named(name), chapters, options.core)):
            raise ValueError(
                _("--kinds asks for @name, but --core or --chapters leaves it out.", name=name)
            )
        choices += allowed
    if not choices:
        raise ValueError(_("Those chapters go beyond the course notes, so --core leaves nothing."))
    check_count(len(choices))
    return choices


def listing(choices: Sequence[Choice]) -> str:
    lines = [_("name                      chapter  marks  title")]
    for kind in (kind for kind in ALL_KINDS if kind in choices):
        task = kind.questions[0] if isinstance(kind, QuestionKind) else kind.problem(0)
        title = kind.title if kind.core else _("@title (optional)", title=kind.title)
        lines.append(f"{kind.name:<26}{kind.chapter:>7}{task.marks:>7}  {title}")
        if isinstance(kind, QuestionKind):
            lines += [f"  {question.name}" for question in kind.questions]
    return "\n".join(lines)


def check_output(options: Namespace) -> None:
    output = options.output
    if output.suffix.lower() not in (".html", ".md"):
        raise ValueError(_("--output must end in .html or .md. For a PDF, print the .html file."))
    if not output.parent.is_dir():
        raise ValueError(_("There is no folder @folder. Make it first.", folder=output.parent))
    key = key_path(output.with_name(output.stem.removesuffix("-solutions") + output.suffix))
    if key.exists() and not (options.students and key == key_path(output)):
        raise ValueError(
            _(
                "That name belongs to the class whose key is @key. Choose another with --output.",
                key=key,
            )
        )


def one_sheet(
    options: Namespace, plan: Sequence[Kind | Question]
) -> tuple[dict[Path, str], list[str]]:
    """Return the file to write, if there is one, and what to tell the user."""
    text = document(options, [""], [next(sheets(options.seed, plan))], options.solutions)
    texts = {options.output: text} if options.output else {}
    if differing(texts) and not options.force:
        raise ValueError(
            _(
                "@path exists. Choose another name with --output, or add --force to replace it.",
                path=options.output,
            )
        )
    if not texts:
        print(text, end="", flush=True)
    report = [_("To make the same sheet again, run: @command", command=command(options))]
    if not options.solutions:
        suffix = ".html" if find_spec("latex2mathml") else ".md"
        sheet = options.output or Path(f"sheet-{options.seed}{suffix}")
        solving = command(options, solutions=True, output=solutions_path(sheet))
        report.append(_("For the solutions, run: @command", command=solving))
    return texts, report
