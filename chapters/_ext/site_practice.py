"""Offer "Another problem" at the end of each chapter, and on the page of practice problems.

Each kind's problems are a script, which is loaded only when the reader asks. A page that was opened
from disk may load a script, but may not fetch data.
"""

import hashlib
import html
import json
import re
from itertools import islice
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.application import Sphinx

from nplearn.book.practice import KINDS
from nplearn.book.practice.problem import NEAR, Kind, Problem
from nplearn.book.practice.sheet import different_problems
from nplearn.book.practice.solution import solution

VARIANTS = 30
MARK = "<!-- practice -->"
SECTION = """## Another problem

On the book's website, this section sets problems to do by hand, with new numbers each time. The
[practice page](practice.md) has those of all the chapters, and the command
`nplearn practice --chapters {chapter}` prints a sheet.

{form}

"""
# The script shows the form, so the PDF has only the words above it.
FORM = """<form class="practice" aria-label="Practice problem" autocomplete="off" hidden
 data-variants="{variants}" data-near="{near}">
<div class="practice-row"><label>Kind <select name="kind">{options}</select></label>
<button type="button" name="another">Another problem</button></div>
<p class="practice-progress"><output name="progress"></output>
<button type="button" name="forget">Forget these</button></p>
<div class="practice-problem" hidden>
<div class="practice-question" tabindex="-1"></div>
<div class="practice-row"><label>Final answer, to three significant figures
<input name="answer" spellcheck="false"></label><button>Check</button></div>
<div class="practice-verdict" role="status"></div>
<details class="solution"><summary>Solution</summary><div></div></details>
<div class="practice-row"><button type="button" name="next">Next problem</button></div>
</div></form>"""
PAGE_CLASSES = {
    "mock-exam": "practice-sheet",
    "mock-exam-solutions": "practice-sheet",
    "formula-sheet": "formula-sheet",
}
MATHS_AND_ITS_STOP = r'<span class="math inline">[^<]*</span>[.,:?]'
LONGEST_UNBROKEN = 26  # Characters of LaTeX that are sure to fit on a phone's line.


def form(kinds: list[Kind]) -> str:
    groups = {kind.chapter: "" for kind in kinds}
    for kind in kinds:
        groups[kind.chapter] += f'<option value="{kind.name}">{html.escape(kind.title)}</option>'
    options = '<option value="">Any kind</option>' * (len(kinds) > 1) + "".join(
        f'<optgroup label="Chapter {chapter}">{own}</optgroup>' for chapter, own in groups.items()
    )
    return FORM.format(variants=VARIANTS, near=NEAR, options=options)


def with_line_breaks(markdown: str) -> str:
    """Split each long formula before its outermost signs. MathJax never breaks a line itself."""

    def split(formula: re.Match[str]) -> str:
        pieces, depth = [""], 0
        for word in formula[1].split(" "):
            if depth == 0 and word in ("=", "+", "-", r"\times", r"\approx"):
                pieces.append("{}")
            pieces[-1] += f" {word}"
            depth += len(re.findall(r"[({[]|\\lvert", word)) - len(
                re.findall(r"[)}\]]|\\rvert", word)
            )
        lines = [pieces[0].strip()]
        for piece in pieces[1:]:
            if len(lines[-1] + piece) > LONGEST_UNBROKEN:
                lines.append(piece)
            else:
                lines[-1] += piece.removeprefix("{}")
        return "<wbr>".join(f"${line}$" for line in lines)

    return re.sub(r"\$(.+?)\$", split, markdown)


def add_practice(app: Sphinx, docname: str, source: list[str]) -> None:
    name = Path(docname).name
    chapter = re.match(r"\d+(?=-)", name)
    if kinds := [kind for kind in KINDS if chapter and kind.chapter == int(chapter[0])]:
        notebook = nbformat.reads(source[0], as_version=4)
        section = SECTION.format(chapter=kinds[0].chapter, form=form(kinds))
        for cell in notebook.cells:
            if cell.cell_type == "markdown" and (next_ := re.search("(?m)^## Next$", cell.source)):
                cell.source = cell.source[: next_.start()] + section + cell.source[next_.start() :]
        source[0] = nbformat.writes(notebook)
    elif name == "practice":
        source[0] = source[0].replace(MARK, form(KINDS))
    elif name.startswith("mock-exam"):
        source[0] = with_line_breaks(source[0])


def mark_pages(app: Sphinx, doctree: nodes.document) -> None:
    if page_class := PAGE_CLASSES.get(Path(app.env.docname).name):
        page, *sections = doctree.findall(nodes.section)
        page["classes"].append(page_class)
        for section in sections if page_class == "practice-sheet" else []:
            section["classes"].append("exercise")  # The search leaves exercises out.


def for_browser(problem: Problem, markdown: MarkdownIt) -> dict[str, Any]:
    def render(text: str) -> str:
        page = markdown.render(with_line_breaks(text)).replace("<table>", '<table class="table">')
        return re.sub(MATHS_AND_ITS_STOP, r'<span class="unbroken">\g<0></span>', page)

    return {
        # What the reader has solved stays true if a new version changes the problems.
        "id": hashlib.sha256(problem.question.encode()).hexdigest()[:8],
        "question": render(problem.question),
        "marks": problem.marks,
        "solution": render(solution(problem)),
        "answer": problem.answer,
        "limits": problem.limits,
        "mistakes": [[v, markdown.renderInline(cause)] for cause, v in problem.mistakes.items()],
    }


def write_problems(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    markdown = MarkdownIt().enable("table")
    markdown.use(dollarmath_plugin, renderer=lambda tex, options: rf"\({html.escape(tex)}\)")
    folder = Path(app.outdir) / "_static" / "practice"
    folder.mkdir(exist_ok=True)
    for kind in KINDS:
        problems = islice(different_problems(kind, "site"), VARIANTS)
        data = json.dumps([for_browser(problem, markdown) for problem in problems])
        script = f'PracticeProblems.receive("{kind.name}", {data});\n'
        (folder / f"{kind.name}.js").write_text(script, encoding="utf-8")


def add_scripts(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if '<form class="practice"' in context.get("body", ""):
        for script in ["practice-problems.js", "practice-progress.js", "practice.js"]:
            app.add_js_file(script, priority=450, loading_method="defer")  # After typed-number.js.


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("practice.css", priority=860)  # On every page: the PDF borrows one's styles.
    app.connect("source-read", add_practice)
    app.connect("doctree-read", mark_pages)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_problems)
    return {"parallel_read_safe": True}
