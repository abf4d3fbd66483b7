"""Put the package's wheel, the notebooks and an archive of them on the site, and in its menu."""

from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from downloaded_pages import downloads, lab, with_wheels_name
from hatchling.builders.wheel import WheelBuilder
from jupyter_links import lab_name
from set_up_cell import WHEEL
from site_theme import download_menu, menu_link
from sphinx.application import Sphinx

from nplearn.book.language import _

STEPS = "chapters/run"


def archive_name(app: Sphinx) -> str:
    edition = "" if app.config.language == "en" else f"-{app.config.language}"
    return f"nplearn-chapters{edition}.zip"


def name_the_wheel(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = with_wheels_name(source[0])


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    book, site = Path(app.srcdir), Path(app.outdir)
    (wheel,) = WheelBuilder(str(book)).build(directory=str(site), versions=["standard"])
    files = downloads(sorted(Path(app.env.doc2path(name)) for name in app.env.found_docs))
    with ZipFile(site / archive_name(app), "w", ZIP_DEFLATED) as archive:
        folder = Path(archive_name(app)).stem
        archive.writestr(f"{folder}/README.md", files[f"{Path(STEPS).name}.md"])
        for file in [Path(wheel), book / "LICENSE", book / "chapters" / "overrides.json"]:
            archive.write(file, f"{folder}/{file.name}")
        for name, text in files.items():
            download = site / "_sources" / "chapters" / name
            download.write_text(text, encoding="utf-8", newline="\n")
            archive.write(download, f"{folder}/{name}")


def link_downloads(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if not (menu := download_menu(context)):
        return
    path = context["pathto"]
    menu[0]["text"] = _("This page (@kind)", kind=context["page_source_suffix"])
    menu[-1]["text"] = _("Print this page")  # The theme calls it ".pdf".
    menu[1:1] = [
        menu_link(path(archive_name(app), 1), _("All chapters (.zip)"), "fa-file-zipper"),
        menu_link(path(WHEEL, 1), _("The package (.whl)"), "fa-box"),
        menu_link(path(f"{STEPS}.html", 1), _("How to run them"), "fa-circle-question"),
    ]
    if lab(Path(app.env.doc2path(page))):
        link = menu_link(lab_name(menu[0]["url"]), _("Lab notebook (.ipynb)"), "fa-flask")
        menu.insert(1, link | {"label": "download-lab-button"})


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file("downloads.js", loading_method="defer")
    app.connect("source-read", name_the_wheel)
    app.connect("html-page-context", link_downloads, priority=800)  # After the theme's menu.
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True}
