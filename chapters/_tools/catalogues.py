"""Bring the catalogues up to date with the English: ``python chapters/_tools/catalogues.py``.

It lists the passages that have no Korean, and fails if there are any.
"""

import sys
from difflib import SequenceMatcher
from io import BytesIO
from pathlib import Path
from textwrap import shorten

from babel.messages import Message
from babel.messages.pofile import write_po

from faithful import all_catalogues, report
from messages import SECTION, catalogues
from nplearn.book.catalogue import Catalogue, read_catalogue

LEAST_LIKENESS = 0.5  # An old passage is a hint if it shares half of its words with the new one.


def write(path: Path, catalogue: Catalogue) -> None:
    for message in catalogue:  # Babel takes TeX's braces and percent signs for Python's.
        message.flags -= {"python-format", "python-brace-format"}
    write_po(text := BytesIO(), catalogue, width=0)
    path.write_bytes(text.getvalue().strip() + b"\n")


def updated(old: Catalogue, notes: dict[str, str]) -> Catalogue:
    """Keep each entry whose English stands. The others become hints, and go to the file's end."""
    known = {one.id: one for one in old if one.id and (one.string or one.user_comments)}
    gone = [*old.obsolete.values(), *(one for one in known.values() if one.id not in notes)]
    new = Catalogue()
    new.header = old.header
    new.obsolete.update({str(one.id): one for one in gone if one.id not in notes})
    for english, note in notes.items():
        new[english] = message = known.get(english) or with_hint(english, gone)
        message.auto_comments = [note] if note else []
    return new


def with_hint(english: str, gone: list[Message]) -> Message:
    def likeness(message: Message) -> float:
        return SequenceMatcher(None, str(message.id).split(), english.split(), False).ratio()

    nearest = max(gone, key=likeness, default=None)
    if nearest is None or likeness(nearest) < LEAST_LIKENESS:
        return Message(english)
    return Message(english, nearest.string, flags=["fuzzy"], user_comments=nearest.user_comments)


def main() -> None:
    # Read all before writing any, so that a broken file changes nothing.
    old = {path: read_catalogue(path) for path in all_catalogues()}
    headings: dict[object, Message] = {}
    problems = []
    for path, notes in catalogues().items():  # The chapters come before their questions.
        catalogue = updated(old.get(path, Catalogue()), notes)
        for one in catalogue:
            if one.auto_comments == ["heading"]:
                headings[one.id] = one
            elif one.auto_comments == [SECTION] and one.id in headings:
                one.string, one.flags = headings[one.id].string, headings[one.id].flags
            if one.id and (one.fuzzy or not one.string):
                state = "changed" if one.fuzzy else "missing"
                problems.append(f"{path.name}: {state}: {shorten(str(one.id), 70)}")
        write(path, catalogue)
    problems += [fault for path in all_catalogues() for fault in report(path)]
    if problems:
        sys.exit("\n".join([*problems, f"{len(problems)} passages need a translator."]))
    print("The Korean edition is complete.")


if __name__ == "__main__":
    try:
        main()
    except ValueError as error:
        sys.exit(str(error))
