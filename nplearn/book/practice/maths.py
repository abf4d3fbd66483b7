"""Split long formulas, because neither MathJax nor a browser breaks a line inside one."""

import re

LONGEST_UNBROKEN = 26  # Characters of LaTeX that are sure to fit on a phone's line.


def short_pieces(formula: str) -> list[str]:
    """Split a formula before its outermost signs."""
    pieces, depth = [""], 0
    for word in formula.split(" "):
        if depth == 0 and word in ("=", "+", "-", r"\times", r"\approx"):
            pieces.append("{}")
        pieces[-1] += f" {word}"
        depth += len(re.findall(r"[({[]|\\lvert", word)) - len(re.findall(r"[)}\]]|\\rvert", word))
    lines = [pieces[0].strip()]
    for piece in pieces[1:]:
        if len(lines[-1] + piece) > LONGEST_UNBROKEN:
            lines.append(piece)
        else:
            lines[-1] += piece.removeprefix("{}")
    return lines
