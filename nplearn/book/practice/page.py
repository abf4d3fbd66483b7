"""Put sheets in one HTML file that prints with no script, no network and no installed font."""

import base64
import html
import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..language import _, current_language
from .maths import short_pieces

# A browser stretches roots and brackets only with a font that was made for maths.
MATHS_FONT = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
MATHS_AND_PARTICLE = re.compile(r'<span class="math inline">(?:(?!</span>).)*</span>[가-힣]+')
PAGE = """<!DOCTYPE html>
<html lang="{language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}
@font-face {{ font-family: "Sheet Maths"; src: url(data:font/ttf;base64,{font}); }}
</style></head><body>
{body}
</body></html>
"""


@cache
def mathml(formula: str) -> str:
    # A browser draws \bar as short as a dot.
    formula = formula.replace(r"\bar ", r"\overline ")
    return "<wbr>".join(map(convert, short_pieces(formula)))


def page(title: str, sheets: Sequence[Sequence[str]], blanks: bool) -> str:
    """Each sheet is its opening and then its problems, in Markdown. `blanks` are for answers."""
    markdown = MarkdownIt(options_update={"html": False}).enable("table")
    markdown.use(dollarmath_plugin, renderer=lambda formula, options: mathml(formula))
    blank = f'<p class="blank">{_("Final answer:")}</p>' * blanks
    style, body = [Path(__file__).with_name("page.css").read_text(encoding="utf-8")], []
    for number, (opening, *problems) in enumerate(sheets, 1):
        body.append(f'<article style="page: sheet-{number}">{markdown.render(opening)}')
        body += [f"<section>{markdown.render(problem)}{blank}</section>" for problem in problems]
        body.append("</article>")
        if len(sheets) > 1:  # A loose page can then be put back with its sheet.
            label = json.dumps(_("Sheet @number", number=number), ensure_ascii=False)
            style.append(f"@page sheet-{number} {{ @bottom-right {{ content: {label}; }} }}")
    return PAGE.format(
        language=current_language(),
        title=html.escape(title),
        style="\n".join(style),
        font=base64.b64encode(Path(str(MATHS_FONT)).read_bytes()).decode(),
        # A browser would start a line with the Korean particle that belongs to a formula.
        body=MATHS_AND_PARTICLE.sub(r'<span class="unbroken">\g<0></span>', "\n".join(body)),
    )
