"""Run the benchmarks, and write their figures into the book's speed appendix.

``python -m tests.benchmarks`` prints them all. Name some, such as ``speed``, to run only those,
and add ``--publish`` to replace the figures that the appendix shows.
"""

import argparse
import os
import platform
import re
import textwrap
from importlib.metadata import version
from pathlib import Path

import nbformat
import pandas as pd

from . import accuracy, speed, survey, sweep, tables

BENCHMARKS = {
    "speed": speed,
    "survey": survey,
    "accuracy": accuracy,
    "sweep": sweep,
    "tables": tables,
}
APPENDIX = Path(__file__).parents[2] / "chapters" / "f-speed.ipynb"
LIBRARIES = ["numpy", "scipy", "pandas", "scikit-learn", "KDEpy", "statsmodels", "fast-histogram"]


def machine():
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    processor = named[1] if named else platform.processor()
    system = f"{os.cpu_count()} cores of {processor}, {platform.system()}"
    return f"{system}, Python {platform.python_version()}, {libraries}"


def publish(name, table):
    """Store a table in the appendix's own cell, so that the downloaded notebook runs alone."""
    notebook = nbformat.read(APPENDIX, as_version=4)
    comment = f"# The {name} benchmark's figures, as `python -m tests.benchmarks` publishes them."
    (cell,) = (cell for cell in notebook.cells if cell.source.startswith(comment))
    text = table.to_csv(index=False, float_format="%.4g", lineterminator="\n")
    cell.source = f'{comment}\n{name} = read("""\n{text}""")'
    if max(map(len, text.splitlines())) > 100:
        cell.source += "  # noqa: E501"
    if name == "speed":
        cell.source += f'\nmachine = """\n{textwrap.fill(machine(), 90)}\n"""'
    nbformat.write(notebook, APPENDIX)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
    parser.add_argument("--publish", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"unknown benchmark {unknown.pop()!r}: choose from {', '.join(BENCHMARKS)}")
    print(machine())
    for name in options.names or BENCHMARKS:
        print(f"\nRunning the {name} benchmark, which takes a few minutes.", flush=True)
        table = pd.DataFrame(BENCHMARKS[name].compare())
        print(table.to_string(index=False, float_format="{:.4g}".format, na_rep=""))
        if options.publish:
            publish(name, table)
    if options.publish:
        print("\nNow redraw the appendix: make refresh NB=chapters/f-speed.ipynb")


main()
