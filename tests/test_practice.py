"""The practice problems, read as they are printed."""

import contextlib
import math
import re
from collections import Counter
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import nbformat
import pytest

from nplearn import book
from nplearn.book import language
from nplearn.book.practice import KINDS
from nplearn.book.practice.problem import UnsuitableDraw
from nplearn.book.practice.sheet import different_problems
from nplearn.book.practice.solution import solution
from tests import by_calculator, by_hand
from tests.by_calculator import R, ln

SEEDS, ON_THE_SITE = 200, 30
AS_PYTHON = [
    (r"\\sqrt{([^{}]*)}", r"sqrt(\1)"),
    (r"\\dfrac{([^{}]*)}{([^{}]*)}", r"((\1) / (\2))"),
    (r"\\lvert(.*)\\rvert", r"abs(\1)"),
    (r"2\\pi", "2 * pi"),
    (r"\\times", "*"),
    (r"\\ln", "log"),
    (r"\\", ""),
    (r"\^", "**"),
]
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)


@cache
def problems(kind):
    served = islice(different_problems(kind, "site"), ON_THE_SITE)
    return [*served, *(kind.problem(seed) for seed in range(SEEDS - ON_THE_SITE))]


@cache
def calculate(tex):
    for pattern, replacement in AS_PYTHON:
        tex = re.sub(pattern, replacement, tex)
    return eval(tex, dict(vars(math)))


def rounds_to(value, printed, figures):
    unit = 10.0 ** (math.floor(math.log10(abs(printed))) + 1 - figures) if printed else 1e-12
    return abs(value - printed) <= unit * 0.500001


@each_kind
def test_the_answer_and_each_mistake_follow_from_the_printed_question(kind):
    for problem in problems(kind):
        right, *wrong = getattr(by_hand, kind.name)(problem.question)
        assert math.isclose(problem.answer, right, rel_tol=1e-9), problem.question
        for (cause, named), value in zip(problem.mistakes.items(), wrong, strict=True):
            assert math.isclose(named, value, rel_tol=0.005), (cause, problem.question)
            for typed in (value, float(f"{value:.3g}")):
                verdict, message = problem.key.reply(typed)
                assert verdict != "right" and cause in message, (cause, problem.question)
                assert re.search(r"mistake[^.]*:", message.partition(cause)[0]), message


@each_kind
def test_the_printed_steps_reach_the_printed_answer(kind):
    for problem in problems(kind):
        text = solution(problem)
        known = {abs(value) for value in by_hand.numbers(problem.question)}
        for sum_, sign, result in re.findall(
            r"^   - \$.*? = (.*) (=|\\approx) (\S+)\$$", text, re.M
        ):
            value, last = calculate(sum_), float(result)
            assert rounds_to(value, last, 4), sum_
            assert (sign == "=") == math.isclose(value, last), sum_
            # A number with many decimals is in the question, or an earlier line made it.
            assert {float(used) for used in re.findall(r"\d+\.\d\d+", sum_)} <= known, sum_
            known.add(abs(last))
        assert text.count("\n   - ") == sum(len(step.lines) for step in problem.working.steps)
        answer = float(re.search(r"\*\*Answer:\*\* \$(.*?)\$", text)[1])
        assert rounds_to(last, answer, 3)
        low, high = problem.limits
        assert low < min(answer, problem.answer) <= max(answer, problem.answer) < high


@each_kind
def test_working_that_rounds_every_step_is_accepted_in_any_order(kind):
    for problem in problems(kind):
        for value in by_calculator.results(kind.name, problem.question):
            for typed in (value, by_calculator.to_figures(value, 3)):
                assert problem.key.reply(typed).verdict == "right", (typed, problem.question)


@each_kind
def test_too_few_figures_are_not_called_wrong(kind):
    for problem in problems(kind):
        for figures in (1, 2):
            typed = by_calculator.to_figures(problem.answer, figures)
            assert problem.key.reply(typed).verdict in ("short", "right")


@each_kind
def test_another_language_has_the_same_numbers_and_no_english(kind, monkeypatch):
    english = problems(kind)[ON_THE_SITE]
    word = r"(?<![\\@{a-zA-Z])[a-zA-Z]{3,}"
    # This language spells each word in Hangul.
    monkeypatch.setattr(
        language,
        "translated",
        lambda text: re.sub(
            r"(?<![\w\\@{])[a-zA-Z]{3,}",
            lambda m: "".join(chr(0xAC00 + ord(c)) for c in m[0]),
            text,
        ),
    )
    other = kind.problem(0)
    assert (other.limits, other.marks) == (english.limits, english.marks)
    assert list(other.mistakes.values()) == list(english.mistakes.values())
    assert by_hand.numbers(other.question) == by_hand.numbers(english.question)
    texts = [
        other.question,
        other.conclusion,
        *other.mistakes,
        *(s.text for s in other.working.steps),
    ]
    assert re.findall(word, " ".join(texts)) == []


