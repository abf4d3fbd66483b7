"""Each chapter's file opens with a plain formula, and its class gives the same numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import nplearn as npl
from nplearn.histogram import histogram
from nplearn.knn import knn, smooth_knn
from nplearn.naive_estimator import naive_estimator
from nplearn.parzen import multivariate_parzen, parzen


@pytest.mark.parametrize("n", [9, 3000])
@pytest.mark.parametrize(
    ("density", "formula", "settings"),
    [
        (npl.Histogram(0.4, origin=0.1), histogram, (0.4, 0.1)),
        (npl.NaiveEstimator(0.4), naive_estimator, (0.4,)),
        (npl.Parzen(0.4), parzen, (0.4,)),
        (npl.KNNDensity(5), knn, (5,)),
        (npl.SmoothKNNDensity(5), smooth_knn, (5,)),
    ],
)
def test_the_class_gives_its_formula(density, formula, settings, n):
    x_t, points = np.random.default_rng(n).normal(size=n), np.linspace(-3.01, 3.02, 50)
    expected = [formula(x, x_t, *settings) for x in points]
    assert_allclose(density.fit(x_t).pdf(points), expected, rtol=1e-8)


def test_the_class_and_scipy_give_the_formula_in_several_dimensions():
    x_t, points = np.random.default_rng(0).normal(size=(2, 40, 3))
    theirs = stats.gaussian_kde(x_t.T)
    expected = [multivariate_parzen(x, x_t, theirs.covariance) for x in points]
    assert_allclose(npl.Parzen(theirs.covariance).fit(x_t).pdf(points), expected, rtol=1e-8)
    assert_allclose(theirs(points.T), expected)


def test_a_pipeline_gives_each_rows_log_density():
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    x = np.random.default_rng(0).normal(5, 3, size=(40, 2))
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    logs = make_pipeline(StandardScaler(), npl.Parzen(0.5)).fit(x).score_samples(x)
    assert_allclose(np.exp(logs), [multivariate_parzen(row, z, np.eye(2) / 4) for row in z])
