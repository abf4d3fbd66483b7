"""Grids and plots.

The rest of the package imports from here. Only `plotting` and `votes` are imported by name, when a
plot is first drawn, because they load Matplotlib.
"""

# ruff: noqa: F401
from .axes import DRAWN_ROWS, ROUNDS, Grid, few_rows, on_mesh, refined_axis, spanning_points
