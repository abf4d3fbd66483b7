"""What each "Write it yourself" exercise asks for: its answer, its steps and its random arguments.

A class's `answer` has the arguments of the function that the reader writes. Its `steps` are the
values on the way there, which a reader can compare with those of their own code.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

import nplearn as npl

from .language import _

Steps = dict[str, Any]


class Numbers:
    """Random multiples of a power of 2, which floats hold exactly.

    With a coarse step they often tie, or lie on an edge. With a fine one they have many decimals.
    """

    def __init__(self, rng: Generator) -> None:
        self.rng, self.step = rng, rng.choice([2**-1, 2**-2, 2**-12])

    def __call__(self, low: float, high: float, size: Any = None) -> Any:
        return self.step * self.rng.integers(low / self.step, high / self.step, size, endpoint=True)

    def line(self, most: int = 8) -> tuple[float, Any, float]:
        """Draw x, a sample and b."""
        return self(-3, 3), self(-4, 4, self.rng.integers(most // 2, most + 1)), self(0.5, 4)


class Histogram:
    def answer(self, x: float, sample: list, b: float, origin: float) -> float:
        return npl.Histogram(b, origin).fit(sample).pdf(x)

    def steps(self, x: Any, sample: Any, b: Any, origin: Any) -> Steps:
        left = origin + b * np.floor((x - origin) / b)
        count = np.sum((left <= sample) & (sample < left + b))
        return {
            _("edges"): [left, left + b],
            _("count"): count,
            "N": len(sample),
            "N b": len(sample) * b,
        }

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        return *numbers.line(20), numbers(-3, 3)


class Naive:
    def answer(self, x: float, sample: list, b: float) -> float:
        return npl.NaiveEstimator(b).fit(sample).pdf(x)

    def steps(self, x: Any, sample: Any, b: Any) -> Steps:
        low, high = x - b / 2, x + b / 2
        count = np.sum((low < sample) & (sample <= high))
        return {
            _("edges"): [low, high],
            _("count"): count,
            "N": len(sample),
            "N b": len(sample) * b,
        }

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        return numbers.line()


class Parzen:
    def answer(self, x: float, sample: list, b: float) -> float:
        return npl.Parzen(b).fit(sample).pdf(x)

    def steps(self, x: Any, sample: Any, b: Any) -> Steps:
        u, root = (x - sample) / b, np.sqrt(2 * np.pi)
        K = np.exp(-(u**2) / 2) / root
        return {"u": u, "sqrt(2 pi)": root, "K(u)": K, "N": len(u), "N b": len(u) * b}

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        return numbers.line()


class Joint:
    def answer(self, x: list, sample: list, b: float, S: list) -> float:
        return npl.Parzen(b**2 * np.array(S)).fit(sample).pdf([x])[0]

    def steps(self, x: Any, sample: Any, b: Any, S: Any) -> Steps:
        N, d = sample.shape
        squares = np.array([v @ np.linalg.solve(S, v) for v in x - sample])
        return {
            "D**2": squares,
            "exp(-D**2 / (2 b**2))": np.exp(-squares / (2 * b**2)),
            "N": N,
            "b**d": b**d,
            "(2 pi)**(d/2)": (2 * np.pi) ** (d / 2),
            "sqrt(det S)": np.sqrt(np.linalg.det(S)),
        }

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        d = int(rng.integers(2, 5))
        root, sample = numbers(-1, 1, (d, d)), numbers(-2, 2, (rng.integers(2, 6), d))
        return numbers(-2, 2, d), sample, numbers(1, 3), root @ root.T + np.eye(d)


class Neighbours:
    def answer(self, x: float, sample: list, k: int) -> float:
        return npl.KNNDensity(k).fit(sample).pdf(x)

    def steps(self, x: Any, sample: Any, k: Any) -> Steps:
        distances = np.sort(np.abs(sample - x))
        d_k = distances[k - 1]
        return {_("distances"): distances, "d_k": d_k, "2 d_k": 2 * d_k, "N": len(sample)}

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        x, sample, _b = numbers.line()
        return x + numbers.step / 2, sample, rng.integers(1, len(sample) + 1)  # No distance is 0.


class KolmogorovSmirnov:
    def answer(self, sample: list) -> float:
        return npl.ks_test(sample, npl.Exponential().fit(sample).cdf).statistic

    def steps(self, sample: Any) -> Steps:
        N, rate = len(sample), 1 / sample.mean()
        F, i = 1 - np.exp(-rate * np.sort(sample)), np.arange(1, N + 1)
        return {_("rate"): rate, "F": F, "i/N - F": i / N - F, "F - (i - 1)/N": F - (i - 1) / N}

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        # In small samples, any step may have the largest gap.
        return (numbers(0.5, 3, rng.integers(2, 6)) ** 2,)


class Posterior:
    def answer(self, x: list, X: list, y: list, k: float) -> float:
        model = npl.NaiveBayes({j: npl.Categorical() for j in range(len(x))}, smoothing=k)
        return model.fit(np.array(X), y).predict_proba(np.array([x]))[0, 1]

    def steps(self, x: Any, X: Any, y: Any, k: Any) -> Steps:
        L = np.array([len(set(column)) for column in X.T])
        steps: Steps = {"L": L}
        for C in (0, 1):
            rows = X[y == C]
            prior, factors = len(rows) / len(X), (np.sum(rows == x, 0) + k) / (len(rows) + k * L)
            steps |= {f"P(C={C})": prior, f"P(x_j | C={C})": factors}
            steps |= {_("score[@C]", C=C): prior * factors.prod()}
        return steps

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        X = rng.choice([-1, 0, 1, 4], (rng.integers(5, 10), rng.integers(1, 4)))
        y = rng.permutation([0, 1, *rng.integers(2, size=len(X) - 2)])
        return [rng.choice(column) for column in X.T], X, y, numbers(0.5, 3)


class LogLoss:
    def answer(self, P: list, y: list) -> float:
        # With a constant feature, the posteriors are the priors.
        def log_posterior(priors: list) -> Any:
            model = npl.NaiveBayes(priors=dict(enumerate(priors)))
            return model.fit([0] * len(priors), range(len(priors))).predict_log_proba([0])[0]

        return -np.mean([log_posterior(row)[true] for row, true in zip(P, y, strict=True)])

    def steps(self, P: Any, y: Any) -> Steps:
        true = P[np.arange(len(y)), y]
        return {"P[t, y[t]]": true, "-ln P[t, y[t]]": -np.log(true), "N": len(y)}

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        N, classes = rng.integers(2, 5, 2)
        # Sixteenths add up to exactly 1.
        P = (1 + rng.multinomial(16 - classes, np.ones(classes) / classes, N)) / 16
        return P, rng.integers(classes, size=N)


class Regression:
    def answer(self, x: float, sample: list, y: list, b: float) -> float:
        # Σ K w / Σ K is the mean of w, times the estimate weighted by w, over the plain estimate.
        shift = 1 - min(y)  # Weights must be positive.
        w = np.add(y, shift)
        weighted, plain = npl.Parzen(b).fit(sample, weights=w), npl.Parzen(b).fit(sample)
        return w.mean() * np.exp(weighted.logpdf(x) - plain.logpdf(x)) - shift

    def steps(self, x: Any, sample: Any, y: Any, b: Any) -> Steps:
        u = (x - sample) / b
        w = np.exp((np.min(u**2) - u**2) / 2)
        return {"u": u, "-u**2 / 2": -(u**2) / 2, _("weights / their sum"): w / w.sum()}

    def draw(self, rng: Generator, numbers: Numbers) -> tuple:
        x, sample, b = numbers.line()
        far = rng.choice([0, 0, -200, 200])
        return x + far, sample, numbers(-5, 5, len(sample)) + 1 / 8, b


EXERCISES: dict[str, Any] = {
    "histogram_pdf": Histogram(),
    "naive_pdf": Naive(),
    "parzen_pdf": Parzen(),
    "joint_pdf": Joint(),
    "knn_pdf": Neighbours(),
    "ks_exponential": KolmogorovSmirnov(),
    "posterior": Posterior(),
    "log_loss": LogLoss(),
    "kernel_regression": Regression(),
}
