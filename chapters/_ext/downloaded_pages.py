"""Make the files that a reader downloads, in the edition's language: pages and lab notebooks."""

import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from jupyter_links import Anchors, anchors, lab_name, with_jupyter_links
from lab_notebooks import lab_cells
from set_up_cell import WHEEL, opening_cells
from site_api import HELP_BLOCK, as_text

import mock_exam
from nplearn.book.language import N_, current_language, language, translated, use_language
from nplearn.book.plot_words import PLOTLY, translate_plot
from nplearn.book.prose import translated_markdown

# A comment in a code cell stays English, unless it is an instruction and a catalogue has it.
N_("The answer key: run this cell without opening it.")


def with_wheels_name(text: str) -> str:
    return text.replace("nplearn-VERSION-py3-none-any.whl", WHEEL)


def lab(page: Path) -> Any:
    """Return a chapter's lab notebook, or None if the page is not a chapter of the core."""
    if not page.match("[0-9]*.ipynb"):
        return None
    notebook = nbformat.read(page, as_version=4)
    notebook.cells = lab_cells(notebook.cells)
    return notebook if notebook.cells else None


def versions(page: Path) -> Iterator[tuple[str, Any]]:
    """Yield each file that a page becomes, as its name and its English notebook or text."""
    if page.suffix == ".md":
        yield page.name, HELP_BLOCK.sub(as_text, with_wheels_name(page.read_text(encoding="utf-8")))
        return
    yield page.name, nbformat.read(page, as_version=4)
    if notebook := lab(page):
        yield lab_name(page.name), notebook


def markdown_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def shown(notebook: Any) -> list[Any]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output for output in outputs if "data" in output]


def translated_notebook(english: Any, page: Path) -> Any:
    notebook = deepcopy(english)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = translated_markdown(cell.source)
            continue
        cell.source = re.sub("(?<=# ).+", lambda comment: translated(comment[0]), cell.source)
        cell.execution_count = None  # So the reader sees which cells they have run.
        if "run_cases(" in cell.source:  # As on the site, only the reader's code gets a verdict.
            cell.outputs = []
    for output in shown(notebook):
        if "text/markdown" in output.data:
            output.data["text/markdown"] = translated_markdown(output.data["text/markdown"])
        if PLOTLY in output.data:
            translate_plot(output.data[PLOTLY])
        for shape in output.metadata.values():
            if isinstance(shape, dict) and "alt" in shape:
                shape["alt"] = output.data["text/plain"] = translated(shape["alt"])
    notebook.cells[:0] = opening_cells(page.stem)
    return notebook


def downloads(pages: list[Path]) -> dict[str, str]:
    """Return each file's name and text."""
    exams = {path.name: text for path, text in mock_exam.pages()}  # In the edition's language.
    made, headings = [], {}
    for page in pages:
        with language(current_language()):
            use_language(current_language(), page.stem)
            for name, english in versions(page):
                headings[name] = anchors(english)
                if page.suffix == ".md":
                    made.append((page, name, translated_markdown(exams.get(name, english))))
                else:
                    made.append((page, name, translated_notebook(english, page)))
    return {name: linked(content, page.name, name, headings) for page, name, content in made}


def linked(content: Any, page: str, name: str, headings: dict[str, Anchors]) -> str:
    def relinked(text: str) -> str:
        return with_jupyter_links(text, page, headings, lab=name != page)

    if isinstance(content, str):
        return relinked(content)
    for cell in markdown_cells(content):
        cell.source = relinked(cell.source)
    for output in shown(content):
        if "text/markdown" in output.data:
            output.data["text/markdown"] = relinked(output.data["text/markdown"])
    return nbformat.writes(content) + "\n"
