"""Multiple-choice questions that ask why. Each chapter's are in a TOML file in `why/`."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple

from ..language import N_, _, translated
from .question_figures import FIGURES

FOLDER = Path(__file__).with_name("why")
LETTERS = "ABCD"
FIELDS = {  # The shape of each field, and how an error describes it.
    "section": (str, N_("the heading of a section, in quotes")),
    "question": (str, N_("a text in quotes")),
    "right": ([str, str], N_("two texts in brackets: the option and its reply")),
    "wrong": ([[str, str]] * 3, N_("three options, each in brackets with its reply")),
    "figure": ([str, str], N_("two texts in brackets: the figure's name and its description")),
}


class Option(NamedTuple):
    text: str
    reply: str
    right: bool


@dataclass(frozen=True)
class Question:
    """A question in English Markdown. Its texts go through `translated` where they are shown."""

    name: str
    kind: "QuestionKind"
    section: str
    text: str
    options: tuple[Option, ...]
    figure: tuple[str, str] | None
    marks: ClassVar[int] = 2

    @property
    def anchor(self) -> str:
        return re.sub(r"[^\w -]", "", self.section.lower()).replace(" ", "-")

    @property
    def answer(self) -> str:
        return LETTERS[[option.right for option in self.options].index(True)]

    def shuffled(self, seed: int | str) -> "Question":
        order = Random(f"{self.name} {seed}").sample(self.options, len(self.options))
        return replace(self, options=tuple(order))

    def markdown(self, pictures: bool) -> str:
        """Return the question without its options. With no pictures, a figure is put in words."""
        if self.figure is None:
            return translated(self.text)
        draw, words = FIGURES[self.figure[0]], translated(self.figure[1])
        shown = f"![{words}]({draw()})" if pictures else _("*The figure:* @words", words=words)
        return f"{translated(self.text)}\n\n{shown}"


class QuestionKind(NamedTuple):
    """The questions of one chapter. It can stand wherever a `Kind` is listed."""

    page: str
    core: bool = True

    @property
    def chapter(self) -> int:
        return int(self.page.partition("-")[0])

    @property
    def name(self) -> str:
        return f"why_{self.chapter}"

    @property
    def title(self) -> str:
        if self.chapter == 0:
            return _("Reasons, from the introduction")
        return _("Reasons, from chapter @chapter", chapter=self.chapter)

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.page}.toml"

    @property
    def questions(self) -> list[Question]:
        return read(self.path)


@cache
def read(path: Path) -> list[Question]:
    try:
        entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(
            _(
                "@path is not TOML in UTF-8: @error. Each question needs its own [id], and a text "
                "with a backslash needs 'single quotes'.",
                path=path,
                error=error,
            )
        ) from None
    questions = []
    for name, entry in entries.items():
        if fault := find_fault(name, entry):
            raise ValueError(
                _("@path, question [@name]: @fault.", path=path, name=name, fault=fault)
            )
        pairs = [entry["right"], *entry["wrong"]]
        options = [Option(text, reply, right=n == 0) for n, (text, reply) in enumerate(pairs)]
        figure = tuple(entry["figure"]) if "figure" in entry else None
        kind, section, text = QuestionKind(path.stem), entry["section"], entry["question"]
        questions.append(Question(name, kind, section, text, tuple(options), figure))
    if not questions:
        raise ValueError(_("@path has no question. Add one, or delete the file.", path=path))
    return questions


def find_fault(name: str, entry: Any) -> str | None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", name) or not isinstance(entry, dict):
        return _("start with an id of small words and hyphens, in brackets, such as [empty-bin]")
    if unknown := entry.keys() - FIELDS.keys():
        return _(
            "there is no field '@name'. The fields are @all",
            name=min(unknown),
            all=", ".join(FIELDS),
        )
    for field, (expected, description) in FIELDS.items():
        if (field in entry or field != "figure") and shape(entry.get(field)) != expected:
            return _("'@field' must be @description", field=field, description=_(description))
    texts = [entry["question"], *entry["right"], *(text for one in entry["wrong"] for text in one)]
    if any(re.search(r"[\b\t\f\r]", text) for text in texts):  # Such as the \t of "\times".
        return _("a text with a backslash needs 'single quotes'")
    if len({option for option, _reply in [entry["right"], *entry["wrong"]]}) < len(LETTERS):
        return _("two options are the same")
    if "figure" in entry and entry["figure"][0] not in FIGURES:
        return _(
            "there is no figure '@name'. The figures are @all",
            name=entry["figure"][0],
            all=", ".join(FIGURES),
        )
    return None


def shape(value: Any) -> Any:
    """Return the value with `str` in place of each text that is not blank."""
    if isinstance(value, list):
        return [shape(item) for item in value]
    return str if isinstance(value, str) and value.strip() else None


QUESTION_KINDS = [QuestionKind(path.stem) for path in sorted(FOLDER.glob("[0-9][0-9]-*.toml"))]
