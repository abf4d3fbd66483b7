"""How close each bandwidth rule comes to the best bandwidth, on densities that are known."""

import numpy as np
from scipy import stats

import nplearn as npl

from .marron_wand import MIXTURES, Mixture, error_ratios

PLANE_MEANS = {"one Gaussian": [(0, 0)], "separated clusters": [(0, 0), (10, 0), (5, 9)]}


def plane_ratios(n, repeats):
    """Return the default's integrated squared error over SciPy's, on unit Gaussians in a plane."""
    rng, ratios = np.random.default_rng(0), {}

    def error(pdf, means):
        axis = np.arange(-5, means.max() + 5, 0.2)
        q = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
        truth = np.mean([stats.multivariate_normal.pdf(q, mean) for mean in means], axis=0)
        return np.sum((pdf(q) - truth) ** 2)

    for name, centres in PLANE_MEANS.items():
        means = np.array(centres, float)
        samples = (rng.normal(rng.choice(means, n)) for _ in range(repeats))
        ratios[name] = stats.gmean(
            [
                error(npl.Parzen().fit(x).pdf, means)
                / error(lambda q, x=x: stats.gaussian_kde(x.T)(q.T), means)
                for x in samples
            ]
        )
    return ratios


def small_sample_ratio(n, repeats):
    """Return the default's mean integrated squared error over SciPy's, on normal samples."""
    q, samples = np.linspace(-8, 8, 400), np.random.default_rng(0).normal(size=(repeats, n))
    estimates = [(npl.Parzen().fit(x).pdf(q), stats.gaussian_kde(x)(q)) for x in samples]
    ours, theirs = ((np.array(estimates) - stats.norm.pdf(q)) ** 2).mean(axis=(0, 2))
    return ours / theirs


def random_mixtures(count, rng):
    """Mixtures of two to six Gaussians, of widths that differ up to 25 times."""

    def components(k):
        sds = np.exp(rng.uniform(np.log(0.04), 0, k))
        return list(zip(rng.dirichlet(np.full(k, 2)), rng.uniform(-2, 2, k), sds, strict=True))

    return [Mixture(components(rng.integers(2, 7))) for _ in range(count)]


def compare():
    """Yield a row for each family of densities, sample size and rule."""
    from KDEpy.bw_selection import improved_sheather_jones

    estimators = {
        "auto": npl.Parzen().fit,
        "auto, adaptive": npl.Parzen(adaptive=True).fit,
        "cv": npl.Parzen("cv").fit,
        "sj": npl.Parzen("sj").fit,
        "silverman": npl.Parzen("silverman").fit,
        "scott (SciPy's default)": npl.Parzen("scott").fit,
        "KDEpy's ISJ": lambda x: npl.Parzen(improved_sheather_jones(x[:, None])).fit(x),
    }
    fresh = random_mixtures(15, np.random.default_rng(3))
    for densities, mixtures in (("Marron-Wand", MIXTURES), ("random mixtures", fresh)):
        for n, repeats in ((100, 30), (1000, 30), (10_000, 10)):
            for rule, ratios in error_ratios(estimators, n, repeats, mixtures).items():
                row = {"densities": densities, "n": n, "repeats": repeats, "rule": rule}
                yield row | {"mean": stats.gmean(ratios), "worst": ratios.max()}
    for densities, ratio in plane_ratios(n=1000, repeats=10).items():
        row = {"densities": densities, "n": 1000, "repeats": 10, "rule": "auto over scott"}
        yield row | {"mean": ratio}
    for n in (5, 10, 20):
        row = {"densities": "small normal", "n": n, "repeats": 500, "rule": "auto over scott"}
        yield row | {"mean": small_sample_ratio(n, 500)}
