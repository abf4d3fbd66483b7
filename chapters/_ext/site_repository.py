"""When GitHub Actions builds the site, link each page to the repository that it comes from.

The theme's own buttons for this do not fit a phone's header, and know nothing of the editions.
"""

import html
import os
from typing import Any
from urllib.parse import urlencode

from site_theme import add_to_footer, download_menu, in_english, menu_link
from sphinx.application import Sphinx

from nplearn.book.language import _


def repository() -> str | None:
    name = os.environ.get("GITHUB_REPOSITORY")
    return name and f"{os.environ['GITHUB_SERVER_URL']}/{name}"


def link_repository(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if not (address := repository()):
        return
    folder = "" if app.config.language == "en" else f"{app.config.language}/"
    issue = urlencode({"title": folder + app.builder.get_target_uri(page)})
    add_to_footer(context, html.escape(address), _("The book's source"))
    add_to_footer(context, html.escape(f"{address}/issues/new?{issue}"), _("Report a mistake"))
    if context.get("page_source_suffix") == ".ipynb":
        commit = f"{os.environ['GITHUB_REPOSITORY']}/{os.environ['GITHUB_SHA']}"
        binder = f"https://mybinder.org/v2/gh/{commit}?urlpath=lab/tree/{page}.ipynb"
        text = in_english(_("Run on Binder"))
        download_menu(context).append(menu_link(binder, text, "fa-rocket"))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", link_repository, priority=910)  # After the downloads.
    return {"parallel_read_safe": True}
