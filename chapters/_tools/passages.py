"""Cut a page into the passages that are translated: headings, paragraphs, cells and so on."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from nplearn.book.plot_words import PLOTLY, plot_messages
from nplearn.book.prose import CAPTION, is_korean, on_one_line

MARKDOWN = MarkdownIt().enable("table").use(deflist_plugin)
MARKDOWN.use(dollarmath_plugin, double_inline=True)
WORDS_IN_MATHS = re.compile(r"\\text\{[^{}]*[a-z]{2}[^{}]*\}")
SLIDER = "label of a slider, before its value"
IN_PLOT = "short label in a slider's plot; each place is a number"
KINDS = {"heading_open": "heading", "th_open": "table heading", "td_open": "table cell"}


class Passage(NamedTuple):
    text: str
    kind: str = ""  # A note for the translator.


def has_english(text: str) -> bool:
    """Tell whether there is a word outside code and maths, or in the ``\\text`` of maths."""
    prose = re.sub(r"`[^`]*`|\$+[^$]*\$+|\]\([^)]*\)|<[^<>]*>", "", text)
    return bool(re.search("[A-Za-z]{2}", prose) or WORDS_IN_MATHS.search(text))


def all_passages(markdown: str) -> Iterator[Passage]:
    tokens = MARKDOWN.parse(markdown)
    for place, token in enumerate(tokens):
        text = on_one_line(token.content)
        if token.type == "math_block":
            yield Passage(f"$${text}$$", r"formula: translate only what is in \text{...}")
        elif token.type == "inline":
            kind = KINDS.get(tokens[place - 1].type, "")
            next_cell = "".join(after.content for after in tokens[place + 3 : place + 4])
            key_term = kind == "table cell" and tokens[place + 2].type == "td_open"
            yield Passage(text, "key term" if key_term and is_korean(next_cell) else kind)


def passages(markdown: str) -> Iterator[Passage]:
    """Leave out what is Korean already, and the English terms that stand beside their Korean."""
    for passage in all_passages(markdown):
        if has_english(passage.text) and not is_korean(passage.text) and passage.kind != "key term":
            yield passage


def hints(code: str) -> Iterator[Passage]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Exercise"):
            (hint,) = node.args[1:2] or [one.value for one in node.keywords if one.arg == "hint"]
            for passage in passages(ast.literal_eval(hint)):
                yield Passage(passage.text, "hint after a wrong answer to an exercise")


def output_passages(outputs: list[Any]) -> Iterator[Passage]:
    """Yield what `book.show` and `book.say` displayed."""
    for output in outputs:
        for shape in output.get("metadata", {}).values():
            if isinstance(shape, dict) and "alt" in shape:
                yield Passage(shape["alt"], "description of a picture, for screen readers")
        for slider in output.get("data", {}).get(PLOTLY, {}).get("layout", {}).get("sliders", []):
            yield Passage(slider["currentvalue"]["prefix"], SLIDER)
            yield from (Passage(label, IN_PLOT) for label in plot_messages(output["data"][PLOTLY]))
        text = "".join(output.get("data", {}).get("text/markdown", ""))
        caption = text.removeprefix(CAPTION)
        for passage in passages(caption):
            yield passage if caption == text else Passage(passage.text, "caption")


def page_passages(page: Path) -> Iterator[Passage]:
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".md":
        yield from passages(text)
        return
    for cell in json.loads(text)["cells"]:
        source, tags = "".join(cell["source"]), set(cell["metadata"].get("tags", []))
        if cell["cell_type"] == "markdown":
            yield from passages(source)
        elif "Exercise(" in source:
            yield from hints(source)
        elif ".check(" not in source and not tags & {"remove-cell", "remove-output"}:
            yield from output_passages(cell.get("outputs", []))
