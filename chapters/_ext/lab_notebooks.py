"""Cut a chapter down to its lab notebook: what "Course notes only" shows, with no self-checks."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from site_sections import is_beyond_notes

from nplearn.book.prose import on_one_line

HEADING = re.compile(r"(#+) (.+)\s*((?:.+\n?)*)")  # With the paragraph that follows it.
SELF_CHECK = re.compile(r"assert |np\.testing\.|\w+\.verify\(")


def lab_cells(cells: list[Any]) -> list[Any]:
    """Return no cells for a chapter that is wholly optional."""
    return without_self_checks(without_empty_sections(list(core(deepcopy(cells)))))


def level(cell: Any) -> int:
    """Return the level of the heading that starts a cell, or 0 if none does."""
    heading = cell.cell_type == "markdown" and HEADING.match(cell.source)
    return len(heading[1]) if heading else 0


def cut_at_headings(cells: list[Any]) -> Iterator[Any]:
    for cell in cells:
        if cell.cell_type != "markdown":
            yield cell
            continue
        for place, text in enumerate(re.split(r"\n+(?=##+ )", cell.source)):
            part = deepcopy(cell)
            part.update(source=text, id=f"{cell.id}-{place}")
            yield part


def core(cells: list[Any]) -> Iterator[Any]:
    hidden = 0  # The level of the optional section that we are in.
    for cell in cut_at_headings(cells):
        if level(cell) and (not hidden or level(cell) <= hidden):
            ((_signs, title, opening), *_rest) = HEADING.findall(cell.source)
            hidden = level(cell) if is_beyond_notes(title, on_one_line(opening).strip("*")) else 0
        if hidden:
            continue
        if "optional" not in cell.metadata.get("tags", []):
            yield cell
        elif level(cell):  # Later cells may still stand under this heading.
            cell.source = cell.source.partition("\n")[0]
            yield cell


def without_empty_sections(cells: list[Any]) -> list[Any]:
    kept: list[Any] = []
    for cell in reversed(cells):
        only_a_heading = level(cell) and "\n" not in cell.source.strip()
        if not only_a_heading or (kept and not 0 < level(kept[0]) <= level(cell)):
            kept.insert(0, cell)
    return kept


def without_self_checks(cells: list[Any]) -> list[Any]:
    """Take out the assertions, and then each assignment that served only them."""
    cells = [cell for cell in cells if not only_checks(cell)]
    code = [cell for cell in cells if cell.cell_type == "code"]
    trees = [ast.parse(cell.source) for cell in code]
    statements = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    gone = set(filter(is_self_check, statements))
    assignments = [node for tree in trees for node in tree.body if isinstance(node, ast.Assign)]
    while True:
        unused = names_read(gone, set()) - names_read(trees, gone)
        more = {node for node in assignments if names_assigned(node) <= unused} - gone
        if not more:
            break
        gone |= more
    for cell, tree in zip(code, trees, strict=True):
        cell.source = without_statements(cell.source, gone & set(ast.walk(tree)))
    return [cell for cell in cells if cell.cell_type != "code" or ast.parse(cell.source).body]


def only_checks(cell: Any) -> bool:
    """Tell whether the site shows nothing of a cell, neither its code nor an output."""
    return "remove-input" in cell.metadata.get("tags", []) and not cell.outputs


def is_self_check(node: ast.stmt) -> bool:
    if isinstance(node, ast.For | ast.If | ast.With):
        return all(map(is_self_check, node.body + getattr(node, "orelse", [])))
    return bool(SELF_CHECK.match(ast.unparse(node)))


def names_read(nodes: Any, skipped: set[ast.stmt]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif node not in skipped:
            names |= names_read(ast.iter_child_nodes(node), skipped)
    return names


def names_assigned(node: ast.Assign) -> set[str]:
    parts = (part for target in node.targets for part in ast.walk(target))
    return {part.id for part in parts if isinstance(part, ast.Name)}


def without_statements(source: str, statements: set[ast.stmt]) -> str:
    cut = {line for node in statements for line in range(node.lineno, (node.end_lineno or 0) + 1)}
    lines = [line for number, line in enumerate(source.split("\n"), 1) if number not in cut]
    return "\n".join(lines).strip()
