"""Point the links in downloaded pages at JupyterLab's anchors, which differ from the site's."""

import re
from typing import Any

from myst_parser.mdit_to_docutils.base import default_slugify

from nplearn.book.language import translated

LINK = re.compile(r"\]\(([\w-]+\.(?:ipynb|md))?(?:#([\w-]+))?\)")
Anchors = dict[str, str]


def titles(markdown: str) -> list[str]:
    return re.findall(r"(?m)^#+ (.+)", markdown)


def plain(title: str) -> str:
    return re.sub(r"[`*]", "", title)


def anchors(english: Any) -> Anchors:
    """Map the site's anchor of each heading, in a text or a notebook, to JupyterLab's."""
    if isinstance(english, str):
        places = {title: plain(translated(title)).replace(" ", "-") for title in titles(english)}
    else:  # JupyterLab does not find a Korean heading by its words.
        cells = [cell for cell in english.cells if cell.cell_type == "markdown"]
        places = {title: f"cell-id={cell.id}" for cell in cells for title in titles(cell.source)}
    return {default_slugify(plain(title)): place for title, place in places.items()}


def lab_name(name: str) -> str:
    return name.replace(".ipynb", "-lab.ipynb")


def with_jupyter_links(text: str, page: str, files: dict[str, Anchors], *, lab: bool) -> str:
    """From a lab notebook, a link leads to a lab notebook if that has the section."""

    def relink(link: re.Match[str]) -> str:
        name, anchor = link[1] or page, link[2]
        in_lab = files.get(lab_name(name)) if lab else None
        target = lab_name(name) if in_lab and (not anchor or anchor in in_lab) else name
        address = "" if not link[1] and target == (lab_name(page) if lab else page) else target
        return f"]({address}#{files[target].get(anchor, anchor)})" if anchor else f"]({address})"

    return LINK.sub(relink, text)
