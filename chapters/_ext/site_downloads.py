"""Put the package's wheel and an archive of the chapters on the site, and say how to use them."""

from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from hatchling.builders.wheel import WheelBuilder
from jupyter_links import with_jupyter_links
from site_api import HELP_BLOCK, as_text
from site_repository import repository
from site_theme import download_menu, menu_link
from sphinx.application import Sphinx

from nplearn import __version__
from nplearn.book.language import _

WHEEL = f"nplearn-{__version__}-py3-none-any.whl"
ARCHIVE = "nplearn-chapters.zip"
NOTE = f"""\
**Before you run this notebook,** install `nplearn`, the book's package, for Python 3.11 or later.

1. Put the file `{WHEEL}` beside this notebook. It is in the download menu \
at the top of each page of the book's site, and in the archive of all chapters.
2. Open a terminal in that folder. Make a virtual environment with `python3 -m venv .venv`, and \
activate it with `source .venv/bin/activate`. On Windows, these are `py -m venv .venv` and \
`.venv\\Scripts\\activate`.
3. Install the package and start JupyterLab:

```sh
python -m pip install "./{WHEEL}[notebooks]"
python -m jupyterlab --LabApp.app_settings_dir="."
```

To read a `.md` page, right-click it and choose *Open With → Markdown Preview*. \
Links to other chapters work only among the files of the archive, \
and may take several seconds to reach their section.

The last command reads the archive's `overrides.json`. If you do not have that file, set \
*Windowing mode* to *Full* in *Settings → Settings Editor → Notebook*. \
Otherwise Shift+Enter into a folded solution jumps to the top."""


def install_note() -> str:
    return f"{NOTE} The book's source is at <{repository()}>." if repository() else NOTE


def for_download(page: Path) -> str:
    if page.suffix != ".ipynb":
        return HELP_BLOCK.sub(as_text, page.read_text(encoding="utf-8"))
    notebook = nbformat.read(page, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(install_note(), id="install"))
    return nbformat.writes(notebook) + "\n"


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html" or app.config.language != "en":
        return
    book, site = Path(app.srcdir), Path(app.outdir)
    (wheel,) = WheelBuilder(str(book)).build(directory=str(site), versions=["standard"])
    with ZipFile(site / ARCHIVE, "w", ZIP_DEFLATED) as archive:
        folder = Path(ARCHIVE).stem
        archive.write(wheel, f"{folder}/{WHEEL}")
        archive.write(book / "LICENSE", f"{folder}/LICENSE")
        archive.write(book / "chapters" / "overrides.json", f"{folder}/overrides.json")
        for page in sorted(Path(app.env.doc2path(name)) for name in app.env.found_docs):
            download = site / "_sources" / page.relative_to(book)
            text = with_jupyter_links(for_download(page), page)
            download.write_text(text, encoding="utf-8", newline="\n")
            archive.write(download, f"{folder}/{page.name}")


def link_downloads(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if menu := download_menu(context):
        menu[0]["text"] = _("This page (@kind)", kind=context["page_source_suffix"])
        menu[-1]["text"] = _("Print this page")  # The theme calls it ".pdf".
        menu[1:1] = [
            menu_link(context["pathto"](ARCHIVE, 1), _("All chapters (.zip)"), "fa-file-zipper"),
            menu_link(context["pathto"](WHEEL, 1), _("The package (.whl)"), "fa-box"),
        ]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file("downloads.js", loading_method="defer")
    app.connect("html-page-context", link_downloads, priority=800)  # After the theme's menu.
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True}
