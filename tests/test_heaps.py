"""Zeros, caps, codes, counts and flags: a heap is a point mass, and every method agrees."""

import pickle

import matplotlib.figure
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import nplearn as npl

pytestmark = pytest.mark.filterwarnings("error")

R = np.random.default_rng
AMOUNTS = R(0).lognormal(5, 1, 600)
ESTIMATORS = [
    npl.Parzen(),
    npl.Parzen(bounds=(0, None)),
    npl.Parzen(kernel="epanechnikov", adaptive=True),
    npl.NaiveEstimator(),
]
each_estimator = pytest.mark.parametrize("density", ESTIMATORS, ids=repr)


def new_axes():
    return matplotlib.figure.Figure().subplots()


@each_estimator
@pytest.mark.parametrize("amounts", [AMOUNTS, AMOUNTS.round(), 100 * AMOUNTS.round(2)])
def test_zeros_among_amounts(density, amounts):
    fitted = density.fit(np.append(np.zeros(400), amounts))
    assert fitted.heaps_ == {0: 0.4}
    assert_allclose([fitted.pdf(0), fitted.cdf(0), np.exp(fitted.logpdf(0))], 0.4)
    assert (fitted.cdf(-1e-9), fitted.pdf(-1e-9), fitted.ppf(0.1)) == (0, 0, 0)
    draws = fitted.sample(10_000, seed=0)
    assert (draws.min(), np.mean(draws == 0)) == (0, pytest.approx(0.4, abs=0.015))


@each_estimator
def test_every_method_follows_the_heap(density):
    x = np.append(np.zeros(200), R(0).lognormal(1, 1, 600).round(2) + 0.01)
    fitted, q = pickle.loads(pickle.dumps(density.fit(x))), np.geomspace(1e-6, 20, 20_000)
    areas = integrate.cumulative_trapezoid(fitted.pdf(q), q, initial=0)
    assert_allclose(fitted.cdf(q), 0.25 + areas, atol=2e-3)
    assert_allclose(fitted.cdf(fitted.ppf([0.1, 0.25, 0.3, 0.99])), [0.25, 0.25, 0.3, 0.99])
    draws = fitted.sample(5000, seed=0)
    assert stats.kstest(draws[draws > 0], lambda q: (fitted.cdf(q) - 0.25) / 0.75).pvalue > 0.001
    (axis,), values = fitted.grid()
    assert np.trapezoid(values, axis) == pytest.approx(0.75, abs=0.01)


def test_the_band_follows_the_warp_and_the_heap():
    x = np.append(np.zeros(100), R(0).lognormal(1, 1.5, 300).round(2) + 0.01)
    fitted = npl.Parzen().fit(x)
    (low, high), T = fitted.band([0, 10]), fitted.warp_
    kernels = stats.norm.pdf(T(10), T(x), fitted.bandwidth_) * np.exp(T.log_slope(10))
    terms = [x == 0, kernels * (x > 0)]
    assert_allclose(high - low, 2 * 1.96 * np.std(terms, axis=1) / np.sqrt(400), rtol=0.12)


@each_estimator
@pytest.mark.parametrize("more", [[], [3]])
def test_a_few_values_are_counted(density, more):
    x = np.array([0] * 50 + [1] * 30 + [2] * 5 + more)
    fitted, p = density.fit(x), np.linspace(0, 1, 101)
    assert_allclose(fitted.pdf([0, 1, 2]), np.bincount(x)[:3] / len(x))
    assert_allclose(fitted.ppf(p), np.quantile(x, p, method="inverted_cdf"))
    assert set(fitted.sample(5000, seed=0)) == set(x)


def test_a_value_that_was_only_not_seen_is_possible():
    assert np.isfinite(npl.Parzen().fit(R(0).integers(8, size=500)).logpdf([9, 2.5, 40])).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("n", [200, 500])
def test_a_ceiling_is_a_heap_and_a_bound(n, seed):
    x = np.minimum(R(seed).normal(88, 12, n), 100).round()
    fitted = npl.Parzen().fit(x)
    assert fitted.heaps_ == {100: pytest.approx(np.mean(x == 100))}
    assert (fitted.cdf(100), fitted.ppf(1), fitted.pdf(100.01)) == (1, 100, 0)


