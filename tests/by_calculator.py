"""Solve a printed problem in several orders, with every operation rounded to four figures."""

import math
import operator
from decimal import ROUND_HALF_UP, Context

from tests import by_hand
from tests.by_hand import given, numbers, rows


def to_figures(value, figures):
    return float(Context(figures, ROUND_HALF_UP).create_decimal(f"{value:.12g}"))


class Rounded(float):
    def __new__(cls, value):
        return super().__new__(cls, to_figures(float(value), 4))

    def __neg__(self):
        return Rounded(-float(self))


for sign in ("add", "sub", "mul", "truediv", "pow"):
    do = getattr(operator, sign)
    setattr(Rounded, f"__{sign}__", lambda a, b, do=do: Rounded(do(float(a), float(b))))
    setattr(Rounded, f"__r{sign}__", lambda a, b, do=do: Rounded(do(float(b), float(a))))

R = Rounded
PI = R(math.pi)


def exp(x):
    return R(math.exp(x))


def ln(x):
    return R(math.log(x))


def sample(q):
    return [R(x) for x in by_hand.sample(q)]


def bells(x, centres, b):
    """The mean of some normal densities."""
    N, root = len(centres), (2 * PI) ** 0.5
    by_u = [exp(-(((x - c) / b) ** 2) / 2) for c in centres]
    by_square = [exp(-((x - c) ** 2) / (2 * b**2)) for c in centres]
    for w in (by_u, by_square):
        yield sum(w) / (N * b * root)
        yield sum(R(0.3989) * w_t for w_t in w) / N / b
        yield sum(w_t / (b * root) for w_t in w[::-1]) / N


def round_kernels(squares, b, root_det=1):
    w = [exp(-square / b**2 / 2) for square in squares]
    yield sum(w) / (len(w) * b**2 * 2 * PI * root_det)
    yield sum(1 / (2 * PI) * w_t for w_t in w) / len(w) / b**2 / root_det


def squared_distances(q, v):
    (a, c, _, d), (v_1, v_2) = map(R, given(q, "S")), map(R, v)
    det = a * d - c * c
    yield (d * v_1**2 - 2 * c * v_1 * v_2 + a * v_2**2) / det
    yield d / det * v_1**2 + a / det * v_2**2 - 2 * (c / det) * v_1 * v_2
    yield v_1 * (d / det * v_1 - c / det * v_2) + v_2 * (a / det * v_2 - c / det * v_1)


def fitted_normal(xs, x):
    mean = sum(xs) / len(xs)
    return bells(x, [mean], (sum((x_t - mean) ** 2 for x_t in xs) / (len(xs) - 1)) ** 0.5)


def fitted_exponential(xs, x):
    mean = sum(xs) / len(xs)
    for rate in (1 / mean, len(xs) / sum(xs)):
        yield rate * exp(-rate * x)
    yield exp(-x / mean) / mean


def histogram(q, solve=by_hand.histogram):
    N, b = len(sample(q)), R(given(q, "b"))
    n = R(round(solve(q)[0] * N * float(b)))
    return n / (N * b), n / N / b, n / b / N, 1 / (N * b) * n


def naive_estimator(q):
    return histogram(q, by_hand.naive_estimator)


def parzen(q):
    return bells(R(given(q, "x")), sample(q), R(given(q, "b")))


def smooth_knn(q):
    x, xs = R(given(q, "x")), sample(q)
    return bells(x, xs, R(sorted(abs(x - x_t) for x_t in xs)[int(given(q, "k")) - 1]))


def parzen_in_two_dimensions(q):
    vs = by_hand.sample(q).reshape(-1, 2) - given(q, "x")
    return round_kernels([R(v @ v) for v in vs], R(given(q, "b")))


def mahalanobis(q):
    return [square**0.5 for square in squared_distances(q, given(q, "x") - given(q, "y"))]


def mahalanobis_kernel(q):
    vs, (a, c, _, d) = by_hand.sample(q).reshape(-1, 2) - given(q, "x"), given(q, "S")
    for squares in zip(*(squared_distances(q, v) for v in vs), strict=True):
        yield from round_kernels(squares, R(given(q, "b")), R(a * d - c * c) ** 0.5)


def knn_in_two_dimensions(q):
    vs, k = by_hand.sample(q).reshape(-1, 2) - given(q, "x"), int(given(q, "k"))
    d = R(sorted(v @ v for v in vs)[k - 1]) ** 0.5
    return k / (len(vs) * PI * d**2), R(k) / len(vs) / (PI * d * d)


def normal(q):
    return fitted_normal(sample(q), R(given(q, "x")))


def exponential(q):
    return fitted_exponential(sample(q), R(given(q, "x")))


