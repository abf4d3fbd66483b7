"""Recompute the fraud example, and report each number beside the one in the notes."""

import sys
import textwrap

import pandas as pd

from .. import datasets, fraud
from . import fraud_table

STEP_WIDTH = 35  # Keeps the report within 100 characters.


def verify(path: str | None) -> int:
    """Check the table at `path`, or else the book's own, and return the exit status."""
    try:
        table = datasets.load("fraud") if path is None else fraud_table.read_table(path)
        result = fraud.compare(table)
    except ValueError as error:
        print(f"nplearn verify: {path}: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    print(_report(result))
    for level in fraud_table.strange_levels(table):
        print(f"Check the spelling: the book's table has no {level}.")
    return 0 if result["reproduced"].all() else 1


def _report(result: pd.DataFrame) -> str:
    rows, moved = [("quantity", "class", "notes", "exact", "", "from exact to notes")], []
    for quantity, name, notes, exact, step, redone, same in result.reset_index().to_numpy():
        first, *more = textwrap.wrap(step, STEP_WIDTH)
        rows.append((quantity, name, notes, f"{exact:.6g}", "ok" if same else "MOVED", first))
        rows += [("", "", "", "", "", line) for line in more]
        if not same:
            moved.append(f"  {quantity} ({name}): the notes have {notes}, the table gives {redone}")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    cells = [f"{name} = {value}" for name, value in fraud.QUERY.items()]
    query = ", ".join(cells[:3]) + ",\n       " + ", ".join(cells[3:])
    summary = f"All {len(result)} printed results are reproduced."
    if moved:
        summary = f"{len(moved)} of {len(result)} printed results are not reproduced:"
    return "\n".join([f"Query: {query}", "", *table, "", summary, *moved])
