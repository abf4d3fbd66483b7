"""Solve each kind of practice problem from its printed question, without the package.

A solver returns the right answer, and then the result of each usual mistake in the sheet's order.
"""

import math
import re
from statistics import NormalDist, mean, pstdev, stdev, variance

import numpy as np

TAU = math.tau


def numbers(text):
    return [float(found) for found in re.findall(r"(?<![\w.^])-?\d+(?:\.\d+)?", text)]


def given(question, symbol):
    """The number or the point after "symbol = "."""
    value = re.search(rf"\${re.escape(symbol)} = ([^$]+)\$", question)[1]
    return np.array(numbers(value)) if "," in value or "&" in value else float(value)


def sample(question):
    return np.array(numbers(question.split(". ")[0]))


def rows(question):
    return [line.strip("| ").split(" | ") for line in re.findall(r"^\|.*", question, re.M)][2:]


def after(words, question):
    return float(re.search(rf"{words} (\d+(?:\.\d+)?)", question)[1])


def bell(x, mu, sigma):
    return NormalDist(mu, sigma).pdf(x)


def edge_rules(xs, low, high):
    """The counts in [low, high), (low, high], [low, high] and (low, high)."""
    inner, left, right = sum((low < xs) & (xs < high)), sum(xs == low), sum(xs == high)
    assert left and right
    return np.array([inner + left, inner + right, inner + left + right, inner])


