"""The parametric families against R, SciPy and the hard cases."""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from nplearn import NaiveBayes, SciPyFamily
from nplearn._inputs.checks import NoSpreadError
from nplearn.families import Exponential, Normal, StudentT, exponential_pdf, normal_pdf, student_pdf

ROOT = Path(__file__).parent.parent
REFERENCE = json.loads((ROOT / "tests/r-reference.json").read_text())["entries"]
FROM_ZERO = {"loc": 0}


def from_r(tag):
    """Parametrise a test by each sample and result that R has under this tag."""
    cases = {}
    for name, entry in REFERENCE.items():
        if name.endswith(tag):
            x = pd.read_csv(ROOT / "data" / entry["dataset"])[entry["columns"][0]].dropna()
            cases[name] = (x, entry["value"])
    assert cases
    return pytest.mark.parametrize(("x", "expected"), cases.values(), ids=list(cases))


def quantiles(n, law=stats.norm):
    return law.ppf(np.arange(0.5, n) / n)


def parameters(t):
    return np.array([t.loc_, t.scale_, t.df_])


@from_r("fit_normal")
def test_normal_agrees_with_r(x, expected):
    fit = Normal(ddof=0).fit(x)
    assert {"mean": fit.mean_, "sd": fit.sd_, "loglik": fit.score(x)} == pytest.approx(
        expected, 1e-8
    )


@from_r("fit_exponential")
def test_exponential_agrees_with_r(x, expected):
    fit = Exponential().fit(x)
    assert {"rate": fit.rate_, "loglik": fit.score(x)} == pytest.approx(expected, 1e-8)


@from_r("fit_t_converged")
def test_student_agrees_with_r(x, expected):
    fit = StudentT().fit(x)
    assert_allclose(parameters(fit), [expected[key] for key in ("loc", "scale", "df")], 1e-4)
    assert fit.score(x) == pytest.approx(expected["loglik"], 1e-8)


@pytest.mark.parametrize(
    ("model", "twin"),
    [
        (Normal(), lambda fit: stats.norm(fit.mean_, fit.sd_)),
        (StudentT(), lambda fit: stats.t(fit.df_, fit.loc_, fit.scale_)),
        (Exponential(), lambda fit: stats.expon(0, 1 / fit.rate_)),
    ],
    ids=["normal", "t", "exponential"],
)
def test_curves_and_draws_agree_with_scipy(model, twin):
    law = twin(model.fit([1, 2, 3, 4, 5, 6, 30]))
    q, p = [-1e4, -1, 0, 2.5, 40, 1e4], [0, 1e-12, 0.3, 0.5, 0.99, 1]
    assert_allclose(model.logpdf(q), law.logpdf(q), 1e-10)
    assert_allclose(model.cdf(q), law.cdf(q), 1e-10)
    assert_allclose(model.ppf(p), law.ppf(p), 1e-8)
    assert stats.kstest(model.sample(2000, seed=0), law.cdf).pvalue > 0.01
    (axis,), values = model.grid()
    assert np.trapezoid(values, axis) == pytest.approx(1, abs=0.011)


def test_each_class_follows_its_plain_formula():
    x, q = [1, 2, 3, 4, 5, 6, 30], np.array([-20, -1, 0, 2.5, 40])
    normal, t, exponential = Normal().fit(x), StudentT().fit(x), Exponential().fit(x)
    assert_allclose(normal.pdf(q), normal_pdf(q, normal.mean_, normal.sd_), 1e-12)
    assert_allclose(t.pdf(q), student_pdf(q, t.loc_, t.scale_, t.df_), 1e-12)
    assert_allclose(exponential.pdf(q), exponential_pdf(q, exponential.rate_), 1e-12)


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (100, 1), (1e6, 1), (0, 1e-6), (0, 1e200)])
def test_student_moves_with_the_data(shift, unit):
    fit = StudentT().fit(shift + unit * quantiles(50, stats.t(4)))
    assert_allclose(
        (parameters(fit) - [shift, 0, 0]) / [unit, unit, 1], [0, 1.04616, 5.2228], 1e-5, 1e-8
    )


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_normal_in_extreme_units(unit):
    assert Normal().fit(unit * np.array([1, 3, 5])).sd_ / unit == pytest.approx(2)


def test_narrow_types():
    assert Normal(ddof=0).fit(np.float32(1e4 + np.arange(4))).sd_ ** 2 == pytest.approx(1.25, 1e-14)
    assert Exponential().fit(np.uint8([200, 100])).rate_ == 1 / 150


@pytest.mark.parametrize("df", [None, 2])
@pytest.mark.parametrize(("true_df", "decimals"), [(0.5, 12), (4, 12), (1, 1)])
def test_large_student_fit_solves_the_likelihood_equations(df, true_df, decimals):
    x = (3 + np.random.default_rng(0).standard_t(true_df, 20_000)).round(decimals)
    fit = StudentT(df).fit(x)

    def likelihood(theta):
        return stats.t.logpdf(x, theta[2], theta[0], theta[1]).mean()

    slope = optimize.approx_fprime(parameters(fit), likelihood, 1e-7)
    assert abs(slope[: 2 if df else 3]).max() < 1e-6
    assert df in (None, fit.df_)