@each_kind
def test_no_draw_is_degenerate(kind):
    for problem in problems(kind):
        assert 1e-4 < abs(problem.answer) < 100 and problem.answer != 1
        assert max(map(abs, by_hand.numbers(problem.question))) < 1000
        assert not re.search(r"\d\.\d{4}|\de-?\d|\bnan\b|\binf\b|np\.", problem.question)
        assert len(problem.mistakes) >= 3
        assert problem.marks == problems(kind)[0].marks
    assert len({problem.question for problem in problems(kind)}) > 0.8 * SEEDS
    answers = Counter(problem.limits for problem in problems(kind))
    assert answers.most_common(1)[0][1] < SEEDS / 3


@each_kind
def test_redrawing_hides_no_wrong_working(kind):
    rng, drawn = Random(0), []
    while len(drawn) < 30:
        with contextlib.suppress(UnsuitableDraw):
            drawn.append(kind.draw(rng))
    for problem in drawn:
        assert problem.working.result == pytest.approx(problem.answer, rel=problem.working.slack)


@pytest.mark.parametrize("name", ["naive_bayes", "parzen_classifier", "knn_rule", "aic", "bic"])
def test_a_decision_follows_the_numbers_and_goes_both_ways(name):
    decisions = Counter()
    for problem in problems(next(kind for kind in KINDS if kind.name == name)):
        boundary = 0 if name == "bic" else 0.5
        if name == "aic":
            boundary = 4 - 2 * by_hand.given(problem.question, r"\hat\ell")
        above = re.search(r"\b(bad|A|normal)\b", problem.conclusion) is not None
        assert above == (problem.answer > boundary)
        assert problem.conclusion in problem.key.reply(problem.answer).message
        assert problem.conclusion not in problem.key.reply(problem.answer + 5).message
        decisions[above] += 1
    assert min(decisions[True], decisions[False]) > SEEDS / 5


@pytest.mark.parametrize(
    ("chapter", "number", "results"),
    [
        (1, 4, [math.sqrt(P * (1 - P) / 6800) for P in (0.65 * 0.2967, 0.65 * 0.2977)]),  # A table.
        (3, 1, list(by_calculator.bells(R(3), [1, 2, 2.5, 4, 7], R(2)))),
        (
            3,
            6,
            [p / 3 for p in by_calculator.bells(ln(3), list(map(ln, [1, 2, 2.5, 4, 7])), R(0.4))],
        ),
        (4, 1, [p / 2 for p in by_calculator.round_kernels([R(1.25), R(1), R(1)], R(1))]),
        (4, 2, [(2 * (1 / R(0.36)) + 2 * (0.8 / R(0.36))) ** 0.5]),
        (4, 3, [(1 / R(1.25) ** 0.5) ** 10, 1 / R(1.25) ** 5]),
        (5, 2, [10 / (800 * (R(4) / 3 * by_calculator.PI * 0.125))]),
        (6, 1, list(by_calculator.fitted_exponential([R(2), R(3), R(5), R(10)], R(6)))),
        (7, 1, [1 / (1 + 0.7 * (R(9) / 26) * (R(5) / 23) / (0.3 * (R(4) / 18) * (R(5) / 15)))]),
        (7, 2, [984.3 + 0.002432 * R(460.9) ** 2, 984.3 + R(460.9) ** 2 / 411.2]),
        (7, 4, [1 / (1 + 6.315 * (R(3) / 23) / (4.551 * (R(4) / 15)))]),
        (8, 1, [0.04 * (0.1 + 1 / R(9)) ** 0.5]),
    ],
)
def test_an_exercise_accepts_rounded_working(chapter, number, results):
    (path,) = (Path(__file__).parents[1] / "chapters").glob(f"0{chapter}-*.ipynb")
    names = {"book": book}
    exec(
        next(c.source for c in nbformat.read(path, 4).cells if "book.Exercise(" in c.source), names
    )
    figures = 4 if (chapter, number) == (7, 2) else 3
    for value in results:
        assert names[f"exercise_{number}"].accepts(by_calculator.to_figures(value, figures))
