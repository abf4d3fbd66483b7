"""Long jobs: blocks, threads and progress; and sums of numbers that are given as logarithms.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .blocks import (
    BLOCK,
    SERIAL_PRODUCT,
    blockwise,
    in_sorted_order,
    map_blocks,
    map_jobs,
    product,
    slices,
)
from .logarithms import log_sum_exp, softmax
from .reporting import progress
