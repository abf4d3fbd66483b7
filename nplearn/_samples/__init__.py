"""Describe a sample: its ties, rounding, scale and covariance.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .column import FLOAT_ERROR, Column
from .sample import UNBOUNDED, Sample, counted, evenly, kish_size, whitened
from .ties import distinct_rows, run_starts, tally
