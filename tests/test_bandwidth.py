"""The bandwidth rules: their formulas, their accuracy, and what ties and outliers do to them."""

import numpy as np
import pytest
from scipy import optimize, spatial, stats

import nplearn as npl

from .benchmarks.accuracy import plane_ratios
from .benchmarks.marron_wand import error_ratios
from .plain import normal_quantiles

RULES = ["auto", "scott", "silverman", "sj", "cv"]


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def bandwidth(x, rule="auto", **keywords):
    return npl.Parzen(rule).fit(x, **keywords).bandwidth_


def test_scott_is_in_the_datas_units():
    assert bandwidth([1000, 2000, 3000, 4000, 5000], "scott") == pytest.approx(1145.977, abs=1e-3)


def test_silverman_with_no_interquartile_range():
    assert bandwidth([3] * 8 + [4, 9], "silverman") == pytest.approx(1.072442, abs=1e-6)


@pytest.mark.parametrize("rule", ["scott", "silverman"])
@pytest.mark.parametrize("weighted", [False, True])
def test_rules_in_space_are_scipys(rule, weighted, rng):
    x, weights = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 3)), rng.random(80) ** weighted
    expected = stats.gaussian_kde(x.T, rule, weights).covariance
    np.testing.assert_allclose(npl.Parzen(rule).fit(x, weights=weights).bandwidth_matrix_, expected)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_cross_validation_minimises_the_plain_score(d, rng):
    x = rng.normal(size=(300, d)) + 4 * rng.integers(2, size=(300, 1))
    S, n = np.atleast_2d(np.cov(x.T)), len(x)
    r = spatial.distance.pdist(x, "mahalanobis", VI=np.linalg.inv(S))

    def score(h):
        def kernel(r, h):
            return np.exp(-((r / h) ** 2) / 2) / h**d

        square = (n * kernel(0, h * 2**0.5) + 2 * kernel(r, h * 2**0.5).sum()) / n**2
        return square - 2 * kernel(r, h).mean()

    h = optimize.minimize_scalar(score, bounds=(0.03, 1), options={"xatol": 1e-7}).x
    np.testing.assert_allclose(npl.Parzen("cv").fit(x).bandwidth_matrix_, h**2 * S, rtol=2e-3)


@pytest.mark.parametrize("rule", ["auto", "sj", "cv"])
def test_rounding_sets_a_floor(rule, rng):
    assert bandwidth([1] * 5 + [2] * 10 + [3] * 5, rule) >= 0.5
    assert bandwidth([0, 1], rule, counts=[10**6, 10**6]) >= 0.5
    assert bandwidth(rng.poisson(2, 100_000) / 4, rule) >= 0.125


@pytest.mark.parametrize("rule", ["auto", "cv"])
@pytest.mark.parametrize("d", [1, 2])
def test_ties_neither_collapse_nor_inflate_the_bandwidth(rule, d, rng):
    def sd(x):
        return np.sqrt(npl.Parzen(rule).fit(x).bandwidth_matrix_[0, 0])

    x = rng.normal(size=(1000, d))
    spoilt = [np.repeat(x, 3, axis=0), x[rng.integers(1000, size=1000)], x.round(1)]
    for share in (0.05, 0.3, 0.8):
        spoilt.append(np.where(rng.random((1000, 1)) < share, 0, x))
        spoilt.append(np.where(rng.random((1000, d)) < share / d, 0, x))
    # What is left beside a heap is a smaller sample, with a wider bandwidth of its own.
    clean = [x] * 3 + [x[(sample != 0).all(axis=1)] for sample in spoilt[3:]]
    ratios = np.array([sd(sample) / sd(rest) for sample, rest in zip(spoilt, clean, strict=True)])
    assert ((ratios > 0.5) & (ratios < 2)).all(), ratios


@pytest.mark.parametrize("rule", ["auto", "cv"])
def test_a_far_outlier_or_a_far_cluster_leaves_the_bandwidth_alone(rule):
    x = normal_quantiles(200)
    for rest in ([1e12], x + 1e6):
        assert 0.5 < bandwidth(np.append(x, rest), rule) / bandwidth(x, rule) < 2


@pytest.mark.parametrize("rule", ["auto", "cv", "scott", "silverman"])
@pytest.mark.parametrize("n", [200, 2500])
def test_in_space_units_and_row_order_change_nothing(rule, n, rng):
    x, units = rng.standard_t(5, (n, 2)).round(2), np.array([1e-6, 1e3])
    expected = npl.Parzen(rule).fit(x).bandwidth_matrix_ * np.outer(units, units)
    moved = npl.Parzen(rule).fit(rng.permutation(x + 100) * units)
    np.testing.assert_allclose(moved.bandwidth_matrix_, expected, rtol=1e-6)


@pytest.mark.parametrize("truth", [stats.uniform(), stats.halfnorm()], ids=["two", "one"])
def test_the_jump_at_a_bound_does_not_narrow_the_default(truth, rng):
    q, bounds = truth.ppf(np.linspace(0, 0.999, 300)), truth.support()

    def error(x, b):
        return np.trapezoid((npl.Parzen(b, bounds=bounds).fit(x).pdf(q) - truth.pdf(q)) ** 2, q)

    samples = truth.rvs((8, 1000), random_state=rng)
    assert stats.gmean([error(x, "auto") / error(x, bandwidth(x)) for x in samples]) < 0.6


@pytest.mark.parametrize("rule", RULES)
def test_no_spread_is_refused(rule):
    with pytest.raises(ValueError, match=r"no spread.*Pass a number"):
        npl.Parzen(rule).fit([0.1] * 7)


def test_default_is_near_the_best_bandwidth_on_marron_and_wands_densities():
    ratios = error_ratios({"auto": lambda x: npl.Parzen().fit(x)}, n=1000, repeats=4)["auto"]
    assert stats.gmean(ratios) < 1.2
    assert ratios.max() < 2.1  # The discrete comb, whose finest teeth the pilots smooth over.


@pytest.mark.parametrize("d", [3, 10, 30])
def test_default_in_many_dimensions_is_near_the_normal_optimum(d, rng):
    x = rng.normal(size=(400, d))
    ours, best = (npl.Parzen(rule).fit(x).bandwidth_matrix_[0, 0] for rule in ("auto", "silverman"))
    assert 0.8 < np.sqrt(ours / best) < 1.6


def test_default_in_a_plane_against_scipys():
    ratios = plane_ratios(n=500, repeats=4)
    assert ratios["separated clusters"] < 0.5
    assert ratios["one Gaussian"] < 1.3