@pytest.mark.parametrize("keyword", ["counts", "weights"])
def test_a_code_and_a_cap_keep_their_shares(keyword):
    x = np.append(np.minimum(R(0).normal(50, 10, 2000).round(1), 65), np.full(40, -999))
    sizes = R(1).integers(1, 3, len(x)) if keyword == "weights" else np.ones(len(x))
    shares = {value: sizes @ (x == value) / sizes.sum() for value in (-999, 65)}
    assert npl.Parzen().fit(x, **{keyword: sizes}).heaps_ == pytest.approx(shares)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("n", "codes"), [(12, 3), (56, 4), (200, 2)])
def test_a_few_rows_make_a_heap_of_a_far_code(n, codes, sign):
    x = sign * np.append(R(0).normal(40, 10, n).round(), [-999] * codes)
    fitted, winner = npl.Parzen().fit(x), npl.compare_fits(x)["model"].iloc[0]
    assert fitted.heaps_ == winner.heaps_ == {-999 * sign: pytest.approx(codes / len(x))}
    assert np.ptp(fitted.cdf(sign * np.array([0, 80]))) == pytest.approx(n / len(x), abs=0.01)


@pytest.mark.parametrize("density", [npl.Parzen(), npl.NaiveEstimator()], ids=repr)
@pytest.mark.parametrize(
    ("x", "code"),
    [
        (R(0).exponential(5, 400), -999),
        (np.append(R(0).gamma(2, 20, 100), [0] * 40), -999),
        (np.minimum(R(0).normal(45, 12, 400).round(), 60), 9999),
    ],
    ids=["positive", "zeros", "cap"],
)
def test_a_code_does_not_hide_the_bound_beside_it(density, x, code):
    draws = density.fit(np.append(x, [code] * 20)).sample(20_000, seed=0)
    assert np.mean(draws == code) == pytest.approx(20 / (len(x) + 20), abs=0.01)
    assert draws[draws != code].min() >= 0 if code < 0 else draws[draws != code].max() == 60


def test_converted_speeds_keep_their_zeros_and_stay_positive():
    speeds = (1.15078 * R(0).exponential(8, 2000).round()).round(2)  # Knots, in miles per hour.
    assert npl.Parzen().fit(speeds).cdf([-0.01, 0]) == pytest.approx([0, np.mean(speeds == 0)])


def test_ratings_keep_their_mean():
    fitted = npl.Parzen(bounds=(1, 5)).fit(range(1, 6), counts=[50, 100, 200, 350, 300])
    assert fitted.sample(100_000, seed=0).mean() == pytest.approx(3.75, abs=0.01)


@pytest.mark.parametrize("dtype", [float, np.float32])
def test_a_heap_is_where_it_was_typed(dtype):
    fitted = npl.Parzen().fit((np.repeat([1, 3, 7], 20) * 0.1).astype(dtype))
    assert_allclose([fitted.pdf(0.3), fitted.cdf(0.3), fitted.cdf(0.2999)], [1 / 3, 2 / 3, 1 / 3])


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.poisson(2, 1000),
        lambda rng: rng.geometric(0.5, 20_000),
        lambda rng: rng.negative_binomial(1, 0.15, 3000),
        lambda rng: rng.exponential(size=300),
        lambda rng: -rng.uniform(size=1000),
        lambda rng: np.round(rng.normal(45, 9, 3000) / (step := rng.choice([1, 10], 3000))) * step,
    ],
)
def test_the_cdf_follows_the_data_and_keeps_their_sign(draw):
    x = draw(R(0))
    fitted, (values, counts) = npl.Parzen().fit(x), np.unique(x, return_counts=True)
    halfway = (values[:-1] + values[1:]) / 2
    assert_allclose(fitted.cdf(halfway), np.cumsum(counts)[:-1] / len(x), atol=1.36 / len(x) ** 0.5)
    assert (fitted.sample(5000, seed=0) * x.mean() >= 0).all()


def test_a_plot_of_counts_shows_their_probabilities():
    ax = npl.Parzen().fit([0] * 60 + [1] * 30 + [2] * 10).plot(new_axes())
    assert [tuple(line.get_xydata()[1]) for line in ax.lines[1:]] == [(0, 0.6), (1, 0.3), (2, 0.1)]
    assert ax.get_ylabel() == "probability"


