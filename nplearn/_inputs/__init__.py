"""Turn what users pass into clean arrays, tables and settings, or say what is wrong.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .checks import (
    Array,
    NoSpreadError,
    as_column,
    as_numbers,
    as_sample,
    blaming,
    differ,
    one_of,
    positive_number,
    random_generator,
    require_spread,
    whole_number,
)
from .classes import Classes, present, read_classes, read_labels, varies
from .points import evaluate, in_fitted_order
from .rounding import DOUBLE_PRECISION, edge_slack, is_single, precision_of
from .settings import read_bandwidths, read_bounds
from .tables import (
    MISSING,
    UNSEEN,
    Cells,
    as_index,
    as_table,
    count_rows,
    encode,
    factorise,
    holds_numbers,
    read_columns,
    read_numbers,
    read_row,
    read_training_table,
    refuse_numbers_as_text,
    spelled_as,
    warn_of_unseen,
    with_keys_as,
)
