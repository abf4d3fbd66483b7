"""The marks on optional sections, exercises and Korean text, in a small book of their own."""

from importlib import import_module
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

from pdf import contents_entry

EXTENSIONS = Path(__file__).parents[1] / "chapters" / "_ext"
FILES = {
    "conf.py": f"""import sys
sys.path.append({str(EXTENSIONS)!r})
extensions = ["myst_parser", "site_sections"]
myst_enable_extensions = ["dollarmath"]
html_theme = "sphinx_book_theme"
""",
    "index.md": "# Book\n\n```{toctree}\n:numbered: 2\n\ncore\nextra\n```\n",
    "core.md": r"""# Core

## Counting

The histogram (히스토그램) counts.

### A proof

*Optional: this section goes beyond the course notes.*

## Warping

*Optional: this section goes beyond the course notes.*

Take logarithms.

## Summary

대역폭 $h = \sigma \cdot \mathrm{rule}(N)$ 하나를 고른다.

### Exercise 1.1

*Difficulty: hard. Uses an optional section.*

#### Solution

Count.
""",
    "extra.md": "# Extra\n\n*Optional: this chapter goes beyond the course notes.*\n\n## More\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert build_main([str(folder), str(folder / "html"), "-q", "-W"]) == 0
    return folder / "html"


def read(page):
    return BeautifulSoup(page.read_bytes(), "html.parser")


def texts(page, selector):
    return [" ".join(element.text.split()) for element in read(page).select(selector)]


def test_a_marked_section_keeps_its_heading_number_and_anchor(built):
    assert texts(built / "core.html", "#warping > :is(h2, .optional)") == [
        "1.2. Warping#",
        "Optional This section goes beyond the course notes.",
    ]
    assert texts(built / "extra.html", "title")[0].startswith("2. Extra —")


def test_the_contents_mark_only_what_is_optional(built):
    page = built / "core.html"
    assert texts(page, ".bd-sidenav a") == ["1. Core", "2. Extra optional"]
    marked = texts(page, "nav.page-toc a:has(.mark-label)")
    assert set(marked) == {"A proof optional", "1.2. Warping optional"}
    for name, marks in {"core": 0, "extra": 1}.items():
        assert contents_entry(name, read(built / f"{name}.html").article).count("optional") == marks


def test_the_difficulty_is_a_label(built):
    assert texts(built / "core.html", ".difficulty .mark-label") == ["Difficulty: hard"]
    assert texts(built / "core.html", ".difficulty")[0].endswith(" Uses an optional section.")


def test_search_quotes_neither_line(built):
    search = import_module("site_search")  # The build has put its folder on the path.
    article = search.read_article(built / "core.html")
    found = {title: text for _, title, text in search.sections(article)}
    assert (found["1.2. Warping"], found["A proof"]) == ("Take logarithms.", "")
    assert "Difficulty" not in str(found)


def test_only_korean_paragraphs_are_marked_as_korean(built):
    (korean,) = texts(built / "core.html", "[lang=ko]")
    assert korean.startswith("대역폭")


def test_the_marks_survive_translation(tmp_path):
    korean = {
        "Warping": "변환",
        "*Optional: this section goes beyond the course notes.*": "*선택: 노트 밖의 내용이다.*",
        "Exercise 1.1": "연습문제 1.1",
        "*Difficulty: hard. Uses an optional section.*": "*난이도: 어려움. 선택 절을 쓴다.*",
        "Solution": "풀이",
    }
    catalogue = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    catalogue += "".join(f'\nmsgid "{old}"\nmsgstr "{new}"\n' for old, new in korean.items())
    (tmp_path / "locales/ko/LC_MESSAGES").mkdir(parents=True)
    for name, text in (FILES | {"locales/ko/LC_MESSAGES/core.po": catalogue}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    for builder in ["html", "gettext"]:
        options = ["-q", "-b", builder, "-D", "language=ko"]
        assert build_main([str(tmp_path), str(tmp_path / builder), *options]) == 0

    page = tmp_path / "html" / "core.html"
    assert texts(page, "#warping.beyond-notes > :is(h2, p) > .mark-label") == ["선택"]
    assert texts(page, ".exercise.beyond-notes .mark-label") == ["난이도: 어려움"]
    assert texts(page, "details.solution > summary") == ["풀이"]
    extracted = (tmp_path / "gettext" / "core.pot").read_text(encoding="utf-8")
    assert [message for message in korean if f'msgid "{message}"' not in extracted] == []