def mixed_table(n=1000):
    """A flag, a measurement that depends on it, and an amount that is often 0."""
    term = R(1).choice([36, 60], n)
    amount = R(2).lognormal(size=n) * (R(3).random(n) < term / 100)
    return pd.DataFrame({"term": term, "score": R(0).normal(term / 24), "amount": amount})


def test_in_several_columns_it_is_the_plain_sum_over_rows_with_the_same_heaps():
    x = np.column_stack([R(0).normal(size=(400, 2)) @ [[1, 1], [0, 1]], R(1).choice([36, 60], 400)])
    x[:100, 1] = 0.5
    fitted, q = npl.Parzen().fit(x), np.array([[0.3, 0.5, 36], [0.3, 0.4, 60], [-1, -1, 36]])
    H, expected = fitted.bandwidth_matrix_, []
    for point in q:
        free = np.array([True, point[1] != 0.5, False])
        same = x[(x[:, 2] == point[2]) & ((x[:, 1] != 0.5) == free[1])]
        kernels = stats.multivariate_normal(point[free], H[np.ix_(free, free)]).pdf(same[:, free])
        first, second = (
            stats.norm(x[rows, j], H[j, j] ** 0.5).pdf(point[j]).sum() / 400
            for j, rows in enumerate([slice(None), slice(100, None)])
        )
        imagined = first * (second if free[1] else 0.25) * np.mean(x[:, 2] == point[2])
        expected.append((kernels.sum() + imagined) / 401)
    assert_allclose(fitted.pdf(q), expected, rtol=1e-8)


@pytest.mark.parametrize(
    "density", [npl.Parzen(), npl.Parzen(kernel="epanechnikov", adaptive=True)], ids=repr
)
def test_draws_and_areas_in_several_columns_match_the_counts(density):
    table = mixed_table()
    fitted = pickle.loads(pickle.dumps(density.fit(table)))
    assert list(fitted.heaps_) == ["term", "amount"]
    draws = pd.DataFrame(fitted.sample(20_000, seed=0), columns=table.columns)
    assert (set(draws["term"]), draws["amount"].min()) == ({36, 60}, 0)
    score, amount = np.linspace(-6, 10, 161), np.geomspace(1e-6, 1e3, 300)
    for term in (36, 60):
        at_zero = np.trapezoid(fitted.pdf({"term": term, "score": score, "amount": 0}), score)
        plane = fitted.pdf([(term, s, a) for s in score for a in amount]).reshape(161, -1)
        above = np.trapezoid(np.trapezoid(plane, amount), score)
        for rows in (table, draws):
            zeros = rows["amount"][rows["term"] == term] == 0
            assert_allclose(
                [at_zero, above], [zeros.sum() / len(rows), (~zeros).sum() / len(rows)], atol=0.01
            )
    assert -np.inf < fitted.logpdf([48, 2, 0]) < fitted.logpdf([36, 2, 0]) - 15


def test_the_band_in_several_columns():
    table = mixed_table()[["term", "score"]]
    fitted = npl.Parzen().fit(table)
    low, high = fitted.band([36, 1.5])
    terms = stats.norm.pdf(1.5, table["score"], fitted.bandwidth_matrix_[1, 1] ** 0.5)
    error = np.std(terms * (table["term"] == 36)) / np.sqrt(len(table))
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.12)


def test_zero_bounds_positive_columns_with_no_heap():
    x = np.column_stack([R(0).exponential(size=800), -R(1).uniform(size=800)])
    fitted = npl.Parzen().fit(x)
    assert (fitted.sample(5000, seed=0) * [1, -1] >= 0).all()
    (first, second), values = fitted.grid(200)
    assert np.trapezoid(np.trapezoid(values, second), first) == pytest.approx(1, abs=0.01)
    assert fitted.pdf([[0.5, -0.5], [-0.01, -0.5]]) == pytest.approx([np.exp(-0.5), 0], rel=0.25)


@pytest.mark.parametrize("columns", [["term", "score"], ["score", "amount"], ["term", "amount"]])
def test_a_plot_of_two_columns_names_the_heaps(columns):
    table = mixed_table()[columns]
    texts = [text.get_text() for text in npl.Parzen().fit(table).plot(new_axes()).texts]
    column, value = ("term", 36) if "term" in columns else ("amount", 0)
    assert f"{100 * np.mean(table[column] == value):.3g}% at {column} = {value}" in texts
