"""Fold solutions, mark optional sections and Korean text, and letter an appendix's figures."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.transforms.i18n import Locale

from nplearn.book.language import _

BEYOND = "beyond-notes"  # The class of what "Course notes only" hides.
MARKS = {
    "optional": re.compile(r"Optional: this \w+ goes beyond the course notes\."),
    "difficulty": re.compile(r"Difficulty: \w+\..*", re.S),
}
LABEL_ENDS = {"optional": ":", "difficulty": "."}


def is_beyond_notes(title: str, opening: str) -> bool:
    """Tell by a section's title and its first paragraph, both as plain English text."""
    marked = MARKS["optional"].fullmatch(opening) or "Uses an optional section." in opening
    return bool(marked) or title == "Further reading"


class ReadMarks(SphinxTransform):
    """Turn the English marks of the source into classes, before anything is translated.

    Nothing later, in an extension, a script or a style sheet, goes by a page's words.
    """

    default_priority = Locale.default_priority - 5

    def apply(self, **options: Any) -> None:
        for section in self.document.findall(nodes.section):
            title = section[0].astext()
            line = next((part for part in section[1:] if not isinstance(part, nodes.Invisible)), 0)
            opening = " ".join(line.astext().split()) if isinstance(line, nodes.paragraph) else ""
            for kind, pattern in MARKS.items():
                if isinstance(line, nodes.paragraph) and pattern.fullmatch(opening):
                    line["classes"] += ["section-mark", kind]
            found = {
                "exercise": title.startswith("Exercise "),
                "solution": title == "Solution",
                BEYOND: is_beyond_notes(title, opening),
            }
            section["classes"] += [name for name, holds in found.items() if holds]


def fold_solutions(app: Sphinx, doctree: nodes.document) -> None:
    def raw(tags: str) -> nodes.raw:
        return nodes.raw("", tags, format="html")

    for section in list(doctree.findall(nodes.section)):
        if "solution" in section["classes"]:
            section["classes"].remove("solution")
            # A paragraph with the title's source, so that gettext still finds its text.
            title: Any = section[0]
            summary = nodes.paragraph(title.rawsource, "", *title.children)
            summary.source, summary.line = title.source, title.line
            start = [raw('<details class="solution"><summary>'), summary, raw("</summary>")]
            parts = [*start, *section[1:], raw("</details>")]
            section.replace_self(nodes.container("", *parts, solution=True))


def label_marks(app: Sphinx, doctree: nodes.document) -> None:
    """Turn a section's opening "Optional" or "Difficulty" line into a label and a remark."""
    for line in doctree.findall(nodes.paragraph):
        if "section-mark" in line["classes"]:
            label, _end, remark = line.astext().partition(LABEL_ENDS[line["classes"][-1]])
            remark = remark.strip()
            line[:] = [
                nodes.inline("", label, classes=["mark-label"]),
                nodes.Text(f" {remark[:1].upper()}{remark[1:]}"),
            ]


def label_contents(app: Sphinx, doctree: nodes.document) -> None:
    """Mark the entries, and not the headings, so that titles and anchors stay as they are."""
    lines = doctree.findall(nodes.paragraph)
    optional = [line.parent for line in lines if "optional" in line["classes"]]
    # The entry of a page's title has no anchor.
    anchors = {"" if part.parent is doctree else f"#{part['ids'][0]}" for part in optional}
    for entry in app.env.tocs[app.env.docname].findall(nodes.reference):
        if entry["anchorname"] in anchors:
            entry += [nodes.Text(" "), nodes.inline("", _("optional"), classes=["mark-label"])]


def mark_korean(app: Sphinx, doctree: nodes.document) -> None:
    """Give lang="ko" to a paragraph of mostly Korean words, for fonts and screen readers."""
    for paragraph in doctree.findall(nodes.paragraph):
        texts = paragraph.findall(nodes.Text)
        prose = "".join(t for t in texts if not isinstance(t.parent, nodes.math | nodes.literal))
        if len(re.findall("[가-힣]+", prose)) > len(re.findall("[A-Za-z]+", prose)):
            paragraph["classes"].append("language-ko")


def letter_figures(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number the figures of the page titled "A. ..." as A.1, A.2 and so on."""
    for docname, kinds in env.toc_fignumbers.items():
        if letter := re.match(r"([A-Z])\. ", env.titles[docname].astext()):
            for numbers in kinds.values():
                lettered: Any = {figure: (letter[1], n) for n, figure in enumerate(numbers, 1)}
                numbers.update(lettered)
    return []


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_transform(ReadMarks)
    app.connect("doctree-read", fold_solutions, priority=100)  # Before the contents are listed.
    app.connect("doctree-read", label_marks, priority=100)
    app.connect("doctree-read", label_contents, priority=900)  # After they are listed.
    app.connect("doctree-read", mark_korean)
    app.connect("env-get-updated", letter_figures, priority=900)  # After Sphinx numbers them.
    return {"parallel_read_safe": True}
