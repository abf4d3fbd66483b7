"""The estimators work with the real scikit-learn, which nplearn itself never needs."""

import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from nplearn import datasets
from nplearn.binning import EqualFrequency, EqualWidth
from nplearn.categorical import Categorical
from nplearn.families import Exponential, Normal, StudentT
from nplearn.histogram import Histogram
from nplearn.knn import KNNDensity, SmoothKNNDensity
from nplearn.mixture import GaussianMixture
from nplearn.naive_bayes import NaiveBayes
from nplearn.naive_estimator import NaiveEstimator
from nplearn.parzen import Parzen
from nplearn.weighted_naive_bayes import WeightedNaiveBayes

PENGUINS = datasets.load("penguins")
X, y = PENGUINS.drop(columns="species"), PENGUINS["species"]
WAITS = datasets.load("faithful")[["waiting"]]
DENSITIES = [
    Histogram(5, origin=0),
    NaiveEstimator(8),
    Parzen(3, kernel="exponential"),
    KNNDensity(30),
    SmoothKNNDensity(30),
    Normal(ddof=0),
    StudentT(4),
    Exponential(),
    GaussianMixture(2),
]
DO_NOT_APPLY = {
    "check_estimators_unfitted": "It wants scikit-learn's own NotFittedError class.",
    "check_supervised_y_2d": "It wants scikit-learn's own warning class; a column y just works.",
    "check_fit1d": "An X of shape (N,) is one feature here, as it is for every density.",
}


with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*does not inherit from")  # It does not, on purpose.
    each_check = parametrize_with_checks(
        [NaiveBayes(), WeightedNaiveBayes()], expected_failed_checks=lambda _: DO_NOT_APPLY
    )


@each_check
def test_estimator_checks(estimator, check):
    check(estimator)


def test_normal_likelihoods_agree_with_gaussian_nb():
    numbers = X.select_dtypes("number").dropna()
    peer = GaussianNB(var_smoothing=0).fit(numbers, y[numbers.index])
    model = NaiveBayes(numeric=Normal(ddof=0)).fit(numbers, y[numbers.index])
    assert_allclose(model.predict_joint_log_proba(numbers), peer.predict_joint_log_proba(numbers))
    assert_allclose(model.predict_log_proba(numbers), peer.predict_log_proba(numbers), atol=1e-12)


def test_counts_agree_with_categorical_nb():
    rng = np.random.default_rng(0)
    codes, labels = rng.integers(4, size=(60, 3)), rng.integers(3, size=60)
    model = NaiveBayes(numeric=Categorical(), smoothing=0.5).fit(codes, labels)
    peer = CategoricalNB(alpha=0.5).fit(codes, labels)
    assert_allclose(model.predict_proba(codes), peer.predict_proba(codes))


@pytest.mark.parametrize("classifier", [NaiveBayes, WeightedNaiveBayes])
def test_naive_bayes_clones_and_pickles(classifier):
    per_class = {"Adelie": Normal(), "Chinstrap": StudentT(5), "Gentoo": Histogram()}
    features = {"body_mass_g": per_class, "year": Categorical(), "bill_depth_mm": EqualWidth(4)}
    model = classifier(features, numeric=Parzen()).fit(X, y)
    assert is_classifier(model)
    assert not hasattr(clone(model), "classes_")
    for twin in (clone(model).fit(X, y), pickle.loads(pickle.dumps(model))):
        assert_array_equal(twin.predict_proba(X), model.predict_proba(X))


def test_grid_search_reaches_nested_settings():
    model = NaiveBayes(numeric=Parzen())
    search = GridSearchCV(model, {"numeric__bandwidth": [1e4, 1]}, cv=3, scoring="neg_log_loss")
    search.fit(X[["island", "bill_length_mm", "bill_depth_mm"]], y)
    assert search.best_params_ == {"numeric__bandwidth": 1}
    assert model.numeric.bandwidth == "auto"
    binned = NaiveBayes({"bill_length_mm": EqualFrequency(2)})
    search = GridSearchCV(binned, {"features__bill_length_mm__bins": [1, 5]}, cv=3)
    assert search.fit(X[["bill_length_mm"]], y).best_estimator_.features["bill_length_mm"].bins == 5


@pytest.mark.parametrize("classifier", [NaiveBayes, WeightedNaiveBayes])
def test_a_pipeline_is_scored_with_metadata_routing(classifier):
    numbers, weights = X.select_dtypes("number"), np.arange(len(y)) % 3
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), classifier()).fit(numbers, y)
        right = pipeline.predict(numbers) == y
        assert pipeline.score(numbers, y) == right.mean()
        weighted = pipeline.score(numbers, y, sample_weight=weights)
        assert weighted == pytest.approx(right @ weights / weights.sum())
        assert cross_val_score(pipeline, numbers, y, cv=2, error_score="raise").min() > 0.8


def test_cross_val_score_equals_a_loop():
    folds = StratifiedKFold(3).split(X, y)
    by_hand = [NaiveBayes().fit(X.iloc[a], y[a]).score(X.iloc[b], y[b]) for a, b in folds]
    assert_allclose(cross_val_score(NaiveBayes(), X, y, cv=3), by_hand)


@pytest.mark.parametrize("binner", [EqualWidth(4), EqualFrequency(4)], ids=repr)
def test_a_binner_in_a_pipeline(binner):
    long = datasets.load("faithful")["eruptions"] > 3
    pipeline = clone(make_pipeline(binner, NaiveBayes(numeric=Categorical()))).fit(WAITS, long)
    assert_allclose(
        pickle.loads(pickle.dumps(pipeline)).predict_proba(WAITS),
        NaiveBayes(numeric=binner).fit(WAITS, long).predict_proba(WAITS),
    )
    assert make_pipeline(clone(binner)).fit(WAITS).transform(WAITS).max() == 3


@pytest.mark.parametrize("density", DENSITIES, ids=repr)
def test_a_density_clones_pickles_and_cross_validates(density):
    fitted = clone(density).fit(WAITS)
    assert fitted.get_params() == density.get_params()
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).pdf([55, 80]), fitted.pdf([55, 80]))
    folds = KFold(2).split(WAITS)
    by_hand = [clone(density).fit(WAITS.iloc[a]).score(WAITS.iloc[b]) for a, b in folds]
    assert_allclose(cross_val_score(density, WAITS, cv=2), by_hand)


def test_a_density_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), Parzen())
    search = GridSearchCV(pipeline, {"parzen__bandwidth": [0.005, 0.2, 5]}, cv=3).fit(WAITS)
    assert search.best_params_ == {"parzen__bandwidth": 0.2}
