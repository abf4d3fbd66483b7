r"""Put the text that a student sees into the language of an edition, with gettext.

A message is a whole sentence. Its places are written ``@name``, or ``@{name}`` before a letter,
because braces and dollars belong to TeX. A message with no translation stays English.

Examples
--------
>>> print(_(r"Find $\hat p(x)$ with $d_{@k}(x) = @distance$.", k=3, distance=2.5))
Find $\hat p(x)$ with $d_{3}(x) = 2.5$.
>>> ngettext("@count mark", "@count marks", 2)
'2 marks'
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from string import Template

from .catalogue import translations

LOCALE = Path(__file__).with_name("locale")  # Holds a folder of .po files for each language.
LANGUAGES = {"en": "English", "ko": "한국어"}
ENGLISH: tuple[str, dict[str, str]] = ("en", {})
_in_force = ContextVar("language", default=ENGLISH)


class Message(Template):
    delimiter = "@"


def set_language(code: str, *more: Path) -> None:
    """Translate from now on, with the package's catalogues and any `more`."""
    _in_force.set((code, translations(*more, *sorted((LOCALE / code).glob("*.po")))))


@contextmanager
def language(code: str) -> Iterator[None]:
    """Translate the messages that are made inside a `with` block."""
    before = _in_force.get()
    if code != current_language():
        set_language(code)
    try:
        yield
    finally:
        _in_force.set(before)


def current_language() -> str:
    return _in_force.get()[0]


def translated(text: str) -> str:
    """Translate a text that has no places, such as one from a data file."""
    return _in_force.get()[1].get(text, text)


def _(message: str, /, **places: object) -> str:
    return Message(translated(message)).substitute(places)


def ngettext(singular: str, plural: str, count: int, /, **places: object) -> str:
    """Translate a message whose form depends on `count`, which fills the place ``@count``."""
    return _(singular if count == 1 else plural, **places, count=count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue. Pass it to `_` where it is shown."""
    return message
