"""What Parzen adds: a rule's bandwidth matrix, bounds, and heaps in several columns.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .bandwidth_matrix import by_rule, smallest
from .patterns import Patterns
from .split import Split
