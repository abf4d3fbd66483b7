"""Translate Markdown passage by passage, for the downloaded pages and for what their cells show.

A notebook has no Markdown parser at hand. So these patterns find the passages, and a test holds
them to the parser that fills the catalogues.
"""

import re

from .language import _, translated

HANGUL = re.compile("[가-힣]")
CAPTION = "**Figure.** "
MARKER = r"(?:\#+|[-*:]|\d+\.)[ ]+"  # Of a heading, a list's item or a definition.
BLOCK = re.compile(
    rf"""^(?P<start>[ >]*(?:{MARKER})?)
    (?: (?P<code>```(?s:.*?)```)
      | \$\$(?P<formula>[^$]*)\$\$$
      | \|(?P<row>.*)\|$
      | (?P<paragraph>[^\s>].*(?:\n(?![ >]*(?:$|{MARKER}|```|\$\$|<!--)).*)*)
    )""",
    re.MULTILINE | re.VERBOSE,
)


def on_one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def is_korean(text: str) -> bool:
    """English prose may quote a Korean word, but it does not start or end with one."""
    words = re.findall(r"[^\W\d]+", re.sub(r"`[^`]*`|\([^()]*\)", "", text))
    return any(HANGUL.search(word) for word in words[:1] + words[-1:])


def translated_markdown(text: str) -> str:
    """A passage with no translation stays exactly as it is."""
    return BLOCK.sub(_block, text)


def _block(block: re.Match[str]) -> str:
    if block["code"]:
        return block[0]
    if block["row"]:
        return f"{block['start']}|{_row(block['row'])}|"
    if block["formula"]:
        english = f"$${on_one_line(block['formula'])}$$"
    else:
        english = on_one_line(re.sub(r"\n *>", "\n", block["paragraph"] or ""))
    if english.startswith(CAPTION):
        korean = f"**{_('Figure.')}** {translated(english.removeprefix(CAPTION))}"
    else:
        korean = translated(english)
    return block[0] if korean == english else block["start"] + korean


def _row(row: str) -> str:
    cells = re.split(r"(?<!\\)\|", row)
    return "|".join(map(_cell, cells, [*cells[1:], ""]))


def _cell(cell: str, next_cell: str) -> str:
    if is_korean(next_cell):  # An English key term stays beside its Korean.
        return cell.replace("(optional)", f"({translated('optional')})")
    return cell.replace(cell.strip(), translated(cell.strip()))
