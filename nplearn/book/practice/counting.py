"""Chapters 1 and 2: estimates that count the observations in an interval."""

from random import Random

from ...histogram import Histogram
from ...naive_estimator import NaiveEstimator
from ..language import _
from .problem import Problem, Working, listed, require
from .terms import either, fraction, number


def sample_with_edges(rng: Random, low: int, high: int, least: int) -> list[int]:
    """Put unequal numbers of observations on two edges, so that only one rule counts rightly."""
    on_low, on_high = rng.sample([1, 2], 2)
    others = [value for value in range(least, 2 * high - low) if value not in (low, high)]
    sample = [low] * on_low + [high] * on_high + rng.choices(others, k=rng.randint(5, 9))
    require(any(low < x_t < high for x_t in sample))
    return sorted(sample)


def histogram(rng: Random) -> Problem:
    b = rng.randint(3, 6)
    origin = rng.randint(1, b - 1)
    low = origin + b * rng.randint(1, 2)
    high, x = low + b, low + rng.randint(1, b - 1)
    sample = sample_with_edges(rng, low, high, origin)
    N, inside = len(sample), [x_t for x_t in sample if low <= x_t < high]
    n, on_low, on_high = len(inside), sample.count(low), sample.count(high)

    working = Working()
    working.step(
        _(
            "The edges are @edges, and so on. A bin includes its left edge but not its right, "
            "so the bin of $x$ is $[@low, @high)$.",
            low=low,
            high=high,
            edges=listed(range(origin, high + 1, b)),
        )
    )
    working.step(
        _("That bin holds @n of the @N observations: @inside.", n=n, N=N, inside=listed(inside))
    )
    working.step(_("Divide the count by $N b$."))
    working.let(rf"\hat p({x})", fraction(n, number(N) * b))
    return Problem(
        _(
            "A sample is @sample. Its histogram has the origin $x_0 = @origin$ and the bin "
            r"width $b = @b$. A bin includes its left edge but not its right. Find the density "
            r"estimate $\hat p(x)$ at $x = @x$.",
            origin=origin,
            b=b,
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: Histogram(width=b, origin=origin).fit(sample).pdf(x),
        {
            _("The division by $b$ is left out."): n / N,
            _("The division by $N$ is left out."): n / b,
            _("Both edges of the bin are counted."): (n + on_high) / (N * b),
            _("Neither edge of the bin is counted."): (n - on_low) / (N * b),
            _("The right edge is counted, and not the left."): (n - on_low + on_high) / (N * b),
            _("The bins start at 0."): sum(x_t // b == x // b for x_t in sample) / (N * b),
        },
    )


def histogram_area(rng: Random) -> Problem:
    b = rng.randint(3, 6)
    edge = b * rng.randint(1, 3)
    start, stop = edge - rng.randint(1, b - 1), edge + rng.randint(1, b - 1)
    sample = sorted(rng.choices(range(4 * b), k=rng.randint(8, 12)))
    N = len(sample)
    n_1, n_2 = (sum(low <= x_t < low + b for x_t in sample) for low in (edge - b, edge))
    require(0 != n_1 != n_2 != 0)

    working = Working()
    working.step(
        _(
            "The interval meets two bins. Of the @N observations, $[@low, @edge)$ holds @n_1, "
            "and $[@edge, @high)$ holds @n_2.",
            N=N,
            edge=edge,
            n_1=n_1,
            n_2=n_2,
            low=edge - b,
            high=edge + b,
        )
    )
    working.step(_("The height of a bin is its count over $N b$."))
    h_1 = working.let("h_1", fraction(n_1, number(N) * b))
    h_2 = working.let("h_2", fraction(n_2, number(N) * b))
    working.step(_("A probability is an area. Multiply each height by the length used in its bin."))
    before = fraction(sum(x_t < edge for x_t in sample), N)
    by_cdf = (before + h_2 * (stop - edge)) - (before - h_1 * (edge - start))
    working.let("P", either(h_1 * (number(edge) - start) + h_2 * (number(stop) - edge), by_cdf))

    def solve() -> float:
        fitted = Histogram(width=b, origin=0).fit(sample)
        return fitted.cdf(stop) - fitted.cdf(start)

    return Problem(
        _(
            "A sample is @sample. Its histogram has the origin $x_0 = 0$ and the bin width $b "
            "= @b$. A bin includes its left edge but not its right. What probability does this "
            "density give to the interval $[@start, @stop)$?",
            b=b,
            start=start,
            stop=stop,
            sample=listed(sample),
        ),
        working,
        solve,
        {
            _("The two heights are added."): (n_1 + n_2) / (N * b),
            _("The whole of both bins is taken."): (n_1 + n_2) / N,
            _("The heights are not divided by $b$."): (n_1 * (edge - start) + n_2 * (stop - edge))
            / N,
            _("The observations in the interval are counted, and the histogram is not used."): (
                sum(start <= x_t < stop for x_t in sample) / N
            ),
        },
    )


def naive_estimator(rng: Random) -> Problem:
    b, x = rng.choice([4, 6, 8]), rng.randint(6, 14)
    low, high = x - b // 2, x + b // 2
    sample = sample_with_edges(rng, low, high, max(0, low - b))
    N, inside = len(sample), [x_t for x_t in sample if low < x_t <= high]
    n, on_low, on_high = len(inside), sample.count(low), sample.count(high)

    working = Working()
    working.step(
        _(
            r"The window is $x - b/2 < x^t \le x + b/2$, which is $(@low, @high]$.",
            low=low,
            high=high,
        )
    )
    working.step(
        _(
            "An observation at @high counts, but one at @low does not. So the window holds @n "
            "of the @N observations: @inside.",
            high=high,
            low=low,
            n=n,
            N=N,
            inside=listed(inside),
        )
    )
    working.step(_("Divide the count by $N b$."))
    working.let(rf"\hat p({x})", fraction(n, number(N) * b))
    return Problem(
        _(
            r"A sample is @sample. Find the naive estimate $\hat p(x)$ with the width $b = "
            "@b$, at $x = @x$. The window's full width is $b$, and it includes its right edge "
            "but not its left.",
            b=b,
            x=x,
            sample=listed(sample),
        ),
        working,
        lambda: NaiveEstimator(width=b).fit(sample).pdf(x),
        {
            _("The division by $b$ is left out."): n / N,
            _("The division by $N$ is left out."): n / b,
            _("Both edges of the window are counted."): (n + on_low) / (N * b),
            _("Neither edge of the window is counted."): (n - on_high) / (N * b),
            _("The left edge is counted, and not the right."): (n + on_low - on_high) / (N * b),
            _("The window reaches $b$ to each side, and not $b/2$."): (
                sum(x - b < x_t <= x + b for x_t in sample) / (N * b)
            ),
        },
    )
