"""Put the Korean of the catalogues in place of a page's English, passage by passage.

Sphinx's own step for this needs compiled catalogues, parses each passage twice as a document, and
drops without a word one that looks like a list. Here a passage is parsed once, as inline text.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from myst_parser.parsers.mdit import create_md_parser
from site_citations import with_citations
from site_practice import with_line_breaks
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform
from sphinx.transforms.i18n import Locale

import mock_exam
from messages import EDITORS, ENGLISH_ONLY, FOLDER, PROBLEMS, QUESTIONS, SITE
from nplearn.book.catalogue import translations
from nplearn.book.language import _, language, set_language, translated
from nplearn.book.prose import HANGUL, is_korean, on_one_line
from passages import all_passages, has_english

TEXTS = (nodes.title, nodes.paragraph, nodes.caption, nodes.term, nodes.math_block, nodes.image)
STILL_ENGLISH = "language-en"  # The writer turns this class into lang="en".


def use_language(app: Sphinx, config: Config) -> None:
    """Make `_` give the edition's language in every extension, for the whole build."""
    set_language(config.language, *([] if config.language == "en" else [SITE, EDITORS]))


def exam_passages(page: str) -> dict[str, str]:
    """Write the exam in both languages, and pair the passages."""

    def written() -> Iterator[str]:
        text = next(text for path, text in mock_exam.pages() if path.name == page)
        return (passage.text for passage in all_passages(with_line_breaks(text)))

    with language("en"):
        english = list(written())
    return {en: ko for en, ko in zip(english, written(), strict=True) if en != ko}


def beside_its_korean(node: nodes.Element) -> bool:
    """Tell whether this is the English of a key term, whose Korean is in the next cell."""
    if not isinstance(node.parent, nodes.entry):
        return False
    next_cell = node.parent.next_node(nodes.entry, descend=False, siblings=True)
    return next_cell is not None and is_korean(next_cell.astext())


class Translate(SphinxTransform):
    default_priority = Locale.default_priority

    def apply(self, **options: Any) -> None:
        if self.config.language == "en":
            return
        page = Path(self.env.doc2path(self.env.docname))
        own = [path for path in [FOLDER / f"{page.stem}.po"] if path.exists()]
        for catalogue in [*own, SITE, EDITORS, PROBLEMS, QUESTIONS]:
            self.env.note_dependency(str(catalogue))
        markdown: Any = create_md_parser(self.env.myst_config, SphinxRenderer)  # type: ignore[attr-defined]
        self.renderer = markdown.renderer
        self.renderer.setup_render({**markdown.options, "document": self.document}, {})
        if ENGLISH_ONLY.match(page.name):
            title = self.document.next_node(nodes.title)
            self.put(title, _("@title (in English)", title=translated(title.rawsource)))
            return
        self.korean = exam_passages(page.name) if page.name in mock_exam.OPENINGS else {}
        self.korean |= {with_citations(en): ko for en, ko in translations(*own).items()}
        for node in list(self.document.findall(lambda node: isinstance(node, TEXTS))):
            self.translate(node)

    def lookup(self, english: str) -> str:
        return self.korean.get(english) or translated(english)

    def translate(self, node: Any) -> None:
        if isinstance(node, nodes.image):
            node["alt"] = self.lookup(node.get("alt", ""))
        elif isinstance(node, nodes.math_block):
            if formula := self.korean.get(f"$${on_one_line(node.astext())}$$"):
                node[:] = [nodes.Text(formula.strip("$"))]
        elif beside_its_korean(node):
            self.put(node, node.rawsource.replace("(optional)", f"({_('optional')})"))
        elif (korean := self.lookup(english := on_one_line(node.rawsource))) != english:
            self.put(node, korean)
        elif has_english(english) and not HANGUL.search(english) and english not in self.korean:
            node["classes"].insert(0, STILL_ENGLISH)

    def put(self, node: nodes.Element, markdown: str) -> None:
        node.clear()
        with self.renderer.current_node_context(node):
            self.renderer.nested_render_text(with_citations(markdown), node.line or 0, inline=True)


def translate_parts(app: Sphinx, doctree: nodes.document) -> None:
    for contents in doctree.findall(addnodes.toctree):
        if contents.get("caption"):
            contents["caption"] = contents["rawcaption"] = translated(contents["caption"])


def label_english_links(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Say so after a link to a page that stays English. A citation needs no such word."""
    if app.config.language == "en" or ENGLISH_ONLY.match(Path(docname).name):
        return
    label = _("@title (in English)", title="")
    for link in list(doctree.findall(nodes.reference)):
        address = link.get("refuri", "")
        unsaid = label.strip() not in link.astext() and not re.search("bibliography.html#", address)
        if ENGLISH_ONLY.match(address) and unsaid:
            link += nodes.Text(label)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_transform(Translate)
    app.connect("config-inited", use_language, priority=100)
    app.connect("doctree-read", translate_parts, priority=100)
    app.connect("doctree-resolved", label_english_links)
    return {"parallel_read_safe": True}
