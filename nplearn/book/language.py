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

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from string import Template

LOCALE = Path(__file__).with_name("locale")  # Holds LANGUAGE/LC_MESSAGES/nplearn.mo.
ENGLISH = gettext.NullTranslations()
_catalogue = ContextVar("catalogue", default=ENGLISH)


class Message(Template):
    delimiter = "@"


@contextmanager
def language(code: str) -> Iterator[None]:
    """Translate the messages that are made inside a `with` block."""
    token = _catalogue.set(gettext.translation("nplearn", LOCALE, [code], fallback=True))
    try:
        yield
    finally:
        _catalogue.reset(token)


def current_language() -> str:
    return _catalogue.get().info().get("language", "en")


def translated(text: str) -> str:
    """Translate a text that has no places, such as one from a data file."""
    return _catalogue.get().gettext(text)


def _(message: str, /, **places: object) -> str:
    return Message(translated(message)).substitute(places)


def ngettext(singular: str, plural: str, count: int, /, **places: object) -> str:
    """Translate a message whose form depends on `count`, which fills the place ``@count``."""
    message = _catalogue.get().ngettext(singular, plural, count)
    return Message(message).substitute(places, count=count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue. Pass it to `_` where it is shown."""
    return message
