"""Bring the catalogues up to date with the English: ``python chapters/_tools/catalogues.py``.

It lists the passages that have no Korean, and fails if there are any.
"""

import json
import sys
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from textwrap import shorten

from faithful import all_catalogues, report
from messages import SECTION, catalogues
from nplearn.book.catalogue import Entry, read_entries

HEADER = """msgid ""
msgstr ""
"Language: ko\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"""
LEAST_LIKENESS = 0.5  # An old passage is a hint if it shares half of its words with the new one.


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def write(path: Path, entries: Iterable[Entry], notes: dict[str, str]) -> None:
    blocks = [HEADER]
    for english, translation, fuzzy, previous in entries:
        lines = [f"#. {notes[english]}"] if notes.get(english) else []
        lines += ["#, fuzzy"] if fuzzy else []
        lines += [f"#| msgid {quoted(previous)}"] if fuzzy and previous else []
        blocks += [
            "\n".join([*lines, f"msgid {quoted(english)}", f"msgstr {quoted(translation)}\n"])
        ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(blocks), encoding="utf-8", newline="\n")


def updated(old: list[Entry], messages: Iterable[str]) -> list[Entry]:
    """Keep each translation whose English stands, and offer the others as hints."""
    known = {entry.english: entry for entry in old if entry.translation}
    gone = [known[english] for english in sorted(known.keys() - set(messages))]
    return [known.get(english) or with_hint(english, gone) for english in messages]


def with_hint(english: str, gone: list[Entry]) -> Entry:
    def likeness(entry: Entry) -> float:
        return SequenceMatcher(None, entry.english.split(), english.split(), False).ratio()

    nearest = max(gone, key=likeness, default=None)
    if nearest is None or likeness(nearest) < LEAST_LIKENESS:
        return Entry(english)
    source = nearest.previous if nearest.fuzzy else nearest.english
    return Entry(english, nearest.translation, fuzzy=source != english, previous=source)


def main() -> None:
    headings: dict[str, Entry] = {}
    problems = []
    for path, notes in catalogues().items():  # The chapters come before their questions.
        entries = updated(read_entries(path) if path.exists() else [], notes)
        headings |= {one.english: one for one in entries if notes[one.english] == "heading"}
        entries = [
            headings.get(one.english, one) if notes[one.english] == SECTION else one
            for one in entries
        ]
        write(path, entries, notes)
        problems += [
            f"{path.name}: {'changed' if one.fuzzy else 'missing'}: {shorten(one.english, 70)}"
            for one in entries
            if not one.done
        ]
    problems += [fault for path in all_catalogues() for fault in report(path)]
    if problems:
        sys.exit("\n".join([*problems, f"{len(problems)} passages need a translator."]))
    print("The Korean edition is complete.")


if __name__ == "__main__":
    main()
