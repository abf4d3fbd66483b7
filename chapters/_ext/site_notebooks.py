"""Turn the outputs of notebooks, which read well in plain JupyterLab, into the site's parts.

Pictures become numbered figures, sliders hand their frames to a script, and checks become forms.
"""

import base64
import hashlib
import html
import json
import os
import re
from pathlib import Path
from typing import Any

import nbformat
from PIL import Image
from site_citations import with_citations
from sphinx.application import Sphinx

from nplearn import book
from nplearn.book.language import _
from nplearn.book.plot_words import PLOTLY, translate_plot
from nplearn.book.prose import CAPTION

SAVED_PICTURE = r'src="\.\./_images/([0-9a-f]{16}\.\w+)"'
CLASS_COLUMN = re.compile(r"<th>fraud</th>\s*</tr>\s*</thead>")  # It stays in view on a phone.
SLIDER = """<div class="slider-still">{}
<script type="application/json" class="slider">{}</script></div>"""
ANSWER_FORM = """<form class="answer" data-key="{key}">
<label>{label} <input type="text" autocomplete="off" spellcheck="false"></label>
<button>{check}</button> <output></output></form>"""


def pictures_folder(app: Sphinx) -> Path:
    return Path(app.doctreedir) / "figures"


def rewrite_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    if path.suffix != ".ipynb":
        source[0] = with_citations(source[0])
        return
    notebook = nbformat.reads(source[0], as_version=4)
    answer_key: dict[str, Any] = {"book": book}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = with_citations(cell.source)
        elif "book.Exercise(" in cell.source:
            exec(cell.source, answer_key)  # The cell needs no other, so a box cannot be stale.
        elif checked := re.match(r"(exercise\w+)\.check\(", cell.source):
            cell.metadata.tags = ["remove-input"]
            cell.outputs = [answer_box(answer_key[checked[1]])]
        elif cell.cell_type == "code":
            cell.outputs = site_outputs(cell, pictures_folder(app), path.parent)
    source[0] = nbformat.writes(notebook)


def answer_box(exercise: book.Exercise) -> Any:
    key = html.escape(json.dumps(exercise.key.table(), ensure_ascii=False))
    form = ANSWER_FORM.format(key=key, label=_("Your answer"), check=_("Check"))
    return markdown(f"{form}\n\n::::{{div}} answer-hint\n{exercise.hint}\n::::")


def site_outputs(cell: Any, pictures: Path, chapters: Path) -> list[Any]:
    """Replace what `book.show` and `book.slider` displayed."""
    found, outputs = [], iter(cell.outputs)
    for output in outputs:
        metadata = output.get("metadata", {})
        kind = "image/jpeg" if "image/jpeg" in metadata else "image/png"
        if alt := metadata.get(kind, {}).get("alt"):
            picture = Path(os.path.relpath(save(output.data[kind], kind, pictures), chapters))
            caption = next(outputs).data["text/markdown"].removeprefix(CAPTION)
            options = f":alt: {json.dumps(alt, ensure_ascii=False)}\n\n{with_citations(caption)}"
            found += [markdown(f"````{{figure}} {picture.as_posix()}\n{options}\n````")]
            if PLOTLY in output.data:
                translate_plot(output.data[PLOTLY])
                plot = json.dumps(output.data[PLOTLY], separators=(",", ":"))
                still = _(
                    "The slider has not loaded, so this is a still picture. It needs JavaScript."
                )
                found += [markdown(SLIDER.format(still, plot.replace("<", r"\u003c")))]
        else:
            if CLASS_COLUMN.search(table := output.get("data", {}).get("text/html", "")):
                output.data["text/html"] = table.replace('"dataframe"', '"dataframe labelled"')
            found += [output]
    return found


def save(encoded: str, kind: str, folder: Path) -> Path:
    image = base64.b64decode(encoded)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{hashlib.sha256(image).hexdigest()[:16]}.{kind.removeprefix('image/')}"
    path.write_bytes(image)
    return path


def markdown(text: str) -> Any:
    return nbformat.v4.new_output("display_data", {"text/markdown": text})


def defer_pictures(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """Let the text and its formulas load first, and keep room so that nothing moves afterwards."""

    def deferred(source: re.Match[str]) -> str:
        with Image.open(pictures_folder(app) / source[1]) as picture:
            return f'loading="lazy" width="{picture.width}" height="{picture.height}" {source[0]}'

    if "body" in context:
        context["body"] = re.sub(SAVED_PICTURE, deferred, context["body"])


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", rewrite_notebook)
    app.connect("html-page-context", defer_pictures)
    return {"parallel_read_safe": True}
