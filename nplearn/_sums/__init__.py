"""Fast sums and counts over a sample.

The rest of the package imports from here, and not from the files inside.
"""

# ruff: noqa: F401
from .bins import occupied_bins
from .choice import sorted_sum
from .lattice import lattice_sum
from .neighbours import Neighbours
from .one_dimension import LOG_TINIEST, SortedSum
from .pairs import PairsByCell, PairsByDistance, ReflectedPairs
from .reflection import fold, mirrored
from .tiles import TileSum
