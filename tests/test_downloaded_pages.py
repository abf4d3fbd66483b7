"""What the build makes of a page for a reader to download."""

import pytest
from downloaded_pages import markdown_cells, versions
from jupyter_links import with_jupyter_links
from lab_notebooks import lab_cells
from nbformat.v4 import new_code_cell, new_markdown_cell

from messages import FOLDER, translated_pages
from nplearn.book.catalogue import translations
from nplearn.book.language import language, use_language
from nplearn.book.prose import translated_markdown
from passages import MARKDOWN, all_passages, passages


def sources(*texts):
    """Return what a lab keeps. A text that starts with > is code, and one with ? is optional."""

    def cell(text):
        new = new_code_cell if text.startswith(">") else new_markdown_cell
        return new(text.lstrip(">?"), metadata={"tags": ["optional"] * text.startswith("?")})

    return [kept.source for kept in lab_cells(list(map(cell, texts)))]


def test_a_lab_has_what_the_marks_and_tags_leave():
    optional = "\n\n*Optional: this section goes beyond the course notes.*"
    exercise = "### Exercise 1.2: B\n\n*Difficulty: easy. Uses an optional section.*"
    assert sources(
        "# Title\n\nText.",
        "?An aside.",
        f"## Theory{optional}",
        "### Under it\n\nProof.",
        f"## Emptied\n\n### Part{optional}",
        "## Further reading\n\nBooks.",
        "## Exercises",
        exercise,
        "#### Solution\n\nHidden.",
        "### Exercise 1.3: C\n\nShown.",
    ) == ["# Title\n\nText.", "## Exercises", "### Exercise 1.3: C\n\nShown."]
    assert sources(f"# Title{optional}", "## Section\n\nText.") == []


def test_a_lab_loses_its_self_checks_and_what_served_only_them():
    drawn = ">x = 1\nunread = 2\ny = x + 1\nz = y\nassert z == (\n    2\n)\nprint(x)"
    checks = ">for v in [x]:\n    np.testing.assert_allclose(v, 1)\nexercise_1.verify(x)"
    assert sources(drawn, checks) == ["x = 1\nunread = 2\nprint(x)"]


def test_a_link_from_a_lab_stays_among_labs_where_it_can():
    whole = {"core": "핵심", "more": "심화"}
    files = {"a.ipynb": whole, "a-lab.ipynb": {"core": "핵심"}, "b.ipynb": whole}
    text = "[](#core) [](#more) [](b.ipynb#core) [](a.ipynb)"
    assert with_jupyter_links(text, "a.ipynb", files, lab=True) == (
        "[](#핵심) [](a.ipynb#심화) [](b.ipynb#핵심) [](a-lab.ipynb)"
    )


@pytest.mark.parametrize("page", translated_pages(), ids=lambda page: page.stem)
def test_a_download_has_each_passage_that_the_parser_finds_in_korean(page):
    _name, english = next(versions(page))
    if page.suffix == ".ipynb":
        english = "\n\n".join(cell.source for cell in markdown_cells(english))
    with language("ko"):
        use_language("ko", page.stem)
        korean = translated_markdown(english)
    blocks = [[token.type for token in MARKDOWN.parse(text)] for text in (english, korean)]
    assert blocks[0] == blocks[1]
    known = translations(FOLDER / "site.po", FOLDER / f"{page.stem}.po")
    offered = {passage.text for passage in passages(english)} & known.keys()
    for before, after in zip(all_passages(english), all_passages(korean), strict=True):
        if before.kind == "key term":
            assert after.text == before.text.replace("(optional)", "(선택 학습)")
        elif before.text in offered:
            assert after.text == known[before.text]


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="Use one of en, ko"):
        use_language("kr", "01-histogram")
