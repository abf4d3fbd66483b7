"""The cases of each "Write it yourself" exercise, with answers that the package computes.

An exercise starts with its simplest case, and each later case adds one difficulty. Further cases
follow, most of them random, for the mistakes that nobody foresaw. A note is a fact about its case,
and never a guess at what went wrong.
"""

import inspect
import warnings
from collections.abc import Iterator

import numpy as np

from .case_runner import Case
from .coding_exercises import EXERCISES, Numbers
from .language import N_, translated

RANDOM_CASES = 40
SEVEN = [2.25, 0.5, 4.75, 1.25, 2.5, 7.5, 2.75]
WHOLE = [3.0, 1.0, 2.0, 2.0, 4.0, 4.0, 4.0, 7.0]
PLANE = [[0.0, 0.0], [1.0, 2.0], [2.0, 1.0]]
IDENTITY = [[1.0, 0.0], [0.0, 1.0]]
RESPONSES = [4.0, 1.0, 6.0, 6.0, 3.0, 9.0, 3.0, 2.0]

# Each is what the case is about, its arguments, and perhaps a note.
NAMED: dict[str, list[tuple]] = {
    "histogram_pdf": [
        (N_("bins of width 1"), (2.5, SEVEN, 1.0, 0.0)),
        (N_("bins of width 2"), (3.5, SEVEN, 2.0, 0.0)),
        (N_("an origin other than 0"), (2.6, SEVEN, 2.0, 0.75)),
        (
            N_("observations on both edges"),
            (2.5, WHOLE, 2.0, 0.0),
            N_("The bin [2, 4) holds its left edge, but not its right edge."),
        ),
        (
            N_("x on an edge"),
            (4.0, [3.0, 4.5, 5.0, 9.0], 2.0, 0.0),
            N_("An edge belongs to the bin on its right."),
        ),
        (
            N_("x below the origin"),
            (-0.5, [-1.5, -0.25, 0.5, 1.0, 1.5], 2.0, 0.0),
            N_("Below 0, int() rounds up and np.floor rounds down."),
        ),
        (N_("an empty bin"), (20.0, SEVEN, 2.0, 0.0)),
    ],
    "naive_pdf": [
        (N_("a window of width 1"), (2.1, SEVEN, 1.0)),
        (N_("a window of width 3"), (2.1, SEVEN, 3.0)),
        (
            N_("observations on the right edge"),
            (3.25, WHOLE, 1.5),
            N_("The window (2.5, 4] holds its right edge."),
        ),
        (
            N_("observations on the left edge"),
            (2.75, WHOLE, 1.5),
            N_("The window (2, 3.5] does not hold its left edge."),
        ),
        (N_("an empty window"), (20.0, SEVEN, 2.0)),
    ],
    "parzen_pdf": [
        (N_("one observation, at x itself"), (0.0, [0.0], 1.0)),
        (N_("one observation, away from x"), (3.0, [0.0], 1.0)),
        (N_("seven observations"), (2.0, SEVEN, 1.0)),
        (N_("a bandwidth other than 1"), (2.0, SEVEN, 0.5)),
        (
            N_("repeated values, far from x"),
            (15.0, WHOLE, 2.0),
            N_("Every observation counts, even if it is far away or repeats another."),
        ),
    ],
    "joint_pdf": [
        (N_("one observation, at x itself"), ([0.0, 0.0], [[0.0, 0.0]], 1.0, IDENTITY)),
        (N_("three observations, with a spherical kernel"), ([1.0, 0.5], PLANE, 1.0, IDENTITY)),
        (N_("a bandwidth other than 1"), ([1.0, 0.5], PLANE, 0.5, IDENTITY)),
        (N_("columns with different variances"), ([1.0, 0.5], PLANE, 0.5, [[4.0, 0], [0, 9.0]])),
        (
            N_("correlated columns"),
            ([0.5, 1.25], PLANE, 0.5, [[2.0, 1.5], [1.5, 3.0]]),
            N_("All of S counts here, and so does the sign of each difference."),
        ),
        (
            N_("three dimensions"),
            ([1.0, 0.5, 0.0], [[0.0, 0.0, 1.0], [1.0, 2.0, 0.0]], 2.0, np.eye(3).tolist()),
        ),
    ],
    "knn_pdf": [
        (N_("equally distant neighbours"), (0.0, [-2.0, -2.0, 2.0, 2.0], 4)),
        (N_("the second neighbour"), (0.0, [1.0, 2.0, 4.0, 8.0], 2)),
        (N_("neighbours on both sides, in no order"), (3.0, SEVEN, 3)),
        (
            N_("x on an observation"),
            (2.5, SEVEN, 4),
            N_("The observation at x is the nearest neighbour, at distance 0."),
        ),
        (
            N_("tied distances"),
            (3.25, WHOLE, 5),
            N_(
                "Repeated distances all count. The numerator is k, even if the interval holds more."
            ),
        ),
    ],
    "ks_exponential": [
        (N_("a largest gap at the top of a step"), ([0.1, 0.2, 0.3, 3.4],)),
        (N_("a mean other than 1"), ([1.0, 2.0, 3.0, 14.0],)),
        (N_("a largest gap at the foot of a step"), ([4.0, 5.0, 6.0, 9.0],)),
        (N_("a sample in no order"), (SEVEN,)),
        (
            N_("repeated values"),
            ([1.0, 12.0, 1.0, 1.0, 5.0],),
            N_("Three equal values make a step of 3 / N."),
        ),
    ],
    "posterior": [
        (
            N_("one feature, equal priors and no smoothing"),
            ([1], [[1], [0], [0], [1], [1], [1]], [0, 0, 0, 1, 1, 1], 0),
        ),
        (N_("unequal priors"), ([1], [[1], [0], [0], [1], [1]], [0, 0, 0, 1, 1], 0)),
        (
            N_("two features"),
            ([1, 0], [[1, 0], [0, 0], [0, 1], [1, 1], [1, 0]], [0, 0, 0, 1, 1], 0),
        ),
        (N_("smoothing"), ([1], [[1], [0], [0], [1], [0]], [0, 0, 0, 1, 1], 1)),
        (
            N_("a level that one class never shows"),
            ([2], [[0], [1], [2], [2], [0], [0]], [0, 0, 0, 0, 1, 1], 1),
            N_("L counts the levels in the whole column."),
        ),
        (
            N_("columns with different levels, and k = 0.5"),
            ([1, 5], [[1, 5], [0, 2], [0, 9], [1, 5], [1, 2]], [1, 0, 1, 0, 0], 0.5),
            N_("Each column has its own L, its number of distinct values."),
        ),
    ],
    "log_loss": [
        (N_("one row"), ([[0.25, 0.75]], [1])),
        (N_("two rows"), ([[0.25, 0.75], [0.1, 0.9]], [1, 1])),
        (N_("both classes"), ([[0.25, 0.75], [0.8, 0.2], [0.4, 0.6]], [1, 0, 1])),
        (N_("a confident mistake"), ([[0.999, 0.001], [0.3, 0.7]], [1, 1])),
        (
            N_("three classes, and a probability of 0"),
            ([[0.2, 0.3, 0.5], [0.6, 0.4, 0.0]], [2, 0]),
            N_("In NumPy, 0 * log(0) is nan."),
        ),
    ],
    "kernel_regression": [
        (N_("x midway between two observations"), (1.0, [0.0, 2.0], [1.0, 5.0], 1.0)),
        (N_("x nearer to one of them"), (0.5, [0.0, 2.0], [1.0, 5.0], 1.0)),
        (N_("a bandwidth other than 1"), (2.5, WHOLE, RESPONSES, 0.5)),
        (
            N_("x far from every observation"),
            (50.01, [0.0, 100.0, 101.0], [1.0, 5.0, 9.0], 1.0),
            N_(
                "np.exp rounds each of these weights to 0. Subtracting the largest exponent from "
                "all of them prevents that, and the common factor cancels."
            ),
        ),
    ],
}
# What a random case would seldom meet: values very near an edge, a tie, and one far observation.
HAIR = 2**-16
NEAR_EDGES = [2 - HAIR, 2 + HAIR, 2 + HAIR, 4 - HAIR, 4 - HAIR, 4 - HAIR, 4 - HAIR, 4 + HAIR]
RARE: dict[str, list[tuple]] = {
    "histogram_pdf": [(4 - HAIR, NEAR_EDGES, 2.0, 0.0)],
    "naive_pdf": [(3.0, NEAR_EDGES, 2.0)],
    "posterior": [([1], [[1], [0], [1], [0]], [0, 0, 1, 1], 1)],
    "kernel_regression": [(0.5, [0.0, 2.0, 100.0], [1.0, 5.0, 9.0], 1.0)],
}


def random_arguments(name: str, seed: int, count: int) -> Iterator[tuple]:
    rng = np.random.default_rng(seed)
    for _call in range(count):
        yield tuple(np.asarray(value).tolist() for value in EXERCISES[name].draw(rng, Numbers(rng)))


def cases(name: str) -> list[Case]:
    """Return the cases for the reader's function of that name."""
    exercise = EXERCISES[name]

    def case(about: str, given: tuple, note: str = "") -> Case:
        steps = exercise.steps(*map(np.asarray, given))
        return Case(
            about=about and translated(about),
            arguments=dict(inspect.signature(exercise.answer).bind(*given).arguments),
            expected=float(exercise.answer(*given)),
            steps={symbol: np.asarray(value).tolist() for symbol, value in steps.items()},
            note=note and translated(note),
        )

    further = [*RARE.get(name, []), *random_arguments(name, 0, RANDOM_CASES)]
    # The package's advice on such tiny samples is not about the reader's code.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return [case(*call) for call in NAMED[name]] + [case("", given) for given in further]
