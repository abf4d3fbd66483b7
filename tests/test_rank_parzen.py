"""The default likelihood of a numeric column: Parzen windows on the ranks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.datasets import load_iris

import nplearn as npl
from nplearn.rank_parzen import BANDWIDTH, CELL, rank_factor, rank_score, with_ties

from .test_likelihoods import factors, fit, quantiles

pytestmark = pytest.mark.filterwarnings("error")
IRIS, SPECIES = load_iris(return_X_y=True)
both_classifiers = pytest.mark.parametrize("model", [npl.NaiveBayes(), npl.WeightedNaiveBayes()])


def plain_scores(x):
    values, first, place = np.unique(x, return_index=True, return_inverse=True)
    z = rank_score(values, (stats.rankdata(x)[first] - 0.5) / len(x))[place]
    return np.rint(z / CELL) * CELL


def plain_bandwidth(z, in_class):
    N = in_class.sum() + 1
    return BANDWIDTH * np.sqrt(((N - 1) * z[in_class].var() + z.var()) / N) * N**-0.2


@pytest.mark.parametrize("k", [0.2, 1])
@pytest.mark.parametrize("x", [IRIS[:120, 1], IRIS[:120, 2], np.maximum(IRIS[:120, 3], 1)])
def test_the_class_gives_the_plain_formula(x, k):
    y, z = SPECIES[:120], plain_scores(x)
    found = factors(npl.NaiveBayes(smoothing=k).fit(x, y), x)
    for (t, c), value in np.ndenumerate(found):
        factor = rank_factor(z[t], z, y == c, plain_bandwidth(z, y == c), k)
        tied = (z == z[t]) / len(set(x[z == z[t]]))
        assert_allclose(value, with_ties(factor, tied @ (y == c), tied.sum() * np.mean(y == c)))


def test_moving_one_value_a_little_makes_no_jump():
    y = np.arange(200) % 2
    x, found = np.random.default_rng(11).normal(size=200) + 1.5 * y, []
    for x[1] in [5.97330, 5.97332, *np.geomspace(6, 600, 30)]:
        found.append(npl.NaiveBayes().fit(x, y).predict_proba([0.614])[0, 1])
    assert found[0] == found[1]
    assert abs(np.diff(found)).max() < 0.01


@both_classifiers
@pytest.mark.parametrize(("scale", "shift"), [(-1, 0), (-1, 2027), (2.54e-170, 0), (1e150, 1e151)])
def test_sign_units_and_order_change_nothing(model, scale, shift):
    X, y, Q = IRIS[::2], SPECIES[::2], IRIS[1::2]  # Some queries lie midway between two values.
    expected, rows = model.fit(X, y).predict_proba(Q), np.random.default_rng(0).permutation(75)
    model.fit(scale * X[rows, ::-1] + shift, y[rows])
    assert_allclose(model.predict_proba(scale * Q[:, ::-1] + shift), expected, atol=1e-7)


def test_a_long_column_is_the_same_in_any_order_and_with_either_sign():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=40_000)
    X = rng.lognormal(y[:, None], size=(40_000, 8)).round(2)
    X[::7] = np.nan
    expected = npl.NaiveBayes().fit(X, y).predict_proba(X[:50])
    assert_allclose(npl.NaiveBayes().fit(-X[::-1], y[::-1]).predict_proba(-X)[:50], expected)


@pytest.mark.parametrize(("n", "d"), [(30, 5), (200, 3), (3000, 5)])
def test_on_normal_classes_it_is_nearly_as_good_as_the_normal(n, d):
    rng, losses = np.random.default_rng(0), np.zeros(2)
    y = np.arange(n + 1000) % 2
    for X in rng.normal(y[:, None] * 1.7 / np.sqrt(d), size=(5, len(y), d)):
        for i, numeric in enumerate([None, npl.Normal()]):
            logs = npl.NaiveBayes(numeric=numeric).fit(X[:n], y[:n]).predict_log_proba(X[n:])
            losses[i] -= logs[np.arange(1000), y[n:]].mean()
    assert losses[0] < 1.1 * losses[1]


def test_it_follows_stripes_and_ignores_noise():
    rng = np.random.default_rng(0)
    x = rng.random(3000)
    stripes = (x * 6).astype(int) % 2
    assert npl.NaiveBayes().fit(x, stripes).score(x, stripes) > 0.9
    p = npl.NaiveBayes().fit(x, rng.permutation(stripes)).predict_proba(x)
    assert abs(p - 0.5).mean() < 0.03


@pytest.mark.parametrize("shape", [stats.norm, stats.uniform], ids=["normal", "uniform"])
def test_rare_classes_far_from_the_rest_are_found(shape):
    model = fit(quantiles(2000, shape), 8 + quantiles(15, shape), 60 + quantiles(15, shape))
    assert model.predict([0.5, 8.5, 60.5]).tolist() == [0, 1, 2]


@pytest.mark.parametrize("code", [-999, -1.79e308])
@pytest.mark.parametrize("rows", [1, 3, 40])
def test_a_code_for_unknown_barely_moves_the_other_rows(rows, code):
    first, second, q = 40 + 9 * quantiles(500), 50 + 9 * quantiles(500), np.arange(25, 66)
    coded = fit(np.r_[first, [code] * rows], second)
    assert_allclose(coded.predict_proba(q), fit(first, second).predict_proba(q), atol=0.05)
    assert coded.predict([code]) == 0


@pytest.mark.parametrize("codes", [0, 3])
def test_a_value_beyond_the_data_votes_as_the_last_one_does(codes):
    last = 6 + quantiles(50)
    model = fit(np.append(quantiles(950), [-999] * codes), last)
    assert model.predict_proba([6])[0, 1] > 0.9
    assert_allclose(model.predict_proba([14, 1e9, np.inf]), model.predict_proba([last[-1]] * 3))


def test_a_flag_gives_its_shares_even_if_arithmetic_has_blurred_it():
    model = fit([0.3] * 200 + [1] * 800, [0.1 + 0.2] * 600 + [1] * 400)
    assert_allclose(
        model.predict_proba([0.3, np.float32(0.3), 1])[:, 1], [3 / 4, 3 / 4, 1 / 3], 0.01
    )


def test_a_long_table_loses_no_rare_flag_and_no_sparse_column():
    y, flag, sparse = np.arange(400_000) % 2, np.zeros(400_000), np.full(400_000, np.nan)
    flag[[1, 3]], sparse[:200] = 1, np.repeat(quantiles(100), 2) + y[:200]
    model = npl.NaiveBayes().fit(np.c_[flag, sparse], y)
    assert model.predict_proba([[1, np.nan]])[0, 1] > 3 / 4
    assert_allclose(model.predict_proba([[0, 0.5], [0, 1.5]])[:, 1], [0.5, 0.73], atol=0.05)


def test_the_table_is_short_and_holds_the_factors():
    model = fit(quantiles(5000), 1 + quantiles(5000))
    table = model.table(0)
    assert len(table) == 7
    assert_allclose(table, factors(model, table.index))
