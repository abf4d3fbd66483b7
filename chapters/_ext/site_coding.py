"""Put an editor in place of each notebook cell that has the tag `write-it-yourself`.

The page holds the unfinished function and a note on how to do the exercise in the notebook. Where
Python can run in the browser, coding.js shows the editor instead.
"""

import ast
import html
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import nbformat
from python_runtime import FOLDER, FetchError, fetch
from sphinx.application import Sphinx
from sphinx.util import logging
from tagged_cells import replace_tagged_cells

from messages import in_python
from nplearn.book import case_runner, coding_cases
from nplearn.book.language import _, translated

TAG = "write-it-yourself"
SCRIPTS = ["coding-editor.js", "coding-python.js", "coding.js"]
BOX = """::::{{div}} coding-still
```python
{starter}
```

*{still}*
::::

```{{raw}} html
<form class="coding" data-exercise="{exercise}" hidden>
<div class="coding-editor"><div class="coding-lines" aria-hidden="true"></div>
<textarea aria-label="{code}" aria-describedby="{name}-keys" wrap="off" spellcheck="false"
 autocapitalize="off" autocomplete="off" autocorrect="off"></textarea></div>
<p class="coding-keys" id="{name}-keys">{keys}</p>
<div class="coding-buttons"><button name="run">{run}</button>
<button name="stop" type="button" disabled>{stop}</button>
<button name="again" type="button">{again}</button></div>
<p class="coding-stale" role="status"></p>
<output name="report"></output><progress aria-label="{loading}" hidden></progress>
<div class="coding-printed" hidden><p>{printed}</p>
<pre tabindex="0" role="group" aria-label="{output}"></pre></div>
</form>
```"""
logger = logging.getLogger(__name__)


def labels() -> dict[str, str]:
    texts = {
        "code": _("Your Python code"),
        "keys": _(
            "Ctrl+Enter runs the code. Tab indents. To leave the editor, press Esc and then Tab."
        ),
        "run": _("Run"),
        "stop": _("Stop"),
        "again": _("Start again"),
        "loading": _("Loading Python"),
        "printed": _("Your code printed:"),
        "output": _("Printed text"),
    }
    return {name: html.escape(text) for name, text in texts.items()}


def box(cell: str, notebook: str) -> str:
    (function,) = (node for node in ast.parse(cell).body if isinstance(node, ast.FunctionDef))
    name, starter = function.name, f"import numpy as np\n\n{ast.get_source_segment(cell, function)}"
    starter = starter.replace("Write your code here.", _("Write your code here."))
    runner = Path(case_runner.__file__)
    exercise = {
        "name": name,
        "starter": f"{starter}\n",
        "cases": json.dumps(coding_cases.cases(name)),  # As text, or JavaScript turns 2.0 into 2.
        "runner": runner.read_text(encoding="utf-8"),
        # The browser has no catalogue to look them up in.
        "messages": {message.text: translated(message.text) for message in in_python([runner])},
    }
    data = html.escape(json.dumps(exercise))
    still = _(
        "The book's website can run this exercise in the page, but this copy cannot. Do it in the "
        "notebook. Open `@notebook` as [Run the notebooks](run.md) describes, and run the cells "
        "above this exercise. Then complete the function in its cell, and run that cell.",
        notebook=notebook,
    )
    return BOX.format(name=name, starter=starter, still=still, exercise=data, **labels())


def drop_solution_checks(app: Sphinx, docname: str, source: list[str]) -> None:
    """The solution's "Correct" would read as a verdict on the code in the editor."""
    if TAG in source[0] and Path(app.env.doc2path(docname)).suffix == ".ipynb":
        notebook = nbformat.reads(source[0], as_version=4)
        notebook.cells = [one for one in notebook.cells if not one.source.startswith("run_cases(")]
        source[0] = nbformat.writes(notebook)


def copy_runtime(app: Sphinx) -> None:
    if app.builder.name != "html":
        return
    try:
        # Beside the sources, so that builds into other folders share it.
        runtime = fetch(Path(app.srcdir) / "_build" / "downloads")
    except FetchError as error:
        message = f"The site was built without its Python editors, because {error}"
        if os.environ.get("NPLEARN_REQUIRE_BROWSER"):
            logger.warning(message)  # This fails the build, so CI never publishes such a site.
        elif app.config.language == "en":
            print(message, file=sys.stderr)  # A quiet build shows no log but its warnings.
    else:
        shutil.copytree(runtime, Path(app.outdir) / FOLDER, dirs_exist_ok=True)


def add_assets(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    folder = Path(app.outdir) / FOLDER
    if '<form class="coding"' in context.get("body", "") and folder.exists():
        runtime = {
            "folder": context["pathto"](f"{FOLDER}/", 1),
            "numpy": next(folder.glob("*.whl")).name,
            # Modules are imported, not fetched, so the progress bar cannot count them.
            "bytes": sum(file.stat().st_size for file in folder.iterdir() if file.suffix != ".mjs"),
        }
        app.add_css_file("coding.css", priority=850)
        app.add_js_file(None, body=json.dumps(runtime), type="application/json", id="runtime")
        for script in SCRIPTS:
            app.add_js_file(script, priority=400, loading_method="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", copy_runtime)
    app.connect("source-read", drop_solution_checks)
    replace_tagged_cells(app, TAG, box)
    app.connect("html-page-context", add_assets)
    return {"parallel_read_safe": True}
