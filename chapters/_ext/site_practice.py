"""Offer "Another problem" at the end of each chapter, and on the page of practice problems.

Each kind's problems are a script, which is loaded only when the reader asks. A page that was opened
from disk may load a script, but may not fetch data.
"""

import html
import json
import re
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from site_editions import with_particles_joined
from sphinx.application import Sphinx

from nplearn.book.language import _, current_language, translated
from nplearn.book.practice import ALL_KINDS, AnyKind
from nplearn.book.practice.maths import short_pieces
from nplearn.book.practice.problem import Problem
from nplearn.book.practice.questions import Question, QuestionKind
from nplearn.book.practice.sheet import different_problems, where_explained
from nplearn.book.practice.solution import marks, solution

VARIANTS = 30
MARK = "<!-- practice -->"
SECTION = "## Another problem\n\n{opening}\n\n{form}\n\n"
# The script shows the form, so the PDF has only the words above it.
FORM = """<form class="practice" aria-label="{name}" autocomplete="off" hidden
 data-kinds="{kinds}">
<div class="practice-row"><label>{kind} <select name="kind"></select></label>
<button type="button" name="another">{another}</button></div>
<p class="practice-notice" role="status"></p>
<div class="practice-problem" hidden>
<div class="practice-question" tabindex="-1"></div>
<div class="practice-options" role="radiogroup" aria-label="{options}"></div>
<div class="practice-row"><label>{answer}
<input name="answer" spellcheck="false"></label><button>{check}</button></div>
<div class="practice-verdict" role="status"></div>
<details class="solution"><summary>{solution}</summary><div></div></details>
<div class="practice-row"><button type="button" name="next">{next}</button>
<a class="practice-link" href="#another-problem">{link}</a></div></div>
<div class="practice-progress"><details><summary></summary><ul></ul>
<button type="button" name="forget">{forget}</button></details>
<div class="practice-row"><button type="button" name="retry"></button></div></div></form>"""
SCRIPTS = ["problems", "version-1", "progress", "bookmark", "overview"]
PAGE_CLASSES = {
    "mock-exam": "practice-sheet",
    "mock-exam-solutions": "practice-sheet",
    "formula-sheet": "formula-sheet",
}
MATHS_AND_ITS_STOP = r'<span class="math inline">[^<]*</span>(?:[가-힣]+[.,:?]?|[.,:?])'


def ids(kind: AnyKind) -> list[str]:
    """Links and saved progress use these, so they depend on no wording and no language."""
    if isinstance(kind, QuestionKind):
        return [question.name for question in kind.questions]
    return [str(place) for place in range(1, VARIANTS + 1)]


def form(kinds: list[AnyKind]) -> str:
    listed = [
        {
            "name": kind.name,
            "title": kind.title,
            "group": _("Chapter @number", number=kind.chapter)
            if kind.chapter
            else _("Introduction"),
            "core": kind.core,
            "ids": ids(kind),
        }
        for kind in kinds
    ]
    return FORM.format(
        kinds=html.escape(json.dumps(listed)),
        name=_("Practice problem"),
        kind=_("Kind"),
        another=_("Another problem"),
        options=_("Options"),
        answer=_("Final answer, to three significant figures"),
        check=_("Check"),
        solution=_("Solution"),
        next=_("Next problem"),
        link=_("Link to this problem"),
        forget=_("Forget this progress"),
    )


def with_line_breaks(markdown: str) -> str:
    def split(formula: re.Match[str]) -> str:
        return "<wbr>".join(f"${piece}$" for piece in short_pieces(formula[1]))

    return re.sub(r"\$(.+?)\$", split, markdown)


