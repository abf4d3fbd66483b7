"""Write one sheet, or those of a class, as the text of a Markdown or HTML file."""

import re
from argparse import Namespace
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ..._version import __version__
from ..language import _
from .options import PROGRAM, command
from .sheet import Item, as_text, instructions, item_markdown, name_line


def document(
    options: Namespace, labels: Sequence[str], sheets: Sequence[Sequence[Item]], solutions: bool
) -> str:
    """Only the solutions show the command, and so the seed."""
    html = options.output is not None and options.output.suffix.lower() == ".html"
    title = options.title or _("Practice sheet")
    title = _("@title: solutions", title=title) if solutions else title
    parts = []
    for number, (label, items) in enumerate(zip(labels, sheets, strict=True), 1):
        opening = [f"# {as_text(title)}"]
        if options.students:
            opening.append(f"**{_('Sheet @number.', number=number)}** {name_line(label)}")
        opening.append(instructions(items, solutions))
        if solutions and number == 1:
            opening.append(_("Made by nplearn @version, with this command:", version=__version__))
            opening.append(f"    {command(options)}")
        problems = [
            item_markdown(place, item, solutions, pictures=html)
            for place, item in enumerate(items, 1)
        ]
        parts.append(["\n\n".join(opening), *problems])
    if not html:
        return "\n\n".join(chain(*parts)) + "\n"
    from .page import page  # It needs the extra.

    return page(title, parts, blanks=not solutions)


def seed_in(solutions: Path) -> int | None:
    text = solutions.read_text(encoding="utf-8", errors="replace") if solutions.is_file() else ""
    found = re.search(rf"{PROGRAM} --seed[ =](-?\d+)", text)
    return int(found[1]) if found else None
