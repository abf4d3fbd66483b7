"""Chapter 9: classifying and predicting from the observations near the query."""

from random import Random

import numpy as np

from ...parzen import Parzen
from ..language import _
from .kernel_sums import points, work_squared_distances, work_weights
from .neighbours import kth_smallest
from .problem import Problem, Working, listed, paragraphs, require, table
from .terms import fraction, number, total


def knn_rule(rng: Random) -> Problem:
    k, (x, *sample) = rng.choice([3, 5]), points(rng, 8, 8)
    N = len(sample)
    classes = rng.choices("AB", k=N)

    working = Working()
    r2 = [square.value for square in work_squared_distances(working, x, sample)]
    farthest = kth_smallest(r2, k)
    nearest = [t for t in range(N) if r2[t] <= farthest]
    votes = [classes[t] for t in nearest]
    require(len(set(votes)) == 2)
    working.step(
        _(
            "The @k nearest are numbers @numbers. Their classes are @votes.",
            k=k,
            numbers=listed(t + 1 for t in nearest),
            votes=listed(votes),
        )
    )
    working.step(_("The posterior of a class is its share of these votes. The larger share wins."))
    posterior = working.let(r"P(A \mid x)", fraction(votes.count("A"), k)).value

    def vote(norm: int) -> float:
        distances = np.linalg.norm(np.subtract(sample, x), norm, axis=1)
        return np.mean(np.array(classes)[distances.argsort(kind="stable")[:k]] == "A")

    rows = [(t + 1, sample[t], classes[t]) for t in range(N)]
    return Problem(
        paragraphs(
            _("These observations have two features and a class."),
            table([_("Number"), _("Features"), _("Class")], rows),
            _(
                "Use the k-nearest-neighbour rule with $k = @k$ and the Euclidean distance. Which "
                r"class is predicted at $x = @x$? Your final answer is $P(A \mid x)$.",
                k=k,
                x=x,
            ),
        ),
        working,
        lambda: vote(2),
        {
            _("This is the posterior of class B."): 1 - posterior,
            _("This is the class's share of the whole sample."): classes.count("A") / N,
            _("The votes are divided by $N$, and not by $k$."): votes.count("A") / N,
        },
        _("Class @winner is predicted.", winner="A" if posterior > 0.5 else "B"),
    )


def parzen_classifier(rng: Random) -> Problem:
    b, (x, *sample) = rng.choice([1.5, 2, 3]), points(rng, 6, 6)
    N, N_A = len(sample), rng.randint(2, 3)

    working = Working()
    r2 = work_squared_distances(working, x, sample)
    w = work_weights(working, r2, b, "r_t^2")
    working.step(
        _("The posterior of a class is its share of the weight. The larger share wins."), 2
    )
    W_A, W_B = working.let("W_A", total(w[:N_A])), working.let("W_B", total(w[N_A:]))
    posterior = working.let(r"P(A \mid x)", fraction(W_A, W_A + W_B)).value
    require(0.05 < abs(posterior - 0.5) < 0.45)

    def share(b: float) -> float:
        of_A, of_all = (Parzen(b).fit(own).pdf([x])[0] for own in (sample[:N_A], sample))
        return of_A * (N_A / N) / of_all

    return Problem(
        _(
            "Class A has the observations @of_A, and class B has @of_B. Each class gets a "
            "Parzen estimate with the spherical Gaussian kernel and the bandwidth $b = @b$, "
            "and its prior is its share of the observations. The bandwidth is the kernel's "
            "standard deviation. Which class is predicted at $x = @x$? "
            r"Your final answer is $P(A \mid x)$.",
            b=b,
            x=x,
            of_A=listed(sample[:N_A]),
            of_B=listed(sample[N_A:]),
        ),
        working,
        lambda: share(b),
        {
            _("This is the posterior of class B."): 1 - posterior,
            _("The priors are left out."): 1 / (1 + W_B.value / W_A.value * N_A / (N - N_A)),
            _("This is the prior, with no weights."): N_A / N,
            _("The exponent has $b$ in place of $b^2$."): share(b**0.5),
        },
        _("Class @winner is predicted.", winner="A" if posterior > 0.5 else "B"),
    )


def kernel_regression(rng: Random) -> Problem:
    b, (x, *sample) = rng.choice([2, 2.5, 4]), rng.sample(range(1, 11), 5)
    sample.sort()
    y = rng.sample(range(1, 20), N := len(sample))
    require(sample[0] < x < sample[-1])

    working = Working()
    w = work_weights(working, [(number(x) - x_t) ** 2 for x_t in sample], b, "(x - x^t)^2")
    working.step(_("The estimate is the weighted mean of the outputs."), marks=2)
    top = working.let(r"\sum w_t y^t", total(w_t * y_t for w_t, y_t in zip(w, y, strict=True)))
    working.let(rf"\hat m({x})", fraction(top, working.let(r"\sum w_t", total(w))))

    def estimate(b: float) -> float:
        weighted, plain = Parzen(b).fit(sample, weights=y), Parzen(b).fit(sample)
        return np.mean(y) * weighted.pdf(x) / plain.pdf(x)

    return Problem(
        paragraphs(
            _("These observations have one input and one output."),
            table([_("Input $x^t$"), _("Output $y^t$")], zip(sample, y, strict=True)),
            _(
                r"Find the Nadaraya-Watson estimate $\hat m(x)$ with the Gaussian kernel and the "
                "bandwidth $b = @b$, at $x = @x$. The bandwidth is the kernel's standard "
                "deviation.",
                b=b,
                x=x,
            ),
        ),
        working,
        lambda: estimate(b),
        {
            _("The mean is a plain one, with no weights."): sum(y) / N,
            _("The divisor is $N$, and not the sum of the weights."): top.value / N,
            _("The division by the sum of the weights is left out."): top.value,
            _("The exponent has $b$ in place of $b^2$."): estimate(b**0.5),
        },
    )