def em_step(q):
    xs = sample(q)

    def heights(x, j):
        w, mu, sd = (R(given(q, f"{s}_{j}")) for s in ("w", r"\mu", r"\sigma"))
        return [w * p for p in bells(x, [mu], sd)]

    shares = [[a / (a + b) for a, b in zip(heights(x, 1), heights(x, 2), strict=True)] for x in xs]
    for r in zip(*shares, strict=True):
        pairs = list(zip(r, xs, strict=True))
        mean = sum(r_t * x for r_t, x in pairs) / sum(r)
        yield (sum(r_t * (x - mean) ** 2 for r_t, x in pairs) / sum(r)) ** 0.5
        yield (sum(r_t * x**2 for r_t, x in pairs) / sum(r) - mean**2) ** 0.5


def aic(q):
    xs = sample(q)
    yield 2 + 2 * len(xs) * (ln(sum(xs) / len(xs)) + 1)
    for densities in zip(*(fitted_exponential(xs, x) for x in xs), strict=True):
        yield 2 - 2 * sum(map(ln, densities))


def bic(q):
    log, ((small, A), (large, B)) = ln(given(q, "N")), rows(q)
    m_A, m_B = 2 if "normal" in small else 3, 3 * numbers(large)[0] - 1
    A, B = R(numbers(A)[0]), R(numbers(B)[0])
    return (m_B * log - 2 * B) - (m_A * log - 2 * A), (m_B - m_A) * log - 2 * (B - A)


def naive_bayes(q):
    x = by_hand.after("balance is", q)
    bad, good = ([R(row[1]) for row in rows(q) if row[3] == C] for C in ("bad", "good"))
    posterior, score = by_hand.naive_bayes(q)[:2]
    mean = math.fsum(bad) / len(bad)
    counted_bad = R(score / (math.exp(-x / mean) / mean))
    density = by_hand.bell(x, math.fsum(good) / len(good), by_hand.stdev(map(float, good)))
    counted_good = R(score * (1 / posterior - 1) / density)
    for p_bad in fitted_exponential(bad, R(x)):
        for p_good in fitted_normal(good, R(x)):
            own, other = counted_bad * p_bad, counted_good * p_good
            yield from (own / (own + other), 1 / (1 + other / own))


def kernel_regression(q):
    x, b = R(given(q, "x")), R(given(q, "b"))
    y = [R(row[1]) for row in rows(q)]
    for w in zip(*(bells(x, [R(row[0])], b) for row in rows(q)), strict=True):
        yield sum(w_t * y_t for w_t, y_t in zip(w, y, strict=True)) / sum(w)
        yield sum(w_t / sum(w) * y_t for w_t, y_t in zip(w, y, strict=True))


def histogram_area(q):
    xs, b, (start, stop) = sample(q), given(q, "b"), numbers(q)[-2:]

    def height(x):
        return R(sum(x_t // b == x // b for x_t in xs)) / len(xs) / b

    def cdf(x):
        return R(sum(x_t // b < x // b for x_t in xs)) / len(xs) + height(x) * (x % b)

    return height(start) * (b - start % b) + height(stop) * (stop % b), cdf(stop) - cdf(start)


def student_t(q):
    xs, (nu, sigma, mu) = sample(q), (R(given(q, s)) for s in (r"\nu", r"\sigma", r"\mu"))
    u = [(nu + 1) / (nu + ((x - mu) / sigma) ** 2) for x in xs]
    yield sum(u_t * x for u_t, x in zip(u, xs, strict=True)) / sum(u)
    yield sum(u_t / sum(u) * x for u_t, x in zip(u, xs, strict=True))


def ks(q):
    F = [1 - exp(-given(q, r"\lambda") * x) for x in sorted(sample(q))]
    yield max(abs(F_i - R(i + top) / len(F)) for i, F_i in enumerate(F) for top in (0, 1))


def log_loss(q):
    P = [R(p) if C == "bad" else 1 - R(p) for _, p, C in rows(q)]
    return -sum(map(ln, P)) / len(P), -ln(math.prod(P)) / len(P)


def parzen_classifier(q):
    (x_1, x_2), b = given(q, "x"), R(given(q, "b"))

    def scores(part):
        own = numbers(part)
        squares = [
            R((x_1 - u) ** 2 + (x_2 - v) ** 2) for u, v in zip(own[::2], own[1::2], strict=True)
        ]
        return [p * (R(len(squares)) / 5) for p in round_kernels(squares, b)]

    A, B = map(scores, q.split(". ")[0].split("class B"))
    return [own / (own + other) for own, other in zip(A, B, strict=True)]


def results(name, question):
    """A kind with no solver here is one division of whole numbers."""
    if name in globals():
        return [float(value) for value in globals()[name](question)]
    return [to_figures(getattr(by_hand, name)(question)[0], 4)]
