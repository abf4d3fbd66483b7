"""Offer the whole book for download, once `chapters/_tools/pdf.py` has printed it."""

import shutil
from pathlib import Path
from typing import Any

from site_theme import add_to_footer, download_menu, in_english, menu_link
from sphinx.application import Sphinx

from nplearn.book.language import _


def printed_book(app: Sphinx) -> Path:
    build = Path(app.outdir).parent  # The Korean edition is built in a folder of the English one's.
    return (build if app.config.language == "en" else build.parent) / "nplearn.pdf"


def link_pdf(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if printed_book(app).exists():
        url = context["pathto"](printed_book(app).name, 1)
        text = in_english(_("The whole book (PDF)"))
        add_to_footer(context, url, text)
        download_menu(context).append(menu_link(url, text, "fa-book"))


def copy_pdf(app: Sphinx, error: Exception | None) -> None:
    if printed_book(app).exists():
        shutil.copy(printed_book(app), app.outdir)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", link_pdf, priority=900)
    app.connect("build-finished", copy_pdf)
    return {"parallel_read_safe": True}
