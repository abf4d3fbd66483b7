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
from pathlib import Path
from string import Template
from types import SimpleNamespace

from .catalogue import translations

LOCALE = Path(__file__).with_name("locale")  # Holds a folder of .po files for each language.
LANGUAGES = {"en": "English", "ko": "한국어"}
# The pages' catalogues: a wheel has a copy, and a clone has them beside the chapters.
PAGES = [LOCALE.with_name("page_locale"), LOCALE.parents[2] / "chapters" / "_locale"]
# Not a context variable, which some kernels forget between cells.
_in_force = SimpleNamespace(code="en", catalogue={})


class Message(Template):
    delimiter = "@"


def set_language(code: str, *more: Path) -> None:
    """Translate from now on, with the package's catalogues and any `more`."""
    _in_force.catalogue = translations(*sorted((LOCALE / code).glob("*.po")), *more)
    _in_force.code = code


def use_language(code: str, page: str) -> None:
    """Show a notebook's sentences, captions, sliders and checks in "en" or "ko" from now on.

    `page` is the chapter's name, such as "01-histogram". Text with no translation stays English.
    """
    if code not in LANGUAGES:
        raise ValueError(f"The book has no language {code!r}. Use one of {', '.join(LANGUAGES)}.")
    folder = next(folder for folder in PAGES if folder.exists()) / code
    paths = [folder / f"{name}.po" for name in ("site", "editors", page)]
    set_language(code, *filter(Path.exists, paths))


@contextmanager
def language(code: str) -> Iterator[None]:
    """Translate the messages that are made inside a `with` block."""
    before = vars(_in_force).copy()
    if code != current_language():
        set_language(code)
    try:
        yield
    finally:
        vars(_in_force).update(before)


def current_language() -> str:
    return _in_force.code


def translated(text: str) -> str:
    """Translate a text that has no places, such as one from a data file."""
    return _in_force.catalogue.get(text, text)


def _(message: str, /, **places: object) -> str:
    return Message(translated(message)).substitute(places)


def ngettext(singular: str, plural: str, count: int, /, **places: object) -> str:
    """Translate a message whose form depends on `count`, which fills the place ``@count``."""
    return _(singular if count == 1 else plural, **places, count=count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue. Pass it to `_` where it is shown."""
    return message
