"""Write the mock exam and its solutions: ``python chapters/_tools/mock_exam.py``.

They are stored as plain Markdown, so that they also open in JupyterLab.
"""

from collections.abc import Iterator
from pathlib import Path

from nplearn.book.practice.selection import choose, named
from nplearn.book.practice.sheet import Item, instructions, item_markdown, name_line, sheets

CHAPTERS = Path(__file__).resolve().parents[1]
SEED = 2705  # No two mistakes in a problem give one value, and the balances suit their families.
# The core only. No question here needs a figure, or gives away another's answer.
SET = """
    why-memory-based histogram wider-bins-and-defects naive_estimator naive-repairs-origin
    parzen parzen-as-mixture mahalanobis_kernel why-b-to-the-d knn smooth_knn knn-no-zeros
    exponential slider-outlier ks-does-not-reject equal_frequency why-equal-frequency why-laplace
    naive_bayes
"""
MARK = "<!-- `python chapters/_tools/mock_exam.py` writes this page. -->"
EXAM = f"""# Mock exam

{MARK}

This exam covers only the course notes. Allow about 90 minutes. You may use the \
[formula sheet](formula-sheet.md). The [solutions](mock-exam-solutions.md) are on a page of their \
own."""
SOLUTIONS = f"""# Mock exam: solutions

{MARK}

These are the solutions to the [mock exam](mock-exam.md)."""
OPENINGS = {"mock-exam.md": EXAM, "mock-exam-solutions.md": SOLUTIONS}


def exam() -> list[Item]:
    choices = [choice for name in SET.split() for choice in named(name)]
    return next(sheets(SEED, choose(SEED, choices, None)))


def pages() -> Iterator[tuple[Path, str]]:
    """Yield each page with the text that it should have."""
    items = exam()
    for name, opening in OPENINGS.items():
        solved = opening is SOLUTIONS
        problems = [item_markdown(n, item, solved, links=True) for n, item in enumerate(items, 1)]
        top = [opening] if solved else [opening, name_line()]
        yield CHAPTERS / name, "\n\n".join([*top, instructions(items, solved), *problems]) + "\n"


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text, encoding="utf-8", newline="\n")