def test_student_ignores_row_order():
    x = np.random.default_rng(0).standard_t(3, 5000)
    assert np.array_equal(parameters(StudentT().fit(x)), parameters(StudentT().fit(x[::-1])))


@pytest.mark.parametrize("x", [[0, 1], [0, 1, 10], np.linspace(0, 1, 5000)], ids=len)
def test_light_tails_give_the_normal_fit(x):
    fit = StudentT().fit(x)
    assert_allclose(parameters(fit), [np.mean(x), np.std(x), 10_000], 1e-3)


@pytest.mark.parametrize("n", [99, 9999])
@pytest.mark.parametrize("outlier", [1e4, 1e12, -1e40])
def test_student_shrugs_off_an_outlier(n, outlier):
    fit = StudentT().fit(np.append(quantiles(n), outlier))
    assert abs(fit.loc_) < 1e-4
    assert 0.4 < fit.scale_ < 1


@pytest.mark.parametrize("df", [None, 0.4])
@pytest.mark.parametrize("zeros", [200, 600, 4000])
def test_student_does_not_collapse_onto_a_heap(df, zeros):
    fit = StudentT(df).fit(np.append(np.zeros(zeros), quantiles(400)))
    assert abs(fit.loc_) < 1e-6
    assert 0.05 < fit.scale_ < 1


def test_student_stays_finite_where_squares_overflow():
    fit = StudentT(3).fit(quantiles(20))
    assert fit.logpdf(1e300) - fit.logpdf(1e100) == pytest.approx(-4 * np.log(1e200))


@pytest.mark.parametrize(
    ("model", "x"),
    [(Normal(), [0.1] * 7), (Normal(0), [2]), (StudentT(), [0.1] * 7), (Exponential(), [0, 0])],
)
def test_no_spread(model, x):
    with pytest.raises(NoSpreadError, match="no spread"):
        model.fit(x)


