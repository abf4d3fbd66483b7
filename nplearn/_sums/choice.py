"""Choose the fast sum that suits a kernel in one dimension. Each is exact to a relative 1e-8."""

from .._inputs import Array
from .._samples import Sample
from ..kernels import Compact, Gaussian, Kernel
from .gaussian import GaussianSum
from .one_dimension import SortedSum
from .polynomial import PolynomialSum


def sorted_sum(sample: Sample, kernel: Kernel, b: float, stretch: Array | None = None) -> SortedSum:
    if stretch is None and isinstance(kernel, Gaussian):
        return GaussianSum(sample, kernel, b)
    if stretch is None and isinstance(kernel, Compact):
        return PolynomialSum(sample, kernel, b)
    return SortedSum(sample, kernel, b, stretch)
