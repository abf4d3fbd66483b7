"""Point the links in downloaded pages at JupyterLab's anchors, which differ from the site's."""

import re
from functools import cache
from pathlib import Path

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify

LINK = re.compile(r"\]\(([\w-]+\.(?:ipynb|md))?#([\w-]+)\)")


@cache
def anchors(page: Path) -> dict[str, str]:
    """Map the site's anchor of each heading to JupyterLab's, which keeps capitals and signs."""
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    titles = [re.sub(r"[`*]", "", title) for title in re.findall(r"(?m)^#+ (.+)", text)]
    return {default_slugify(title): title.replace(" ", "-") for title in titles}


def with_jupyter_links(text: str, page: Path) -> str:
    def relink(link: re.Match[str]) -> str:
        anchor = anchors(page.with_name(link[1] or page.name)).get(link[2], link[2])
        return f"]({link[1] or ''}#{anchor})"

    return LINK.sub(relink, text)