@pytest.mark.parametrize(
    ("model", "x", "cause"),
    [
        (Exponential(), [1, -1], "negative"),
        (Normal(ddof=2), [1, 2], "ddof"),
        (Normal(ddof=-1), [1, 2], "ddof"),
        (StudentT(df=0), [1, 2], "df"),
        (StudentT(), [1, 2, 3, 4, 1e300], "missing data"),
        (SciPyFamily(stats.gamma(2)), [1, 2], "no parentheses"),
        (SciPyFamily(stats.poisson), [1, 2], "continuous"),
        (SciPyFamily(stats.gamma, {"floc": 0}), [1, 2], "'a', 'loc', 'scale'"),
        (SciPyFamily(stats.gamma, {"loc": np.nan}), [1, 2], "finite number"),
        (SciPyFamily(stats.gamma, 0), [1, 2], "dict"),
        (SciPyFamily(stats.norm, {"loc": 0, "scale": 1}), [1, 2], "Every parameter"),
        (SciPyFamily(stats.norm, {"scale": -1}), [1, 2], "No norm density"),
        (
            SciPyFamily(stats.lognorm, FROM_ZERO),
            [0] * 9 + [31.2, 47.8, 66.1],
            "runs from 0 to 66.1",
        ),
        (SciPyFamily(stats.vonmises), quantiles(200, stats.vonmises(2)), "around a circle"),
        (SciPyFamily(stats.weibull_min, FROM_ZERO), [-1, 1, 2], "runs from -1 to 2"),
    ],
)
def test_mistakes(model, x, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(x)


@pytest.mark.parametrize("df", [1e12, 1e300, 1.7e308])
def test_student_with_huge_df_is_the_normal(df):
    x, q, p = quantiles(50, stats.gamma(3)), [-3, 2, 9], [0.01, 0.5, 0.9]
    fit, normal = StudentT(df).fit(x), Normal(ddof=0).fit(x)
    assert_allclose(fit.pdf(q), normal.pdf(q), 1e-6)
    assert_allclose(fit.cdf(q), normal.cdf(q), 1e-6)
    assert_allclose(fit.ppf(p), normal.ppf(p), 1e-6)


@pytest.mark.parametrize(
    ("law", "shapes", "fixed"),
    [
        (stats.gamma, [0.05], FROM_ZERO),
        (stats.gamma, [3], {}),
        (stats.weibull_min, [0.4], FROM_ZERO),
        (stats.weibull_min, [40], FROM_ZERO),
        (stats.pareto, [2], FROM_ZERO),
        (stats.pareto, [2], {}),
        (stats.uniform, [], {}),
        (stats.genextreme, [-0.2], {}),
        (stats.beta, [2, 3], {}),
        (stats.t, [4], {"df": 4}),
    ],
    ids=lambda value: getattr(value, "name", str(value)),
)
def test_a_scipy_family_is_as_likely_as_scipys_fit_in_any_units(law, shapes, fixed):
    x = law.rvs(*shapes, size=300, random_state=1)
    theirs = law(*law.fit(x, **{f"f{name}": value for name, value in fixed.items()}))
    for unit, shift in (1, 0), (1e-100, 0), (1e12, 0), (3, 0 if "loc" in fixed else 1e6):
        y = shift + unit * x
        fit = SciPyFamily(law, fixed).fit(y)
        assert fit.score(y) + 300 * np.log(unit) == pytest.approx(theirs.logpdf(x).sum(), abs=1e-3)
        assert_allclose(fit.cdf(y), theirs.cdf(x), atol=1e-3)
        assert all(getattr(fit, f"{name}_") == value for name, value in fixed.items())


def test_a_large_scipy_fit_solves_the_likelihood_equations():
    x = 7 * np.random.default_rng(0).weibull(0.7, 50_000)
    fit = pickle.loads(pickle.dumps(SciPyFamily(stats.weibull_min, FROM_ZERO).fit(x)))
    z = (x / fit.scale_) ** fit.c_
    assert_allclose([z.mean(), np.mean((z - 1) * np.log(z))], 1, 1e-5)
    assert repr(fit).startswith("SciPyFamily(stats.weibull_min, fixed={'loc': 0})")
    law = stats.weibull_min(fit.c_, 0, fit.scale_)
    assert_allclose(fit.ppf([0.1, 0.9]), law.ppf([0.1, 0.9]))
    assert stats.kstest(fit.sample(2000, seed=0), law.cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("law", "x"),
    [
        (stats.beta, np.random.default_rng(1).beta(30, 90, 100)),
        (stats.chi2, stats.chi2.rvs(55, size=200, random_state=3)),
        (stats.pearson3, stats.pearson3.rvs(-1.2, size=200, random_state=0)),
        (stats.loguniform, stats.loguniform.rvs(0.01, 1.25, size=200, random_state=0)),
        (stats.foldnorm, stats.foldnorm.rvs(2, size=200, random_state=0)),
        (stats.triang, stats.triang.rvs(0.2, size=3000, random_state=0)),
        (stats.gamma, quantiles(300, stats.gamma(0.6, 10, 2))),  # Infinite at its start.
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_scipy_family_is_never_below_scipys_own_fit(law, x):
    fit = SciPyFamily(law).fit(x)
    with warnings.catch_warnings(action="ignore"):
        theirs = law.fit(x)
    assert fit.score(x) > law.logpdf(x, *theirs).sum() - 1e-6
    assert stats.kstest(x, fit.cdf).pvalue > 0.01


@pytest.mark.parametrize("law", [stats.ncx2(21, 1.06), stats.bradford(0.3), stats.arcsine()])
def test_a_scipy_family_reaches_the_truth_where_scipy_does_not(law):
    x = law.rvs(200, random_state=0)
    assert SciPyFamily(law.dist).fit(x).score(x) > law.logpdf(x).sum()


def test_a_fit_avoids_shapes_at_which_scipys_formulas_fail():
    law = stats.dpareto_lognorm(3, 1.2, 1.5, 2)  # SciPy's own fit has an area of over 300.
    x = law.rvs(200, random_state=2)
    fit, q = SciPyFamily(law.dist, FROM_ZERO).fit(x), np.quantile(x, np.linspace(0.1, 0.9, 2000))
    assert np.trapezoid(fit.pdf(q), q) == pytest.approx(np.ptp(fit.cdf(q)), 1e-3)
    assert fit.score(x) > law.logpdf(x).sum()


def test_values_may_be_rounded_to_a_fixed_end():
    shares = quantiles(2000, stats.beta(5, 1.5)).round(2)
    fit = SciPyFamily(stats.beta, {"loc": 0, "scale": 1}).fit(shares)
    assert shares.max() == 1
    assert_allclose([fit.a_, fit.b_], [5, 1.5], 0.01)
    assert fit.pdf(1) == pytest.approx(stats.beta.pdf(0.9975, fit.a_, fit.b_))
    days = quantiles(2000, stats.weibull_min(1.5, 0, 20)).round()
    assert days.min() == 0
    assert SciPyFamily(stats.weibull_min, FROM_ZERO).fit(days).c_ == pytest.approx(1.5, 0.01)
    assert SciPyFamily(stats.expon, FROM_ZERO).fit(days).scale_ == pytest.approx(days.mean(), 1e-8)


def test_a_scipy_family_in_naive_bayes():
    rng, y, q = np.random.default_rng(0), np.arange(400) % 2, np.array([0.5, 2, 6])
    x = rng.gamma(2 + 2 * y)
    model = NaiveBayes(numeric=SciPyFamily(stats.gamma, FROM_ZERO), smoothing=0).fit(x, y)
    first, second = (stats.gamma.pdf(q, *stats.gamma.fit(x[y == c], floc=0)) for c in (0, 1))
    assert_allclose(model.predict_proba(q)[:, 1], second / (first + second), 1e-8)


@pytest.mark.parametrize("seed", range(20, 30))
def test_student_is_never_below_the_normal_that_it_contains(seed):
    rng = np.random.default_rng(seed)
    x = np.append(rng.normal(size=6), rng.normal(8, 1, 5))
    # At its largest ν, the t is still a little short of the normal.
    assert StudentT().fit(x).score(x) > Normal(ddof=0).fit(x).score(x) - 0.01