def with_section(source: str, kinds: list[AnyKind]) -> str:
    """Put the section before the notebook's "Next", or at its end. The source is always English."""
    notebook = nbformat.reads(source, as_version=4)
    language = "" if current_language() == "en" else f" --language {current_language()}"
    opening = _(
        "On the book's website, this section sets problems and checks your answers. The "
        "[practice page](practice.md) has those of all the chapters, and the command "
        "`@command` prints a sheet.",
        command=f"nplearn practice --chapters {kinds[0].chapter}{language}",
    )
    section = SECTION.format(opening=opening, form=form(kinds))
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and (next_ := re.search("(?m)^## Next$", cell.source)):
            cell.source = cell.source[: next_.start()] + section + cell.source[next_.start() :]
            break
    else:
        notebook.cells.append(nbformat.v4.new_markdown_cell(section, id="another-problem"))
    return nbformat.writes(notebook)


def add_practice(app: Sphinx, docname: str, source: list[str]) -> None:
    name = Path(docname).name
    chapter = re.match(r"\d+(?=-)", name)
    if kinds := [kind for kind in ALL_KINDS if chapter and kind.chapter == int(chapter[0])]:
        source[0] = with_section(source[0], kinds)
    elif name == "practice":
        kinds = ALL_KINDS
        source[0] = source[0].replace(MARK, form(kinds))
    elif name.startswith("mock-exam"):
        source[0] = with_line_breaks(source[0])
    for kind in kinds:
        if isinstance(kind, QuestionKind):  # The form lists the ids of its questions.
            app.env.note_dependency(str(kind.path))


def mark_pages(app: Sphinx, doctree: nodes.document) -> None:
    if page_class := PAGE_CLASSES.get(Path(app.env.docname).name):
        page, *sections = doctree.findall(nodes.section)
        page["classes"].append(page_class)
        for section in sections if page_class == "practice-sheet" else []:
            section["classes"].append("exercise")  # The search leaves exercises out.


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt().enable("table")
    return markdown.use(dollarmath_plugin, renderer=lambda tex, options: rf"\({html.escape(tex)}\)")


def render(text: str, inline: bool = False) -> str:
    page = (parser().renderInline if inline else parser().render)(with_line_breaks(text))
    page = with_particles_joined(page.replace("<table>", '<table class="table">'))
    return re.sub(MATHS_AND_ITS_STOP, r'<span class="unbroken">\g<0></span>', page)


def marking_key(problem: Problem) -> dict[str, Any]:
    """Return the table for `TypedNumber.judge`, with its replies as HTML."""
    table = problem.key.table()
    for reply in [*table["ranges"], table["otherwise"]]:
        reply["message"] = render(reply["message"], inline=True)
    return table


def problem_for_browser(problem: Problem) -> dict[str, Any]:
    return {
        "question": render(problem.question),
        "marks": marks(problem.marks),
        "solution": render(solution(problem)),
        "key": marking_key(problem),
    }


def question_for_browser(question: Question) -> dict[str, Any]:
    options = [
        {
            "text": render(translated(text), inline=True),
            "reply": render(translated(reply), inline=True),
            "right": right,
        }
        for text, reply, right in question.shuffled("site").options
    ]
    return {
        "question": render(question.markdown(pictures=True)),
        "marks": marks(question.marks),
        "options": options,
        "reading": render(where_explained(question, ".html"), inline=True),
    }


def write_problems(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    folder = Path(app.outdir) / "_static" / "practice"
    folder.mkdir(exist_ok=True)
    for kind in ALL_KINDS:
        if isinstance(kind, QuestionKind):
            tasks = list(map(question_for_browser, kind.questions))
        else:
            problems = islice(different_problems(kind, "site"), VARIANTS)
            tasks = list(map(problem_for_browser, problems))
        data = json.dumps(dict(zip(ids(kind), tasks, strict=True)))
        script = f'PracticeProblems.receive("{kind.name}", {data});\n'
        (folder / f"{kind.name}.js").write_text(script, encoding="utf-8")


def add_scripts(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if '<form class="practice"' in context.get("body", ""):
        for script in [*(f"practice-{name}.js" for name in SCRIPTS), "practice.js"]:
            app.add_js_file(script, priority=450, loading_method="defer")  # After typed-number.js.


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("practice.css", priority=860)  # On every page: the PDF borrows one's styles.
    app.connect("source-read", add_practice)
    app.connect("doctree-read", mark_pages)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_problems)
    return {"parallel_read_safe": True}
