"""Find every text that the Korean edition translates, and give each to one catalogue."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

import mock_exam
from nplearn.book.language import LOCALE
from nplearn.book.practice.questions import QUESTION_KINDS
from passages import IN_PLOT, SLIDER, Passage, page_passages, passages

CHAPTERS = Path(__file__).resolve().parents[1]
BOOK = CHAPTERS.parent / "nplearn" / "book"
FOLDER = CHAPTERS / "_locale" / "ko"
SITE, PROBLEMS, QUESTIONS = (
    FOLDER / "site.po",
    LOCALE / "ko/problems.po",
    LOCALE / "ko/questions.po",
)
EDITORS = FOLDER / "editors.po"
ENGLISH_ONLY = re.compile(r"[d-hj-z]-")  # The appendices for reference, but not the teachers'.
GLOSSARY = "c-glossary"
LETTER_RANGE = re.compile(r"[A-Z] to [A-Z]")  # The Korean glossary has its own order.
# Each chapter has these, and they must read the same in all.
ON_EVERY_PAGE = re.compile(
    r"Solution|Recap|Exercises|Further reading|Next|Another problem|Key term|Korean|Meaning"
    r"|From the optional sections?:|\*(Optional|Difficulty): [^*]*\*"
)
SECTION = "a chapter's heading: it is copied from that chapter's catalogue"
STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\\\n]*'"""
CALL = re.compile(rf"(?<![\w.])_\(\s*((?:(?:{STRING})\s*\+?\s*)+)")


def in_python(files: Iterable[Path]) -> Iterator[Passage]:
    for file in files:
        found = []
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                count = {"_": 1, "N_": 1, "ngettext": 2}.get(node.func.id, 0)
                found += [text for text in node.args[:count] if isinstance(text, ast.Constant)]
        for text in sorted(found, key=lambda text: text.lineno):
            yield Passage(str(text.value), file.name)


def in_scripts(files: Iterable[Path]) -> Iterator[Passage]:
    """Yield the messages of scripts, and those of templates, which are written in the same way."""
    for file in files:
        code = re.sub(r"(?m)^\s*//.*", "", file.read_text(encoding="utf-8"))
        for call in CALL.findall(code):
            parts = re.findall(STRING, call)
            texts = [json.loads(part) if part[0] == '"' else part[1:-1] for part in parts]
            yield Passage("".join(texts), file.name)


def in_questions() -> Iterator[Passage]:
    for question in (question for kind in QUESTION_KINDS for question in kind.questions):
        yield Passage(question.text, f"question [{question.name}]")
        if question.figure:
            yield Passage(question.figure[1], "description of its picture")
        for option in question.options:
            yield Passage(option.text, "right option" if option.right else "wrong option")
            yield Passage(option.reply, "reply to that option")
        yield Passage(question.section, SECTION)


def in_page(page: Path) -> Iterator[Passage]:
    """The mock exam's problems come from the package's catalogues, so only its opening is here."""
    if opening := mock_exam.OPENINGS.get(page.name):
        return passages(opening)
    return (passage for passage in page_passages(page) if not LETTER_RANGE.fullmatch(passage.text))


def listed_pages() -> list[str]:
    """Return the pages of `_toc.yml` in reading order, such as "chapters/01-histogram"."""
    contents = yaml.safe_load((CHAPTERS.parent / "_toc.yml").read_text(encoding="utf-8"))
    parts = contents["parts"]
    return [contents["root"], *(chapter["file"] for part in parts for chapter in part["chapters"])]


def all_pages() -> list[Path]:
    return sorted([*CHAPTERS.glob("*.ipynb"), *CHAPTERS.glob("*.md")])


def translated_pages() -> list[Path]:
    return [page for page in all_pages() if not ENGLISH_ONLY.match(page.name)]


def in_settings() -> Iterator[Passage]:
    """Yield the words of the title and the sidebar, and a few that _config.yml chooses."""
    book, contents = (
        yaml.safe_load((CHAPTERS.parent / name).read_text(encoding="utf-8"))
        for name in ("_config.yml", "_toc.yml")
    )
    sphinx = book["sphinx"]["config"]
    words = [book["title"], book["author"], sphinx["numfig_format"]["figure"]]
    words += [sphinx["nb_code_prompt_show"], sphinx["nb_code_prompt_hide"]]
    yield from (Passage(text, "_config.yml") for text in words)
    yield from (Passage(part["caption"], "_toc.yml") for part in contents["parts"])
    for page in all_pages():
        if ENGLISH_ONLY.match(page.name):
            yield Passage(next(page_passages(page)).text, "title of a page that stays English")


def is_the_sites(passage: Passage) -> bool:
    return passage.kind in (SLIDER, IN_PLOT) or bool(ON_EVERY_PAGE.fullmatch(passage.text))


def catalogues() -> dict[Path, dict[str, str]]:
    """Return the messages that each catalogue should have, in reading order, with their notes."""
    pages = {FOLDER / f"{page.stem}.po": list(in_page(page)) for page in translated_pages()}
    common = [one for page in pages.values() for one in page if is_the_sites(one)]
    editors = sorted([*BOOK.glob("case_*.py"), *BOOK.glob("coding*.py")])
    extensions = sorted([*CHAPTERS.glob("_ext/*.py"), *CHAPTERS.glob("_tools/site_*.py")])
    scripts = sorted([*CHAPTERS.glob("_static/*.js"), *CHAPTERS.glob("_templates/*.html")])
    shared = {
        PROBLEMS: in_python(file for file in sorted(BOOK.rglob("*.py")) if file not in editors),
        QUESTIONS: in_questions(),
        SITE: [*common, *in_settings(), *in_python(extensions), *in_scripts(scripts)],
        EDITORS: in_python(editors),
    }
    found: dict[Path, dict[str, str]] = {path: {} for path in [*pages, *shared]}
    for path, page in pages.items():
        for passage in page:
            if not is_the_sites(passage):
                found[path].setdefault(*passage)
    for path, messages in shared.items():  # These are in force together, so none repeats another.
        for text, note in messages:
            if not any(text in found[other] for other in shared):
                found[path][text] = note
    return found
