"""Choose the fast sum that suits a kernel. Every one is exact to a relative 1e-8."""

from typing import Any

from .._inputs import Array
from .._samples import Sample
from ..kernels import Compact, Gaussian, Kernel, Laplace
from .gaussian import GaussianSum
from .one_dimension import AdaptiveSum, LaplaceSum, SortedSum
from .polynomial import PolynomialSum
from .tiles import TileSum

ONE_DIMENSION = {Gaussian: GaussianSum, Laplace: LaplaceSum, Compact: PolynomialSum}


def fast_sum(sample: Sample, kernel: Kernel, L: Array, stretch: Array | None = None) -> Any:
    """Return an object with `pays(q)`, `log_total(q)` and, in one dimension, `below(q)`.

    Where `pays` is false, as it always is for a kernel with no fast path, use the plain sum.
    """
    if sample.dimensions > 1:
        return TileSum(sample, kernel, L, stretch)
    if stretch is not None:
        return AdaptiveSum(sample, kernel, L[0, 0], stretch)
    return ONE_DIMENSION.get(type(kernel), SortedSum)(sample, kernel, L[0, 0])
