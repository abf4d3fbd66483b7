"""The Markdown appendices read well in JupyterLab, and the API examples run when copied."""

import doctest
import re
from pathlib import Path

import pytest

from appendices import appendices
from nplearn import datasets

ROOT = Path(__file__).parents[1]
CHAPTERS = ROOT / "chapters"
(API,) = CHAPTERS.glob("*-api.md")
# Presses each button, and notes the text that it selects for the clipboard.
COPY_ALL = """(buttons) => buttons.map((button) => {
    let copied;
    document.execCommand = () => (copied = document.activeElement.value);
    button.click();
    return [button.previousElementSibling.textContent, copied];
})"""


def test_the_generated_appendices_are_current():
    for page, text in appendices():
        assert page.read_text(encoding="utf-8") == text, "Run `make appendices`."


@pytest.mark.parametrize("page", sorted(CHAPTERS.glob("*.md")), ids=lambda page: page.stem)
def test_no_page_has_markup_that_only_sphinx_reads(page):
    assert re.findall(r"(?:```|:::)\{.*|\{[\w:]+\}`.*", page.read_text(encoding="utf-8")) == []


def test_each_citation_has_its_entry_in_the_plain_bibliography():
    text = "".join(page.read_text(encoding="utf-8") for page in CHAPTERS.glob("*-*.*"))
    cited = set(re.findall(r"-bibliography\.md#([\w:-]+)", text))
    assert cited
    assert cited <= set(re.findall(r'<a id="(.+?)"></a>\w', text))


@pytest.mark.parametrize("file", sorted(ROOT.glob("data/*.csv")), ids=lambda file: file.stem)
def test_the_data_appendix_names_every_column(file):
    text = (ROOT / "data" / "README.md").read_text(encoding="utf-8")
    section = text.partition(f"### {file.name}")[2].partition("\n#")[0]
    assert re.findall(r"^\| `(.+?)` \|", section, re.M) == list(datasets.load(file.stem))


def test_every_api_example_runs_as_copied_and_prints_what_it_shows(visit):
    page = visit(f"chapters/{API.stem}.html", maths=False)
    buttons = page.locator(":is(.doctest, .highlight-python, .highlight-pycon) .copybtn")
    buttons.first.wait_for(state="attached")
    examples = buttons.evaluate_all(COPY_ALL)
    assert len(examples) > 25
    for shown, copied in examples:
        assert "import" in copied
        exec(compile(copied, copied, "exec"), {})
        test = doctest.DocTestParser().get_doctest(shown, {}, "example", None, 0)
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