def histogram(q):
    assert "includes its left edge but not its right" in q
    xs, origin, b, x = sample(q), given(q, "x_0"), given(q, "b"), given(q, "x")
    low, N = origin + (x - origin) // b * b, len(xs)
    p, other_edge, both, neither = edge_rules(xs, low, low + b) / (N * b)
    return p, p * b, p * N, both, neither, other_edge, sum(xs // b == x // b) / (N * b)


def histogram_area(q):
    assert "includes its left edge but not its right" in q
    xs, b, (start, stop) = sample(q), given(q, "b"), numbers(q)[-2:]
    heights = [np.mean(xs // b == x // b) / b for x in np.arange(start, stop)]
    ends = heights[0] + heights[-1]
    return sum(heights), ends, ends * b, sum(heights) * b, np.mean((start <= xs) & (xs < stop))


def naive_estimator(q):
    assert "includes its right edge but not its left" in q
    xs, b, x = sample(q), given(q, "b"), given(q, "x")
    other_edge, p, both, neither = edge_rules(xs, x - b / 2, x + b / 2) / (len(xs) * b)
    return (
        p,
        p * b,
        p * len(xs),
        both,
        neither,
        other_edge,
        np.mean((x - b < xs) & (xs <= x + b)) / b,
    )


def parzen(q):
    xs, b, x = sample(q), given(q, "b"), given(q, "x")
    p, root, unit = (mean(bell(x, x_t, sd) for x_t in xs) for sd in (b, b**0.5, 1))
    return p, p * b, p * len(xs), p / TAU**0.5, p * TAU**0.5, root, unit / b


def parzen_in_two_dimensions(q):
    xs, b, x = sample(q).reshape(-1, 2), given(q, "b"), given(q, "x")
    p, root = (mean(bell(x[0], u, sd) * bell(x[1], v, sd) for u, v in xs) for sd in (b, b**0.5))
    return p, p * b, p * b**2, p * len(xs), p * TAU**0.5, p * TAU, root / b


def mahalanobis(q):
    S, v = given(q, "S").reshape(2, 2), given(q, "x") - given(q, "y")
    inverse = np.linalg.inv(S)
    wrong = [
        np.eye(2),
        S,
        np.diag(1 / S.diagonal()),
        abs(inverse) * np.sign(S),
        inverse[::-1, ::-1],
    ]
    return (v @ inverse @ v) ** 0.5, v @ inverse @ v, *((v @ M @ v) ** 0.5 for M in wrong)


def mahalanobis_kernel(q):
    S, b = given(q, "S").reshape(2, 2), given(q, "b")
    vs, root = sample(q).reshape(-1, 2) - given(q, "x"), np.linalg.det(S) ** 0.5
    p, round_kernel = (
        mean(math.exp(-v @ np.linalg.solve(b**2 * M, v) / 2) for v in vs) / (TAU * b**2 * root)
        for M in (S, np.eye(2))
    )
    return p, p * root, p / root, p * b, p * TAU, round_kernel


def knn(q):
    distances, k = abs(sample(q) - given(q, "x")), int(given(q, "k"))
    radii = np.array([sorted(distances)[k - 1], min(distances), distances[k - 1]])
    p, nearest, unsorted = k / (2 * len(distances) * radii)
    return p, 2 * p, p * len(distances), nearest, unsorted


def smooth_knn(q):
    distances, k = sorted(abs(sample(q) - given(q, "x"))), int(given(q, "k"))
    d, N = distances[k - 1], len(distances)
    parts = [bell(r, 0, d) / N for r in distances]
    p = sum(parts)
    return p, sum(parts[:k]), p / 2, p * d, p / TAU**0.5, p * TAU**0.5, k / (2 * N * d)


def knn_in_two_dimensions(q):
    xs, k = sample(q).reshape(-1, 2), int(given(q, "k"))
    d = sorted(math.dist(x_t, given(q, "x")) for x_t in xs)[k - 1]
    return [k / (len(xs) * v) for v in (math.pi * d**2, 2 * d, TAU * d, math.pi * d**4, d**2)]


def normal(q):
    xs, x = sample(q).tolist(), given(q, "x")
    p, *others = (bell(x, mean(xs), spread(xs)) for spread in (stdev, pstdev, variance))
    return p, *others, p * stdev(xs), p / TAU**0.5, p * TAU**0.5


def exponential(q):
    m, x = sample(q).mean(), given(q, "x")
    return math.exp(-x / m) / m, m * math.exp(-m * x), math.exp(-x / m), -math.expm1(-x / m)


def student_t(q):
    xs, nu, sigma, mu = sample(q), given(q, r"\nu"), given(q, r"\sigma"), given(q, r"\mu")
    u, unscaled = ((nu + 1) / (nu + ((xs - mu) / scale) ** 2) for scale in (sigma, 1))
    wrong = xs.mean(), u @ xs / len(xs), np.average(xs, weights=unscaled), np.median(xs)
    return np.average(xs, weights=u), *wrong


def em_step(q):
    xs = sample(q)
    w, mu, sd = (np.array([given(q, f"{s}_{j}") for j in "12"]) for s in ("w", r"\mu", r"\sigma"))
    bells = np.array([[bell(x, mu[j], sd[j]) for j in (0, 1)] for x in xs])
    r, *wrong = (bells[:, 0] * weights[0] / (bells @ weights) for weights in (w, w / w, w * sd))
    s, *others = (np.cov(xs, aweights=shares, ddof=0) ** 0.5 for shares in (r, *wrong))
    return s, *others, np.average((xs - mu[0]) ** 2, weights=r) ** 0.5, s * r.mean() ** 0.5, s**2


def ks(q):
    xs, rate = sample(q), given(q, r"\lambda")
    steps = np.linspace(0, 1, len(xs) + 1)
    unsorted = 1 - np.exp(-rate * xs)
    F = np.sort(unsorted)
    D, *wrong = (max(*abs(G - steps[1:]), *abs(G - steps[:-1])) for G in (F, unsorted, 1 - F))
    return D, max(abs(F - steps[1:])), *wrong


def aic(q):
    xs = sample(q)
    rival = sum(math.log(bell(x, xs.mean(), xs.std())) for x in xs)
    assert abs(given(q, r"\hat\ell") - rival) <= 0.05
    ell = np.log(np.exp(-xs / xs.mean()) / xs.mean()).sum()
    return 2 - 2 * ell, 4 - 2 * ell, -2 * ell, 2 + 2 * ell, 2 - 2 * math.log10(math.exp(ell))


def bic(q):
    N, ((small, ell_A), (large, ell_B)) = given(q, "N"), rows(q)
    extra = {2: 5, 3: 8}[numbers(large)[0]] - {"A: normal": 2, "A: Student's t": 3}[small]
    gain, log = numbers(ell_B)[0] - numbers(ell_A)[0], math.log(N)
    penalties = extra * log, (extra + 1) * log, extra * 2, extra * math.log10(N)
    return *(p - 2 * gain for p in penalties), extra * log - gain, 2 * gain - extra * log


def smoothed(level, bad, good, k, L):
    n, N_C = bad.count(level), len(bad)
    wrong = n / N_C, (n + k) / (N_C + k), (n + k) / (N_C + 2 * k)
    return (n + k) / (N_C + k * L), *wrong, (n + k) / (N_C + len(good) + k * L)


def laplace(q):
    bad, good = (cells.split(", ") for _, cells in rows(q))
    level, k = re.search(r"P\(\\text{(\w+)", q)[1], given(q, "k")
    in_class = smoothed(level, bad, good, k, len(set(bad)))[0]
    return *smoothed(level, bad, good, k, len({*bad, *good})), in_class


def width_cuts(values, L):
    return np.linspace(min(values), max(values), L + 1)[1:-1]


def frequency_cuts(values, L):
    return np.quantile(values, np.arange(1, L) / L, method="midpoint")


def binned(q, *rules):
    bad, good = (numbers(cells) for _, cells in rows(q))
    x, k, L = after("the amount", q), given(q, "k"), int(after("into", q))
    results = []
    for cuts in (rule(bad + good, L) for rule in rules):
        assert not {x, *bad} & set(cuts)
        results += [smoothed(sum(cuts < x), [sum(cuts < value) for value in bad], good, k, L)]
    return *results[0], results[1][0]


def equal_width(q):
    return binned(q, width_cuts, frequency_cuts)


def equal_frequency(q):
    return binned(q, frequency_cuts, width_cuts)


def naive_bayes(q):
    levels, balances, amounts, classes = np.array(rows(q)).T
    balances, amounts, bad = balances.astype(float), amounts.astype(float), classes == "bad"
    level, x, k = re.search(r'level "(\w+)"', q)[1], after("balance is", q), given(q, "k")
    cuts = frequency_cuts(amounts, 3)
    matches = [levels == level, np.digitize(amounts, cuts) == sum(cuts < after("amount is", q))]
    m, good = balances[bad].mean(), balances[~bad]
    assert len(set(levels)) == 3

    def scores(k=k, L=3, ddof=1):
        densities = math.exp(-x / m) / m, bell(x, good.mean(), good.std(ddof=ddof))
        counted = [
            own.mean() * math.prod((sum(match[own]) + k) / (sum(own) + k * L) for match in matches)
            for own in (bad, ~bad)
        ]
        return np.multiply(densities, counted)

    right = scores()
    wrong = right[::-1], right / [sum(bad), sum(~bad)], scores(k=0), scores(L=1), scores(ddof=0)
    return (
        right[0] / sum(right),
        right[0],
        *(s[0] / sum(s) for s in (*wrong, right * [1, TAU**0.5], right * [m, 1])),
    )


def predictions(q):
    _, P, classes = np.array(rows(q)).T
    return P.astype(float), classes == "bad"


def log_loss(q):
    P, bad = predictions(q)
    loss, always, predicted = (-np.log(abs(~y - P)).mean() for y in (bad, P > 0, P > 0.5))
    return loss, loss * len(P), loss / math.log(10), -loss, always, predicted


def precision_and_recall(q):
    (P, bad), threshold = predictions(q), after("above", q)
    order = -1 if q.endswith("recall.") else 1
    own, at_half = ([bad[t < P].mean(), (t < P)[bad].mean()][::order] for t in (threshold, 0.5))
    return *own, np.mean((threshold < P) == bad), at_half[0]


def parzen_classifier(q):
    A, B = (np.reshape(numbers(part), (-1, 2)) for part in q.split(". ")[0].split("class B"))
    x, b = given(q, "x"), given(q, "b")

    def posterior(sd, add):
        scores = [add([bell(math.dist(x, x_t), 0, sd) for x_t in own]) for own in (A, B)]
        return scores[0] / sum(scores)

    p = posterior(b, sum)
    return p, 1 - p, posterior(b, mean), len(A) / (len(A) + len(B)), posterior(b**0.5, sum)


def knn_rule(q):
    x, k = given(q, "x"), int(given(q, "k"))
    ranked = sorted((math.dist(x, numbers(point)), C == "A") for _, point, C in rows(q))
    assert ranked[k - 1][0] < ranked[k][0]
    votes = [is_A for _, is_A in ranked]
    return mean(votes[:k]), 1 - mean(votes[:k]), mean(votes), sum(votes[:k]) / len(votes)


def kernel_regression(q):
    (xs, y), x, b = np.array(rows(q), float).T, given(q, "x"), given(q, "b")
    w, wrong = (np.exp(-((x - xs) ** 2) / (2 * scale)) for scale in (b**2, b))
    return w @ y / sum(w), y.mean(), w @ y / len(y), w @ y, wrong @ y / sum(wrong)
