"""Nonparametric density estimation and naive Bayes.

Everything that estimates a density has one interface, and naive Bayes accepts any of them.
"""

from . import datasets
from ._version import __version__ as __version__
from .binning import EqualFrequency, EqualWidth
from .categorical import Categorical
from .families import Exponential, Normal, StudentT
from .goodness import compare_fits, ks_test
from .histogram import Histogram
from .knn import KNNDensity, SmoothKNNDensity
from .mixture import GaussianMixture
from .naive_bayes import NaiveBayes
from .naive_estimator import NaiveEstimator
from .parzen import Parzen
from .scipy_family import SciPyFamily
from .weighted_naive_bayes import WeightedNaiveBayes

__all__ = [
    "Categorical",
    "EqualFrequency",
    "EqualWidth",
    "Exponential",
    "GaussianMixture",
    "Histogram",
    "KNNDensity",
    "NaiveBayes",
    "NaiveEstimator",
    "Normal",
    "Parzen",
    "SciPyFamily",
    "SmoothKNNDensity",
    "StudentT",
    "WeightedNaiveBayes",
    "compare_fits",
    "datasets",
    "ks_test",
]
