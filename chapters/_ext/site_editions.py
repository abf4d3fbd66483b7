"""Link the English and the Korean edition, and say what the Korean one is.

`chapters/_tools/build.py` builds both. Jupyter Book's own command builds the English one alone,
which then has no link to the other.
"""

import re
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from site_repository import repository
from sphinx.application import Sphinx
from sphinx.config import Config

from messages import ENGLISH_ONLY
from nplearn.book.catalogue import WORD_JOINER
from nplearn.book.language import LANGUAGES, _

NOTE = '<aside class="edition-note" lang="ko">{}</aside>'


def add_switch(app: Sphinx, config: Config) -> None:
    if config.both_editions:
        config.html_theme_options["article_header_end"] = ["edition", "article-header-buttons"]
        if config.language == "en":
            config.html_additional_pages["index"] = "root.html"


def link_other_edition(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if app.config.both_editions:
        other, folder = ("ko", "ko/") if app.config.language == "en" else ("en", "../")
        folder = "../" * page.count("/") + folder
        context["other_edition"] = {
            "language": other,
            "name": LANGUAGES[other],
            "folder": folder,
            "address": folder + app.builder.get_target_uri(page),
        }


def notice() -> str:
    origin = _(
        "**A language model translated this edition, and no native speaker has checked it.** "
        "Where the editions differ, follow the English one. Code, its output and the labels in "
        "still figures are in English."
    )
    if repository():
        how = _("To send a correction, open an issue at @link.", link=f"<{repository()}/issues>")
    else:
        how = _("To send a correction, quote the sentence to whoever gave you this book.")
    where = _("You can also change it yourself: the source's `CONTRIBUTING.md` says how.")
    return f"{origin} {how} {where}"


def add_notes(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if app.config.language == "en":
        return
    if page == app.config.root_doc:
        note = NOTE.format(MarkdownIt().renderInline(notice()))
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{note}", 1)
    elif ENGLISH_ONLY.match(Path(page).name):
        note = NOTE.format(_("This appendix is in English only."))
        body = context["body"].replace("</h1>", f"</h1>\n{note}", 1)
        body = body.replace("<section ", '<section lang="en" ', 1)
        context["body"] = body.replace("<h1>", '<h1 lang="ko">', 1)


def with_particles_joined(html: str) -> str:
    """A browser breaks a line before the particle of a bracket or quote, despite keep-all."""
    return re.sub(r"[)%”](?:</(?:strong|em|a)>)*(?=[가-힣])", rf"\g<0>{WORD_JOINER}", html)


def join_particles(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if "body" in context:
        context["body"] = with_particles_joined(context["body"])


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("both_editions", False, "html")
    app.add_js_file("edition.js", loading_method="defer")
    app.add_css_file("edition.css", priority=880)
    app.connect("config-inited", add_switch)
    app.connect("html-page-context", link_other_edition)
    app.connect("html-page-context", add_notes, priority=950)
    app.connect("html-page-context", join_particles)
    return {"parallel_read_safe": True}
