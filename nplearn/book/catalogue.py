"""Read gettext's ``.po`` files as they are, so that nothing has to be compiled."""

import json
import re
from pathlib import Path
from typing import NamedTuple

TEXT = r'((?:".*"\s*)+)'  # An editor may wrap it over several lines.
ENTRY = re.compile(rf"^((?:#.*\n)*)msgid {TEXT}^msgstr {TEXT}", re.M)
LITERAL = r"\$[^$]*\$|`[^`]*`"  # A star in maths or code is no mark.
EMPHASIS = re.compile(rf"{LITERAL}|(\*\*?)(?=\S)((?:{LITERAL}|[^*])++)\1")
WORD_JOINER = "\u2060"


class Entry(NamedTuple):
    """A `fuzzy` translation is only a hint: it belongs to the `previous` English."""

    english: str
    translation: str = ""
    fuzzy: bool = False
    previous: str = ""

    @property
    def done(self) -> bool:
        return bool(self.translation) and not self.fuzzy


def read_entries(path: Path) -> list[Entry]:
    def unquoted(lines: str) -> str:
        try:
            return "".join(json.loads(line, strict=False) for line in re.findall('".*"', lines))
        except ValueError:
            remedy = "Put a backslash before each backslash and double quote inside it"
            raise ValueError(f"{path} has a broken text: {lines.strip()}\n{remedy}.") from None

    return [
        Entry(
            unquoted(english),
            unquoted(translation),
            bool(re.search(r"(?m)^#,.*fuzzy", comments)),
            unquoted("\n".join(re.findall(r"(?m)^#\|.*", comments))),
        )
        for comments, english, translation in ENTRY.findall(path.read_text(encoding="utf-8-sig"))
        if unquoted(english)  # The header has no English.
    ]


def translations(*paths: Path) -> dict[str, str]:
    entries = [entry for path in paths for entry in read_entries(path)]
    return {
        entry.english: with_closed_emphasis(entry.translation) for entry in entries if entry.done
    }


def with_closed_emphasis(text: str) -> str:
    """Markdown ends no emphasis between a sign and a letter, such as a bracket and a particle."""

    def closed(found: re.Match[str]) -> str:
        mark, inside = found.groups()
        stuck = mark and not inside[-1].isalnum() and text[found.end() :][:1].isalpha()
        return f"{mark}{inside}{WORD_JOINER}{mark}" if stuck else found[0]

    return EMPHASIS.sub(closed, text)
