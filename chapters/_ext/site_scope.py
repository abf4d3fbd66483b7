"""The switch between "Course notes only" and "Everything".

What the switch hides has the class `beyond-notes`. site_sections.py gives it to marked sections,
and this file to tagged cells and to the entries of the contents. scope.js and scope.css use it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from site_sections import BEYOND, ReadMarks
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

START, END = "optional-cell-start", "optional-cell-end"
# A page gets the switch if it has something for the switch to change.
CHANGED_BY_THE_SWITCH = [BEYOND, "code-fold", '<form class="practice"']


def fence_optional_cells(app: Sphinx, docname: str, source: list[str]) -> None:
    """Put a comment on each side of a tagged cell, since a Markdown cell leaves no other trace."""
    if Path(app.env.doc2path(docname)).suffix == ".ipynb":
        notebook = nbformat.reads(source[0], as_version=4)
        cells = []
        for cell in notebook.cells:
            if "optional" in cell.metadata.get("tags", []):
                start, end = (nbformat.v4.new_markdown_cell(f"% {word}") for word in (START, END))
                cells += [start, cell, end]
            else:
                cells += [cell]
        notebook.cells = cells
        source[0] = nbformat.writes(notebook)


def blocks(part: nodes.Element) -> Iterator[nodes.Element]:
    """Yield the titles, paragraphs, cells and so on of each section, in reading order."""
    for child in list(part.children):
        if isinstance(child, nodes.section):
            yield from blocks(child)
        elif isinstance(child, nodes.Element):
            yield child


class MarkOptionalCells(SphinxTransform):
    default_priority = ReadMarks.default_priority + 1

    def apply(self, **options: Any) -> None:
        inside = False
        for block in blocks(self.document):
            if isinstance(block, nodes.comment) and block.astext() in (START, END):
                inside = block.astext() == START
                block.parent.remove(block)
            elif inside and "section-mark" in block["classes"]:
                block["classes"].insert(0, BEYOND)  # It must stay directly under its heading.
            elif inside and not isinstance(block, nodes.title | nodes.Invisible):
                wrapper = nodes.container(classes=[BEYOND])
                block.parent.replace(block, wrapper)
                wrapper += block
        # A heading goes too, if nothing would be left under it.
        for section in reversed(list(self.document.findall(nodes.section))):
            shown = [part for part in section[1:] if not isinstance(part, nodes.Invisible)]
            if shown and all(BEYOND in part["classes"] for part in shown):
                section.update_basic_atts({"classes": [BEYOND]})


def mark_contents(app: Sphinx, doctree: nodes.document) -> None:
    hidden = [part for part in doctree.findall(nodes.section) if BEYOND in part["classes"]]
    # The entry of a page's title has no anchor.
    anchors = {
        "" if section.parent is doctree else f"#{section['ids'][0]}"
        for part in hidden
        for section in part.findall(nodes.section)
    }
    for entry in app.env.tocs[app.env.docname].findall(nodes.reference):
        if entry["anchorname"] in anchors:
            entry.parent.parent["classes"].append(BEYOND)


def in_solution(node: nodes.Element) -> bool:
    return node.parent is not None and (node.get("solution", False) or in_solution(node.parent))


def add_code_folds(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Put "Show the code" before the code that has none. Only the short way displays it.

    A solution is folded already, and may explain its code.
    """
    prompts = {f"prompt_{verb}": app.config[f"nb_code_prompt_{verb}"] for verb in ("show", "hide")}
    for code in list(doctree.findall(nodes.container)) if app.builder.format == "html" else []:
        unfolded = code.get("nb_element") == "cell_code_source" and "cell" in code.parent["classes"]
        if unfolded and not in_solution(code):
            code.parent.insert(0, HideCodeCellNode(classes=["above-input", "code-fold"], **prompts))


def add_switch(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if any(sign in context.get("body", "") for sign in CHANGED_BY_THE_SWITCH):
        whole = BEYOND in doctree.next_node(nodes.section)["classes"]
        switch = app.builder.templates.render("scope.html", {"wholly_optional": whole})
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{switch}", 1)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file("scope.js", priority=310)  # Not deferred: it acts before the page is drawn.
    app.add_css_file("scope.css", priority=870)
    app.add_transform(MarkOptionalCells)
    app.connect("source-read", fence_optional_cells, priority=100)  # Before cells are replaced.
    app.connect("doctree-read", mark_contents, priority=900)  # After the contents are listed.
    app.connect("doctree-resolved", add_code_folds)
    app.connect("html-page-context", add_switch)
    return {"parallel_read_safe": True}
