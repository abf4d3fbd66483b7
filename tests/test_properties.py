"""Invariants that every density keeps, on samples that Hypothesis picks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import nplearn as npl

from .plain import KERNELS

quick = settings(max_examples=12, deadline=None, derandomize=True, database=None)
RULES = ["auto", "scott", "silverman", "sj", "cv"]
WEIGHTED = [
    *(npl.Histogram(rule) for rule in ("fd", "scott", "sturges")),
    npl.NaiveEstimator(),
    *(npl.Parzen(rule) for rule in RULES),
    *(npl.Parzen("scott", kernel) for kernel in KERNELS[1:]),
    npl.Parzen(adaptive=True),
    npl.Parzen("silverman", "epanechnikov", adaptive=True),
]
FAMILIES = [npl.Normal(), npl.StudentT(), npl.GaussianMixture()]
BOUNDED = [npl.Exponential(), npl.Parzen(bounds=(0, None)), npl.Parzen(9, "box", bounds=(0, 60))]
DISTRIBUTIONS = WEIGHTED + FAMILIES + BOUNDED
MOVABLE = [*WEIGHTED, *FAMILIES, npl.KNNDensity(), npl.SmoothKNNDensity()]


def each(densities):
    return pytest.mark.parametrize("density", densities, ids=repr)


@st.composite
def samples(draw):
    """Values from 0 to 60: one hump, two, or skewed; smooth or rounded."""
    rng, n = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(20, 300))
    shapes = [rng.normal(20, 4, n), rng.normal(rng.choice([10, 30], n), 2), rng.exponential(5, n)]
    return draw(st.sampled_from(shapes)).round(draw(st.sampled_from([0, 1, 12]))).clip(0, 60)


def points_near(x):
    return np.random.default_rng(0).uniform(x.min() - 1, x.max() + 1, 40)


@each(DISTRIBUTIONS)
@quick
@given(x=samples())
def test_area_is_one_and_cdf_is_its_running_total(density, x):
    quantiles = density.fit(x).ppf(np.linspace(1e-3, 1 - 1e-3, 200))  # These find a heap's peak.
    edges = np.union1d(np.linspace(*quantiles[[0, -1]], 10_001), quantiles)
    areas = np.cumsum(density.pdf((edges[1:] + edges[:-1]) / 2) * np.diff(edges))
    np.testing.assert_allclose(density.cdf(edges[1:]) - density.cdf(edges[0]), areas, atol=2e-3)
    assert density.cdf(edges[-1]) >= 0.999 - 1e-9


@each(DISTRIBUTIONS)
@quick
@given(x=samples(), p=st.lists(st.floats(1e-9, 1 - 1e-9), min_size=1, max_size=5))
def test_cdf_undoes_ppf(density, x, p):
    np.testing.assert_allclose(density.fit(x).cdf(density.ppf(p)), p, rtol=1e-8, atol=1e-13)


@each(MOVABLE)
@quick
@given(x=samples(), scale=st.sampled_from([1e-9, 2.54, 1e9]), shift=st.sampled_from([0, -459, 1e4]))
def test_a_change_of_units_changes_nothing_else(density, x, scale, shift):
    x = x + 200 * bool(
        shift
    )  # The default folds at 0, so a shift must keep the values far from it.
    q, moved = points_near(x), clone(density).fit((x + shift) * scale)
    expected = density.fit(x).pdf(q)
    np.testing.assert_allclose(moved.pdf((q + shift) * scale) * scale, expected, 1e-5, 1e-8)


@each(MOVABLE + BOUNDED)
@quick
@given(x=samples())
def test_row_order_changes_nothing(density, x):
    q = points_near(x)
    np.testing.assert_allclose(density.fit(np.sort(x)).pdf(q), density.fit(x).pdf(q), 1e-7, 1e-12)


@each(WEIGHTED)
@quick
@given(x=samples())
def test_counts_are_repeats_and_weights_are_relative(density, x):
    q, counts = points_near(x), np.random.default_rng(0).integers(4, size=len(x))

    def pdf(x, **keywords):
        return pytest.approx(density.fit(x, **keywords).pdf(q), rel=1e-7, abs=1e-12)

    assert density.fit(np.repeat(x, counts)).pdf(q) == pdf(x, counts=counts)
    assert density.fit(x, weights=counts / 7).pdf(q) == pdf(x, weights=1000 * counts)
    assert density.fit(x).pdf(q) == pdf(x, weights=np.full(len(x), 0.3))
