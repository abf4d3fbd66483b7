"""Time every public call with its default settings, on five kinds of data and at three sizes."""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import matplotlib.figure
import numpy as np
import pandas as pd
from scipy import stats
from sklearn import linear_model, mixture, naive_bayes, neighbors, pipeline, preprocessing

import nplearn as npl

from .timing import best_time

SHAPES = {
    "normal": lambda size, rng: rng.normal(size=size),
    "skewed": lambda size, rng: rng.lognormal(0, 2, size),
    "heavy-tailed": lambda size, rng: rng.standard_cauchy(size),
    "rounded": lambda size, rng: rng.normal(size=size).round(1),
    "far-clustered": lambda size, rng: rng.normal(1e4 * (rng.random((size[0], 1)) < 0.3), 1, size),
}
LARGE, SMALL = (1000, 10_000, 100_000), (100, 1000, 10_000)
MILLION = 10**6  # At this size, the memory is measured too.
MOST_QUERIES, SKLEARN = 1000, "scikit-learn"


class Call(NamedTuple):
    """`ours` and `theirs` fit N rows and, where it applies, evaluate at N points."""

    ours: Callable
    peer: str = ""
    theirs: Callable | None = None  # Returns the seconds that the peer takes.
    sizes: tuple = LARGE
    d: int = 1
    prepare: Callable = np.asarray


def by_queries(fit):
    """A peer that costs N × M is timed on at most 1,000 points, and its time is scaled up."""

    def seconds(x):
        fitting, evaluate = best_time(fit, x, budget=0.05)
        q = x[:MOST_QUERIES]
        return fitting + best_time(evaluate, q, budget=0.1)[0] * len(x) / len(q)

    return seconds


def whole(function):
    return lambda x: best_time(function, x, budget=0.15)[0]


def scipys_kde(x):
    density = stats.gaussian_kde(x.T)
    return lambda q: density(q.T)


def their_neighbours(x):
    search = neighbors.NearestNeighbors(n_neighbors=round(len(x) ** 0.5)).fit(x.reshape(len(x), -1))
    return lambda q: search.kneighbors(q.reshape(len(q), -1))


def their_cdf(x):
    density = stats.gaussian_kde(x)
    return lambda q: [density.integrate_box_1d(-np.inf, point) for point in q]


def their_bic(x):
    bics = []
    while len(bics) < 3 or (np.argmin(bics) >= len(bics) - 2 and len(bics) < 20):
        bics.append(their_mixture(x, len(bics) + 1).bic(x[:, None]))


def their_mixture(x, components=2):
    return mixture.GaussianMixture(components, random_state=0).fit(x[:, None])


def their_ks_test(x):
    stats.goodness_of_fit(stats.norm, x, statistic="ks", n_mc_samples=1999, random_state=0)


def classes(x):
    return np.random.default_rng(0).random(len(x)) < 0.25 + 0.5 * (x[:, 0] > np.median(x[:, 0]))


def classifying(model):
    return lambda x: model.fit(x, classes(x)).predict_proba(x)


def estimating(model):
    return lambda x: model.fit(x).pdf(x)


def positive(x):
    return abs(x) + 0.1


def levels(x):
    return np.linspace(0.001, 0.999, len(x))


def as_text(x):
    return pd.Series(np.arcsinh(x).round(1)).astype(str).to_frame()


def density_calls():
    def parzen(method, **settings):
        return lambda x: method(npl.Parzen(**settings).fit(x), x)

    kde, knn, pdf = by_queries(scipys_kde), by_queries(their_neighbours), npl.Parzen.pdf
    yield "Histogram", Call(npl.Histogram().fit, "NumPy", whole(their_histogram))
    yield "NaiveEstimator", Call(estimating(npl.NaiveEstimator()))
    for d, label, sizes in [(1, "", LARGE), *((d, f", {d}-D", SMALL) for d in (2, 8, 30))]:
        yield f"Parzen{label}", Call(parzen(pdf), "SciPy", kde, sizes, d)
        yield f"KNNDensity{label}", Call(estimating(npl.KNNDensity()), SKLEARN, knn, sizes, d)
        yield f"SmoothKNNDensity{label}", Call(estimating(npl.SmoothKNNDensity()), sizes=sizes, d=d)
    yield "Parzen, long", Call(parzen(pdf), sizes=(10_000, 100_000, MILLION))
    yield "Parzen.cdf", Call(parzen(npl.Parzen.cdf), "SciPy", by_queries(their_cdf), SMALL)
    yield "Parzen.ppf", Call(parzen(lambda p, x: p.ppf(levels(x))))
    resample = whole(lambda x: stats.gaussian_kde(x).resample())
    yield "Parzen.sample", Call(parzen(lambda p, x: p.sample(len(x))), "SciPy", resample)
    yield "Parzen.grid", Call(parzen(lambda p, x: p.grid()), "SciPy", whole(their_grid))
    yield "Parzen.grid, 2-D", Call(parzen(lambda p, x: p.grid(128)), d=2)
    plot = parzen(lambda p, x: p.plot(matplotlib.figure.Figure().subplots()))
    yield "Parzen.plot", Call(plot)
    yield "Parzen.plot, 2-D", Call(plot, d=2)
    yield "Parzen.band, 200 points", Call(parzen(lambda p, x: p.band(x[:200])))
    yield "Parzen, adaptive", Call(parzen(pdf, adaptive=True))
    yield "Parzen, Epanechnikov", Call(parzen(pdf, kernel="epanechnikov"))
    yield "Parzen, bounds", Call(parzen(pdf, bounds=(0, None)), prepare=abs)


