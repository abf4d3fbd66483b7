"""The default density on skewed, heaped, rounded, few and clustered values."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import nplearn as npl

from .benchmarks.accuracy import small_sample_ratio
from .plain import assert_same_logs, log_parzen, log_parzen_in_space, normal_quantiles, peaks

pytestmark = pytest.mark.filterwarnings("error")

LOGNORMAL = np.exp(2 * normal_quantiles(1000))
MOSTLY_ZEROS = np.append(np.zeros(900), np.linspace(0.01, 0.4, 100).round(2))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def ages(n, every, step):
    x = np.round(45 + 13 * normal_quantiles(n))
    x[::every] = step * np.round(x[::every] / step)
    return x


@pytest.mark.parametrize("sign", [1, -1])
def test_a_lognormal_sample_has_one_peak_and_the_right_tail(sign):
    fitted = npl.Parzen().fit(sign * LOGNORMAL)
    assert fitted.logpdf(sign * 300) == pytest.approx(stats.lognorm(2).logpdf(300), abs=0.5)
    assert peaks(fitted.grid(2000)[1]) == 1


def test_the_warped_estimate_is_the_plain_sum_times_the_slope(rng):
    fitted, q = npl.Parzen().fit(LOGNORMAL - 1), rng.lognormal(0, 3, 100) - 1.01
    m, s = fitted.warp_.m, fitted.warp_.s
    z, at = (s * np.arcsinh((x - m) / s) for x in (LOGNORMAL - 1, q))
    slope = s / np.sqrt(s**2 + (q - m) ** 2)
    assert_same_logs(fitted.logpdf(q), log_parzen(z, at, fitted.bandwidth_) + np.log(slope))


def test_the_log_warp_is_a_mixture_of_lognormals(rng):
    x, q = rng.lognormal(size=50), np.array([-1, 0, 0.1, 1, 30])
    fitted, kernels = npl.Parzen(0.3, warp="log").fit(x), stats.lognorm(0.3, scale=x[:, None])
    assert_allclose(fitted.pdf(q), kernels.pdf(q).mean(axis=0))
    assert_allclose(fitted.cdf(q), kernels.cdf(q).mean(axis=0))
    assert fitted.ppf([0, 1]).tolist() == [0, np.inf]
    with pytest.raises(ValueError, match="positive values"):
        npl.Parzen(warp="log").fit([0, 1, 2])


def test_a_warp_acts_column_by_column(rng):
    x = np.column_stack([rng.lognormal(0, 1.5, 800) - 1, rng.normal(size=800)])
    fitted = npl.Parzen().fit(x)
    T, untouched = fitted.warp_.warps
    assert untouched(5.0) == 5
    z = np.column_stack([T.s * np.arcsinh((x[:, 0] - T.m) / T.s), x[:, 1]])
    plain = log_parzen_in_space(z, z[:50], fitted.bandwidth_matrix_)
    assert_same_logs(fitted.logpdf(x[:50]), plain - np.log(np.hypot(1, (x[:50, 0] - T.m) / T.s)))
    (first, second), values = fitted.grid(100)
    assert np.trapezoid(np.trapezoid(values, second), first) == pytest.approx(1, abs=0.01)
    exact = fitted.pdf([(a, b) for a in first for b in second]).reshape(100, 100)
    assert abs(values - exact).max() < 1e-3 * exact.max()


@pytest.mark.parametrize("bandwidth", [0.5, "scott", "silverman", "sj", "cv"])
@pytest.mark.parametrize("x", [LOGNORMAL, MOSTLY_ZEROS])
def test_a_number_or_a_named_rule_is_the_plain_formula(bandwidth, x):
    fitted = npl.Parzen(bandwidth).fit(x)
    assert (fitted.warp_, fitted.heaps_) == (None, None)
    assert_same_logs(fitted.logpdf(x[::20]), log_parzen(x, x[::20], fitted.bandwidth_))


def test_no_warp_where_it_would_not_help(rng):
    z, faithful = rng.normal(size=1000), npl.datasets.load("faithful")
    clusters = [z + gap * (rng.random(1000) < share) for gap, share in [(1e6, 0.5), (20, 0.3)]]
    clusters.append(z + 10 * (rng.random(1000) < 0.1))
    for x in [z, [*z, 1e12], *clusters, rng.poisson(2, 5000), faithful["eruptions"], faithful]:
        assert npl.Parzen().fit(x).warp_ is None


@pytest.mark.parametrize(
    "table",
    [
        {0: 451, 1: 34, 2: 17, 3: 19, 7: 42, 12: 38},
        {0: 1176, 1: 3, 2: 4, 3: 7, 4: 9, 5: 19, 6: 6, 7: 4, 8: 5, 10: 55, 15: 19, 20: 62, 30: 5},
    ],
)
def test_a_heap_at_zero_is_at_the_start_of_its_bin(table):
    assert npl.Histogram().fit(list(table), counts=list(table.values())).origin_ == -0.5


@pytest.mark.parametrize(("n", "every", "step"), [(3000, 6, 5), (100_000, 10, 5), (3000, 20, 10)])
def test_a_liking_for_round_numbers_neither_ripples_nor_blurs(n, every, step):
    fitted, truth = npl.Parzen().fit(ages(n, every, step)), stats.norm(45, 13)
    q = truth.ppf(np.linspace(0.2, 0.8, 200))
    # A kernel that bridges gaps of 10 lowers this peak by 7% on its own.
    assert_allclose(fitted.pdf(q), truth.pdf(q), rtol=0.08 if step == 5 else 0.1)
    assert fitted.bandwidth_ < 1.2 * max(1.06 * 13 * n**-0.2, step / 2)


@pytest.mark.parametrize(("n", "every", "step"), [(3000, 3, 5), (100_000, 10, 5), (3000, 2, 10)])
def test_round_numbers_make_no_comb_in_a_histogram(n, every, step):
    assert peaks(npl.Histogram().fit(ages(n, every, step)).pdf(np.arange(10, 80))) == 1


@pytest.mark.parametrize(
    ("mean", "sd", "factor"), [(64, 2.7, 2.54), (70, 12, 2.2046), (20, 6, 1.8)]
)
def test_values_that_were_rounded_and_converted_make_no_comb(mean, sd, factor):
    x = np.round(factor * np.round(mean + sd * normal_quantiles(4000)))
    truth = stats.norm(factor * mean, factor * sd)
    q = truth.ppf(np.linspace(0.1, 0.9, 200))
    assert_allclose(npl.Parzen().fit(x).pdf(q), truth.pdf(q), rtol=0.08)
    assert_allclose(npl.Histogram().fit(x).pdf(q), truth.pdf(q), rtol=0.4)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("d", [1, 2, 3])
def test_order_units_and_sign_change_nothing(d, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.choice([60, 500, 3000]), 3))
    x[:, 1] += x[:, 0] ** 2
    x[:, 2] = np.exp(x[:, 2]) * (rng.random(len(x)) < 0.7)
    x = x[:, rng.permutation(3)[:d]].round([1, 12][seed % 2])
    order, factors = rng.permutation(d), -rng.lognormal(0, 3, d) * np.resize([1, -1], d)
    fitted, moved = npl.Parzen().fit(x), npl.Parzen().fit(rng.permutation(x * factors)[:, order])
    q = x[:50] + rng.uniform(0.01, 0.02, d)
    changed = moved.pdf((q * factors)[:, order]) * abs(factors.prod())
    assert_allclose(changed, fitted.pdf(q), rtol=1e-3)


def test_a_few_half_years_and_the_holes_of_heaps_do_not_widen_the_bandwidth(rng):
    years = np.round(rng.normal(40, 12, 2000))
    heaps, halves = np.repeat([30, 36, 45, 50], 200), np.arange(20.5, 60, 2)
    clean = npl.Parzen().fit(years).bandwidth_
    for extra in (halves, heaps):
        fitted = npl.Parzen().fit(np.append(years, extra))
        assert fitted.bandwidth_ < 1.15 * clean


def test_sign_changes_nothing_with_uneven_ties(rng):
    wages = np.round(np.round(rng.lognormal(3.4, 0.5, 1000), 0) / rng.choice([2.08, 1.82], 1000), 5)
    wages[::3] += rng.random(334)
    assert npl.Parzen().fit(-wages).bandwidth_ == pytest.approx(npl.Parzen().fit(wages).bandwidth_)


def test_small_samples_are_not_cut_into_spikes():
    assert 0.5 < npl.Parzen().fit([2.31, 2.33, 3.9, 5.12, 5.15]).bandwidth_ < 1
    assert max(small_sample_ratio(n, repeats=80) for n in (5, 10, 20)) < 1.5


@pytest.mark.parametrize("strays", [[2.5], [1.5, 2.5, 3.5, 4.5], [0.7, 2.31, 3.14]])
def test_a_few_finer_values_do_not_make_a_comb(strays):
    x = np.append(np.repeat([1, 2, 3, 4, 5], [40, 120, 300, 150, 50]), strays)
    assert npl.Histogram().fit(x).width_ == 1


@pytest.mark.parametrize("rule", ["fd", "scott", "sturges"])
def test_a_rules_histogram_is_not_shifted(rule):
    x = np.repeat(np.arange(6), [10, 30, 40, 30, 15, 5])
    quantiles = npl.Histogram(rule).fit(x).ppf(np.arange(0.5, 10_000) / 10_000)
    assert quantiles.mean() == pytest.approx(x.mean(), abs=1e-3)


@pytest.mark.parametrize(
    "centres",
    [
        [(0, 0), (40, 0)],
        [(0, 0), (30, 30)],
        [(0, 0), (1e5, 0)],
        [(15 * i, 0) for i in range(4)],
        [(0, 0, 0, 0), (20, 20, 0, 0)],
    ],
)
def test_round_clusters_get_a_round_kernel(centres, rng):
    x = rng.normal(np.repeat(centres, 500, axis=0))
    fitted, d = npl.Parzen().fit(x), x.shape[1]
    best = (4 / (d + 2) / 500) ** (1 / (d + 4))
    assert_allclose(np.sqrt(np.linalg.eigvalsh(fitted.bandwidth_matrix_)), best, rtol=0.3)


def test_a_flag_does_not_widen_a_measurement():
    table = npl.datasets.load("faithful")[["waiting"]].assign(flag=np.arange(272) % 20 == 0)
    assert 2.5 < np.sqrt(npl.Parzen().fit(table).bandwidth_matrix_[0, 0]) < 5


@pytest.mark.parametrize("d", [100, 150])
def test_many_columns_are_near_scotts_rule(d, rng):
    x = rng.normal(size=(1000, d))
    ours, scotts = (npl.Parzen(rule).fit(x).bandwidth_matrix_ for rule in ("auto", "scott"))
    assert_allclose(np.sqrt(ours.diagonal() / scotts.diagonal()), 1, rtol=0.1)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("weight", [1e3, 1e6])
def test_one_heavy_row_does_not_shrink_the_bandwidth(d, weight, rng):
    x, weights = rng.normal(size=(200, d)), np.append(weight, np.ones(199))
    assert np.sqrt(npl.Parzen().fit(x, weights=weights).bandwidth_matrix_.diagonal()).min() > 0.3


def test_other_tables_are_matched_by_name(rng):
    polars = pytest.importorskip("polars")
    columns = {"a": rng.normal(size=50), "b": rng.normal(100, 30, 50)}
    expected = npl.Parzen().fit(pd.DataFrame(columns)).pdf(pd.DataFrame(columns))
    table = polars.DataFrame(columns)
    assert_allclose(npl.Parzen().fit(table).pdf(table.select("b", "a")), expected)
    with pytest.raises(ValueError, match="labels"):
        npl.Parzen(pd.Series({"a": 1, "c": 2})).fit(table)
