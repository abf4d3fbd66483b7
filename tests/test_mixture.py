"""GaussianMixture against R, plain EM, SciPy and the hard cases."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from nplearn._inputs.checks import NoSpreadError
from nplearn.mixture import GaussianMixture, em_step, mixture_pdf

from .test_families import ROOT, from_r, quantiles


def parameters(fit):
    return np.array([fit.weights_, fit.means_, fit.sds_])


def draw(n, weights, means, sds):
    rng = np.random.default_rng(0)
    chosen = rng.choice(len(weights), n, p=weights)
    return rng.normal(np.take(means, chosen), np.take(sds, chosen))


@from_r("fit_mixture")
def test_agrees_with_r(x, expected):
    fit = GaussianMixture().fit(x)
    assert_allclose(parameters(fit), [expected[key] for key in ("weights", "means", "sds")], 1e-4)
    assert fit.score(x) == pytest.approx(expected["loglik"], 1e-8)


@pytest.mark.parametrize(("shift", "unit"), [(0, 1e-5), (1.7e9, 1), (0, 1e200), (0, 1e-200)])
def test_moves_with_the_data(shift, unit):
    fit = GaussianMixture().fit(shift + unit * np.array([0, 1, 2, 10, 11, 12]))
    assert_allclose((fit.means_ - shift) / unit, [1, 11], 1e-6)
    assert_allclose(fit.sds_ / unit, np.sqrt(2 / 3), 1e-6)


def test_does_not_stop_early():
    fit = GaussianMixture().fit(np.append(quantiles(160), 2 + quantiles(40)))
    assert_allclose(fit.weights_, [0.8197, 0.1803], atol=5e-5)


@pytest.mark.parametrize("n", [2000, 50_000])
@pytest.mark.parametrize(
    "truth",
    [
        ([0.8, 0.2], [0, 2], [1, 1]),
        ([0.7, 0.3], [0, 0.5], [1, 0.001]),
        ([0.4, 0.59, 0.01], [0, 5, 1e6], [1, 1, 0.1]),
        ([0.2] * 5, [0, 3, 6, 10, 14], [1, 0.5, 1, 2, 1]),
    ],
    ids=["overlapping", "needle", "far", "five"],
)
def test_is_a_fixed_point_of_em_and_beats_the_truth(n, truth):
    x = draw(n, *truth)
    fit = GaussianMixture(len(truth[0])).fit(x)
    assert_allclose(em_step(x, *parameters(fit)), parameters(fit), 1e-6, 1e-7)
    assert fit.score(x) > np.log(stats.norm.pdf(x[:, None], *truth[1:]) @ truth[0]).sum()
    assert np.array_equal(parameters(fit), parameters(fit.unfitted().fit(x[::-1])))


@pytest.mark.parametrize("components", [2, 3, 4])
def test_rounded_data_give_no_spike(components):
    for x in np.repeat([1, 2, 3, 4], [5, 10, 5, 1]), draw(300, [1], [0], [1.5]).round():
        assert GaussianMixture(components).fit(x).sds_.min() > 0.499


@pytest.mark.parametrize("seed", range(4))
def test_prefers_a_true_maximum_to_a_popular_value(seed):
    months = pd.read_csv(ROOT / "data/german_credit.csv")["duration_months"]
    assert GaussianMixture(2, seed).fit(months).sds_.min() > 3


def test_tight_rounded_clusters_are_found():
    fit = GaussianMixture().fit(draw(1000, [0.5, 0.5], [0, 100], [0.3, 0.3]).round())
    assert_allclose(parameters(fit), [[0.5, 0.5], [0, 100], [0.5, 0.5]], atol=0.05)


@pytest.mark.parametrize("n", [99, 9999])
@pytest.mark.parametrize("outlier", [1e4, 1e12])
def test_an_outlier_gets_its_own_component(n, outlier):
    fit = GaussianMixture().fit(np.append(quantiles(n), outlier))
    assert_allclose(fit.means_, [0, outlier], atol=1e-3)
    assert fit.sds_[0] == pytest.approx(quantiles(n).std())
    assert fit.sds_[1] > 0.05
    (axis,), values = fit.grid()
    assert np.trapezoid(values, axis) == pytest.approx(1, abs=0.01)
    assert values[axis > 100].max() == pytest.approx(fit.pdf(outlier), 0.01)


def test_a_heap_of_zeros_gets_the_floor():
    fit = GaussianMixture().fit(np.append(np.zeros(300), 5 + quantiles(700)))
    assert_allclose(parameters(fit)[:2], [[0.3, 0.7], [0, 5]], atol=1e-3)
    assert 0.05 < fit.sds_[0] < 0.5


@pytest.mark.parametrize(
    ("x", "count"),
    [
        ([0, 1], 1),
        (quantiles(200), 1),
        (draw(100_000, [1], [0], [1]).round(), 1),
        (draw(300, [0.4, 0.6], [0, 4], [1, 1]), 2),
        (draw(20_000, [0.25] * 4, [0, 4, 9, 20], [1, 1, 2, 1]), 4),
    ],
)
def test_bic_finds_the_number(x, count):
    assert len(GaussianMixture("bic").fit(x).weights_) == count


def test_curves_and_draws():
    fit = GaussianMixture().fit([0, 1, 2, 10, 11, 12, 15])
    weights, means, sds = parameters(fit)
    q = np.array([-1e4, 0, 6, 12, 500])
    expected = special.logsumexp(stats.norm.logpdf(q[:, None], means, sds), axis=1, b=weights)
    assert_allclose(fit.logpdf(q), expected, 1e-12)
    assert_allclose(fit.pdf(q), mixture_pdf(q, weights, means, sds), 1e-12)
    assert_allclose(fit.cdf(q), stats.norm.cdf(q[:, None], means, sds) @ weights, 1e-12)
    p = np.array([1e-200, 1e-9, 0.3, 3 / 7, 0.5, 0.9])
    assert_allclose(fit.cdf(fit.ppf(p)), p, 1e-9)
    # ppf inverts the cdf, which moves in steps of 2⁻⁵³ near 1. Six digits need a tail of 2⁻³³.
    assert stats.norm.sf(fit.ppf(1 - 2**-30), means, sds) @ weights * 2**30 == pytest.approx(1)
    assert fit.ppf([0, 1]).tolist() == [-np.inf, np.inf]
    assert stats.kstest(fit.sample(2000, seed=0), fit.cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("components", "cause"), [(0, "at least 1"), (1.5, "whole"), ("aic", "'bic'"), (4, "at most 3")]
)
def test_mistakes(components, cause):
    with pytest.raises(ValueError, match=cause):
        GaussianMixture(components).fit([1, 2, 2, 3])


def test_no_spread():
    with pytest.raises(NoSpreadError):
        GaussianMixture().fit([0.1] * 7)


def test_bic_follows_a_long_tail():
    x, fresh = np.random.default_rng(0).lognormal(0, 2, (2, 10_000))
    fit = GaussianMixture("bic").fit(x)
    assert stats.kstest(fresh, fit.cdf).statistic < 0.025


def test_a_bad_seed():
    with pytest.raises(ValueError, match="seed is -1"):
        GaussianMixture(seed=-1).fit([1, 2, 4])


def test_a_narrow_component_of_many_rows_is_no_spike():
    rng, n = np.random.default_rng(5), 50_000
    x = np.where(rng.random(n) < 0.03, rng.normal(0.5, 0.001, n), rng.normal(size=n))
    assert np.sort(GaussianMixture().fit(x).sds_) == pytest.approx([0.001, 1], rel=0.05)
