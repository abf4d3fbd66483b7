"""What the default Parzen estimate adds to the formula: bounds, and heaps in several columns.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .bandwidth_matrix import by_rule, smallest
from .patterns import Patterns
from .split import Split
