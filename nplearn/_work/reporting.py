"""Show how far slow work has come, in a terminal or a notebook, and nowhere else."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
QUIET_SECONDS = 2.0  # Shorter work shows nothing.
REDRAW_SECONDS = 0.2  # Often enough to look alive, and seldom enough to read.
_REPORTING = threading.Lock()  # Held by the outermost loop, so that those inside it stay quiet.


def progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items; once that has taken a while, keep a percentage on standard error."""
    if total < 2 or not _REPORTING.acquire(blocking=False):
        yield from items
        return
    next_report, line = time.monotonic() + QUIET_SECONDS, ""
    try:
        for done, item in enumerate(items):
            if time.monotonic() > next_report and _someone_watches():
                next_report = time.monotonic() + REDRAW_SECONDS
                line = f"{label}: {done / total:.0%}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        _REPORTING.release()
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)


def _someone_watches() -> bool:
    if sys.stderr is None or os.environ.get("NPLEARN_QUIET"):
        return False
    return sys.stderr.isatty() or "ipykernel" in sys.modules
