"""Translate what stands round a page: the book's title, the theme's controls and the scripts."""

import json
from gettext import NullTranslations
from pathlib import Path
from typing import Any

from sphinx import locale
from sphinx.application import Sphinx
from sphinx.config import Config

from messages import in_scripts
from nplearn.book.language import N_, translated

SCRIPT = "edition-messages.js"
# The theme has no Korean for some of its words, and odd Korean for others.
THEME_WORDS = [
    N_("Skip to main content"),
    N_("Search"),
    N_("Contents"),
    N_("Index"),
    N_("Color mode"),
    N_("Light"),
    N_("Dark"),
    N_("System Settings"),
    N_("Download this page"),
    N_("Download source file"),
    N_("Print to PDF"),
    N_("previous"),
    N_("previous page"),
    N_("next"),
    N_("next page"),
    N_("Link to this heading"),
    N_("Link to this image"),
    N_("By"),
    N_("© Copyright %(copyright)s."),
]


class OursFirst(NullTranslations):
    def gettext(self, message: str) -> str:
        ours = translated(message)
        return ours if ours != message else super().gettext(message)


def translate_theme(app: Sphinx, config: Config) -> None:
    if config.language == "en":
        return
    for catalogue in [("general", "booktheme"), ("general", "sphinx")]:
        ours = OursFirst()
        ours.add_fallback(locale.translators[catalogue])
        locale.translators[catalogue] = ours
    app.translator = locale.get_translator()
    for setting in ("html_title", "author", "nb_code_prompt_show", "nb_code_prompt_hide"):
        config[setting] = translated(config[setting])
    config.html_theme_options["logo"]["text"] = config.html_title
    config.numfig_format["figure"] = translated(config.numfig_format["figure"])


def write_script(app: Sphinx) -> None:
    if app.config.language != "en":
        scripts = sorted(Path(app.srcdir).glob("chapters/_static/*.js"))
        table = {text: translated(text) for text, _note in in_scripts(scripts)}
        (folder := Path(app.outdir) / "_static").mkdir(parents=True, exist_ok=True)
        code = f"window.translations = {json.dumps(table, ensure_ascii=False)};\n"
        (folder / SCRIPT).write_text(code, encoding="utf-8")
        app.add_js_file(SCRIPT, priority=290)  # Before messages.js.


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", translate_theme, priority=200)  # After the language is set.
    app.connect("builder-inited", write_script)
    return {"parallel_read_safe": True}