def family_calls():
    def from_zero(family, distribution):
        theirs = whole(lambda x: distribution.fit(x, floc=0))
        return Call(family.fit, "SciPy", theirs, prepare=positive)

    weibull, bic = npl.SciPyFamily(stats.weibull_min, {"loc": 0}), npl.GaussianMixture("bic")
    yield "Normal", Call(npl.Normal().fit, "SciPy", whole(stats.norm.fit))
    yield "Exponential", from_zero(npl.Exponential(), stats.expon)
    yield "StudentT", Call(npl.StudentT().fit, "SciPy", whole(stats.t.fit), SMALL)
    yield "SciPyFamily, Weibull", from_zero(weibull, stats.weibull_min)
    yield "GaussianMixture", Call(npl.GaussianMixture().fit, SKLEARN, whole(their_mixture))
    yield "GaussianMixture, by BIC", Call(bic.fit, SKLEARN, whole(their_bic), SMALL)
    normal_test = partial(npl.ks_test, model=npl.Normal())
    yield "ks_test, normal", Call(normal_test, "SciPy", whole(their_ks_test), SMALL)
    yield "compare_fits", Call(npl.compare_fits, prepare=positive)


def table_calls():
    cut = whole(partial(pd.cut, bins=10, labels=False))
    qcut = whole(partial(pd.qcut, q=10, labels=False, duplicates="drop"))
    yield "EqualWidth", Call(npl.EqualWidth(10).fit_transform, "pandas", cut)
    yield "EqualFrequency", Call(npl.EqualFrequency(10).fit_transform, "pandas", qcut)
    ordinal = whole(preprocessing.OrdinalEncoder().fit_transform)
    encode = lambda x: npl.Categorical().fit(x).transform(x)  # noqa: E731
    yield "Categorical", Call(encode, SKLEARN, ordinal, prepare=as_text)
    gaussian = whole(classifying(naive_bayes.GaussianNB()))
    steps = preprocessing.StandardScaler(), linear_model.LogisticRegression()
    logistic = whole(classifying(pipeline.make_pipeline(*steps)))
    plain, weighted = classifying(npl.NaiveBayes()), classifying(npl.WeightedNaiveBayes())
    for d in (8, 30):
        yield f"NaiveBayes, {d} columns", Call(plain, "GaussianNB", gaussian, d=d)
        yield f"WeightedNaiveBayes, {d} columns", Call(weighted, "logistic", logistic, d=d)
    explain = lambda x: npl.NaiveBayes().fit(x, classes(x)).explain(x[0])  # noqa: E731
    yield "NaiveBayes.explain", Call(explain, d=8)


def their_histogram(x):
    # NumPy's "fd" asks for billions of bins on heavy tails, and its "auto" limits them.
    return np.histogram(x, "auto")


def their_grid(x):
    return stats.gaussian_kde(x)(np.linspace(x.min(), x.max(), 512))


def peak_megabytes(function, x):
    tracemalloc.start()
    function(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare():
    """Yield a row for each call, kind of data and size, with the seconds of each library."""
    rng = np.random.default_rng(0)
    for name, call in (*density_calls(), *family_calls(), *table_calls()):
        for n in call.sizes:
            for shape, draw in SHAPES.items():
                x = call.prepare(draw((n, call.d), rng).squeeze())
                ours = best_time(call.ours, x, budget=0.15)[0]
                with warnings.catch_warnings(action="ignore"):
                    theirs = call.theirs(x) if call.theirs else None
                row = {"call": name, "peer": call.peer, "n": n, "data": shape}
                memory = peak_megabytes(call.ours, x) if n >= MILLION else None
                yield row | {"ours": ours, "theirs": theirs, "megabytes": memory}
