"""Make `_` give the edition's language in every extension, for the whole build."""

from contextlib import ExitStack
from typing import Any

from sphinx.application import Sphinx

from nplearn.book.language import language


def setup(app: Sphinx) -> dict[str, Any]:
    build = ExitStack()
    app.connect("config-inited", lambda app, config: build.enter_context(language(config.language)))
    app.connect("build-finished", lambda app, error: build.close(), priority=999)
    return {"parallel_read_safe": True}
