"""Set formulas so that they read well on a phone and stay out of the keyboard's way."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

TAG = re.compile(r"\s*\\tag\{(.+?)\}")


def configure_mathjax(app: Sphinx, config: Config) -> None:
    config.mathjax3_config = {
        # MathJax would make each of a chapter's hundreds of formulas a Tab stop.
        "options": {"menuOptions": {"settings": {"inTabOrder": False}}},
        # It cannot measure hidden text, whose formulas would then differ in size from the rest.
        "chtml": {"matchFontHeight": False, "scale": 1.15},
    }


def number_equations(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Set each number beside its equation.

    MathJax would keep room for it on both sides, which a phone cannot spare, and allows none in
    the `split` that Sphinx wraps round several lines.
    """
    for equation in list(doctree.findall(nodes.math_block)):
        if tag := TAG.search(equation.astext()):
            bare = equation.copy()
            bare += nodes.Text(TAG.sub("", equation.astext(), count=1))
            number = nodes.inline("", f"({tag[1]})")
            equation.replace_self(nodes.container("", bare, number, classes=["numbered"]))


def keep_punctuation_with_maths(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A browser breaks a line on either side of maths, even where there is no space."""
    for maths in list(doctree.findall(nodes.math)):
        parent, place = maths.parent, maths.parent.index(maths)
        before = cut(parent, place - 1, r"[(\[“‘]+\Z")
        after = cut(parent, place + 1, r"\A(th\b|[가-힣]+)?[^\w\s]*")
        if before or after:
            unbroken = nodes.inline(classes=["unbroken"])
            parent[place] = unbroken
            unbroken += [nodes.Text(before), maths, nodes.Text(after)]


def cut(parent: nodes.Element, place: int, pattern: str) -> str:
    """Remove and return what matches in a child, if there is such a child and it is text."""
    text = parent[place] if 0 <= place < len(parent) else None
    if isinstance(text, nodes.Text) and (found := re.search(pattern, text)):
        parent[place] = nodes.Text(text[: found.start()] + text[found.end() :])
        return found[0]
    return ""


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", configure_mathjax)
    app.connect("doctree-resolved", number_equations)
    app.connect("doctree-resolved", keep_punctuation_with_maths)
    return {"parallel_read_safe": True}
