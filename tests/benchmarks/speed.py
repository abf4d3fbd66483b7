"""Time nplearn against its peers on the same jobs, and check the answers in the same run."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

import fast_histogram
import numpy as np
import pandas as pd
from KDEpy import FFTKDE
from scipy import spatial, stats
from sklearn import mixture, naive_bayes, neighbors, preprocessing
from statsmodels.nonparametric.kde import KDEUnivariate

import nplearn as npl

from ..plain import log_parzen_in_space
from .timing import best_time


@dataclass
class Job:
    name: str
    ours: Callable
    peers: dict[str, Callable]  # Our answer is checked against the first.
    error: Callable  # Of our answer, given it and the first peer's.
    allowed: float


def relative_error(ours, theirs):
    return np.max(np.abs(ours / theirs - 1))


def parzen_on_line(rng):
    x, q, b = rng.normal(size=20_000), rng.normal(size=20_000), 0.14

    def statsmodels():
        fitted = KDEUnivariate(x).fit(bw=b)
        return np.concatenate([fitted.evaluate(part) for part in np.split(q, 200)])

    peers = {
        "SciPy gaussian_kde": lambda: stats.gaussian_kde(x, b / x.std(ddof=1))(q),
        "scikit-learn KernelDensity": lambda: sklearn_density(x[:, None], q[:, None], b),
        "statsmodels KDEUnivariate": statsmodels,
    }
    ours = lambda: npl.Parzen(b).fit(x).pdf(q)  # noqa: E731
    return Job("Parzen 1-D, 20,000 × 20,000", ours, peers, relative_error, 1e-8)


def sklearn_density(x, q, b):
    return np.exp(neighbors.KernelDensity(bandwidth=b, rtol=1e-8).fit(x).score_samples(q))


def grid(d, size, b, rng):
    x = rng.normal(size=(1_000_000, d))

    def ours():
        return npl.Parzen(b).fit(x).grid(size)

    def error(answer, _):
        axes, values = answer
        spots = rng.integers(size // 4, 3 * size // 4, size=(d, 24))
        q = np.column_stack([axis[i] for axis, i in zip(axes, spots, strict=True)])
        exact = np.exp([log_parzen_in_space(x, point[None], b**2 * np.eye(d))[0] for point in q])
        return np.abs(values[*spots] - exact).max() / values.max()

    peers = {"KDEpy FFTKDE": lambda: FFTKDE(bw=b).fit(x).evaluate(size)}
    if d == 1:
        peers["statsmodels KDEUnivariate"] = lambda: KDEUnivariate(x).fit(bw=b, gridsize=size)
    points = f"{size:,}" if d == 1 else f"{size}²"
    return Job(f"grid {d}-D, 1e6 values on {points}", ours, peers, error, 1e-3)


def parzen_in_space(d, rng):
    x, q = rng.normal(size=(2, 10_000, d))

    def ours():
        return npl.Parzen("scott").fit(x).pdf(q)

    peers = {"SciPy gaussian_kde": lambda: stats.gaussian_kde(x.T)(q.T)}
    return Job(f"Parzen {d}-D, 10,000 × 10,000", ours, peers, relative_error, 1e-8)


def histogram(rng):
    x = rng.normal(size=10_000_000)
    ends = (x.min(), x.min() + 12)

    def ours():
        return npl.Histogram(0.1).fit(x).pdf(ends[0] + 0.05 + 0.1 * np.arange(120))

    def error(density, counts):
        return np.abs(np.rint(density * 0.1 * len(x)) - counts).max()

    peers = {
        "numpy.histogram": lambda: np.histogram(x, 120, ends)[0],
        "fast-histogram": lambda: fast_histogram.histogram1d(x, 120, ends),
    }
    return Job("Histogram, 1e7 values", ours, peers, error, 0)


def nearest_neighbours(d, n, m, k, rng):
    x, q = rng.normal(size=(n, d)), rng.normal(size=(m, d))

    def ours():
        return npl.KNNDensity(k).fit(x).pdf(q)

    def tree():
        d_k = spatial.KDTree(x).query(q, [k], workers=-1 if d > 1 else 1)[0][:, 0]
        return k / (n * (2 * d_k if d == 1 else 4 / 3 * np.pi * d_k**3))

    name, peer = f"k-NN {d}-D, {n:,} × {m:,}, k = {k}", "SciPy KDTree" + ", all cores" * (d > 1)
    return Job(name, ours, {peer: tree}, relative_error, 1e-8)


def student_t(rng):
    x = 3 + 2 * rng.standard_t(4, 100_000)

    def shortfall(fitted, theirs):
        return max(0, stats.t.logpdf(x, *theirs).mean() - fitted.logpdf(x).mean())

    peers = {"scipy.stats.t.fit": lambda: stats.t.fit(x)}
    return Job("Student-t fit, 1e5 values", lambda: npl.StudentT().fit(x), peers, shortfall, 1e-12)


def gaussian_mixture(rng):
    x = np.where(rng.random(500_000) < 0.6, *rng.normal([[0], [3]], [[1], [1.2]], (2, 500_000)))

    def ours():
        return npl.GaussianMixture(2).fit(x)

    def theirs():
        return mixture.GaussianMixture(2, tol=1e-6, max_iter=1000, random_state=0).fit(x[:, None])

    def shortfall(fitted, peer):
        return max(0, peer.score(x[:, None]) - fitted.logpdf(x).mean())

    return Job("Mixture, 5e5 values", ours, {"scikit-learn, tol=1e-6": theirs}, shortfall, 1e-12)


def equal_frequency(rng):
    x = rng.lognormal(size=1_000_000)

    def ours():
        return npl.EqualFrequency(10).fit(x).transform(x)

    peers = {"pandas.qcut": lambda: pd.qcut(x, 10, labels=False)}
    return Job("Equal-frequency bins, 1e6 values", ours, peers, lambda a, b: np.sum(a != b), 0)


def bayes(rng):
    y = rng.integers(2, size=600_000)
    numbers = pd.DataFrame({f"x{j}": rng.normal(0.2 * j * y) for j in range(6)})
    words = np.array(["none", "rent", "own", "free", "other", "unknown"])
    text = pd.DataFrame({f"c{j}": words[rng.integers(5, size=len(y)) + y] for j in range(4)})
    table = numbers.join(text)

    def ours():
        return npl.NaiveBayes(numeric=npl.Normal(ddof=0)).fit(table, y).predict_proba(table)

    def theirs():
        encoder = preprocessing.OrdinalEncoder()
        normal = naive_bayes.GaussianNB(var_smoothing=0).fit(numbers, y)
        counted = naive_bayes.CategoricalNB().fit(encoder.fit_transform(text), y)
        logs = normal.predict_joint_log_proba(numbers) - counted.class_log_prior_
        scores = np.exp(logs + counted.predict_joint_log_proba(encoder.transform(text)))
        return scores / scores.sum(axis=1, keepdims=True)

    peers = {"scikit-learn encoder and two models": theirs}
    return Job("Naive Bayes, 6e5 rows of 6 numbers and 4 texts", ours, peers, relative_error, 1e-8)


def importing():
    def run(module):
        return lambda: subprocess.call([sys.executable, "-c", f"import {module}"])

    peers = {
        "scikit-learn naive_bayes": run("sklearn.naive_bayes"),
        "scipy.stats": run("scipy.stats"),
    }
    return Job("Starting Python and importing", run("nplearn"), peers, max, 0)


def jobs(rng):
    yield parzen_on_line(rng)
    yield grid(1, 1024, 0.06, rng)
    yield grid(2, 256, 0.1, rng)
    yield from (parzen_in_space(d, rng) for d in (2, 4, 8))
    yield histogram(rng)
    yield nearest_neighbours(1, 1_000_000, 100_000, 100, rng)
    yield nearest_neighbours(3, 200_000, 50_000, 20, rng)
    yield from (job(rng) for job in (student_t, gaussian_mixture, equal_frequency, bayes))
    yield importing()


def compare():
    """Yield a row for each job and peer."""
    for job in jobs(np.random.default_rng(0)):
        our_time, ours = best_time(job.ours)
        for rank, (peer, function) in enumerate(job.peers.items()):
            peer_time, theirs = best_time(function, budget=3)
            if rank == 0 and not (error := float(job.error(ours, theirs))) <= job.allowed:
                raise SystemExit(f"{job.name}: the error {error:g} is over {job.allowed:g}.")
            yield {
                "job": job.name,
                "peer": peer,
                "ours": our_time,
                "theirs": peer_time,
                "ratio": peer_time / our_time,
                "error": error,
            }
