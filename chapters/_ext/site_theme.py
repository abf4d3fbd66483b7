"""Add the book's scripts and style sheets to the theme, and take out what it does not need."""

import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from nplearn.book.language import _, current_language

# In chapters/_static, beside book.js and book.css. Each may use those before it.
SCRIPTS = ["element", "typed-number", "answers", "plot", "sliders", "wide", "printing"]
STYLES = ["wide", "figures", "exercises", "print"]
# Thebe throws on every page. The others serve Sphinx's own search, and one hides our `_`.
UNUSED = re.compile(r"(?i)thebe|_static/(doctools|sphinx_highlight|translations)\.js")


def drop_back_to_top(app: Sphinx, config: Config) -> None:
    """The button floats over the page, where it covers a slider's thumb or a line of text."""
    config.html_theme_options["back_to_top_button"] = False


def download_menu(context: Any) -> list[dict[str, Any]]:
    """Return the items of a page's menu. The search page has none."""
    menus = context.get("header_buttons", [])
    return next((menu["buttons"] for menu in menus if menu.get("label") == "download-buttons"), [])


def menu_link(url: str, text: str, icon: str) -> dict[str, Any]:
    return {"type": "link", "url": url, "text": text, "icon": f"fas {icon}"}


def in_english(text: str) -> str:
    """Say, in another edition, that a link leads to English."""
    return text if current_language() == "en" else _("@title (in English)", title=text)


def add_to_footer(context: Any, url: str, text: str) -> None:
    context["theme_extra_footer"] += f'<p><a href="{url}">{text}</a></p>'


def drop_unused_scripts(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not UNUSED.search(f"{asset.filename}{asset.attributes}")
        ]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file("messages.js", priority=300)  # Before any script that speaks.
    for script in SCRIPTS:  # Before the slow MathJax.
        app.add_js_file(f"{script}.js", priority=400, loading_method="defer")
    for style in STYLES:
        app.add_css_file(f"{style}.css", priority=850)  # After book.css.
    app.connect("config-inited", drop_back_to_top)
    app.connect("html-page-context", drop_unused_scripts, priority=900)
    return {"parallel_read_safe": True}
