"""The work of ``nplearn verify``: read a user's table, and report on it.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .report import verify
