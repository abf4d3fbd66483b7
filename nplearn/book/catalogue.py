"""Read gettext's ``.po`` files as they are, so that nothing has to be compiled."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser

HEADER = "Language: ko\nContent-Type: text/plain; charset=UTF-8\n"
# Babel drops the first and the last letter of a text without looking whether they are quotes.
SOUND_LINE = re.compile(r'(?:#~\s*)?(?:msg\S+ \s*)?"(?:[^"\\]|\\[\\"nt])*"|#(?!~).*|')
EARLIER_ENGLISH = ("#|", "#~|")  # gettext's tools write these lines, and Babel misreads them.
LITERAL = r"\$[^$]*\$|`[^`]*`"  # A star in maths or code is no mark.
EMPHASIS = re.compile(rf"{LITERAL}|(\*\*?)(?=\S)((?:{LITERAL}|[^*])++)\1")
WORD_JOINER = "\u2060"


class Catalogue(Catalog):
    """Babel's own class rewrites the header, and drops the second of two entries for one text."""

    def __init__(self) -> None:
        super().__init__(header_comment="")
        self.header = Message("", HEADER)

    def __setitem__(self, english: Any, message: Message) -> None:
        if not english:
            self.header = message
        elif english in self:
            line = (message.lineno or 1) - 1
            raise PoFileError("This English has an earlier entry. Keep one", self, english, line)
        else:
            super().__setitem__(english, message)

    def __iter__(self) -> Iterator[Message]:
        return iter([self.header, *self._messages.values()])

    def finished(self) -> dict[str, str]:
        """Map English to its translation. One that is marked `fuzzy` is only a hint."""
        messages = self._messages.values()
        return {str(one.id): str(one.string) for one in messages if one.string and not one.fuzzy}


def read_catalogue(path: Path) -> Catalogue:
    lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").split("\n")]
    lines = ["" if line.startswith(EARLIER_ENGLISH) else line for line in lines]
    catalogue = Catalogue()
    try:
        for number, line in enumerate(lines):
            if not SOUND_LINE.fullmatch(line):
                remedy = 'Put the text in double quotes, and write \\" and \\\\ inside it'
                raise PoFileError(remedy, catalogue, line, number)
        PoFileParser(catalogue, abort_invalid=True).parse(lines)
    except PoFileError as error:
        cause = str(error).removesuffix(f" on {error.lineno}")
        raise ValueError(f"{path}, line {error.lineno + 1}: {cause}.") from None
    return catalogue


def translations(*paths: Path) -> dict[str, str]:
    pairs = (pair for path in paths for pair in read_catalogue(path).finished().items())
    return {english: with_closed_emphasis(korean) for english, korean in pairs}


def with_closed_emphasis(text: str) -> str:
    """Markdown ends no emphasis between a sign and a letter, such as a bracket and a particle."""

    def closed(found: re.Match[str]) -> str:
        mark, inside = found.groups()
        stuck = mark and not inside[-1].isalnum() and text[found.end() :][:1].isalpha()
        return f"{mark}{inside}{WORD_JOINER}{mark}" if stuck else found[0]

    return EMPHASIS.sub(closed, text)
