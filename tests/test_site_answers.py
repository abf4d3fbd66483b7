"""The answer boxes, and how they read a typed number."""

import pytest
from playwright.sync_api import expect

from nplearn.book.practice import KINDS

READINGS = [
    ([0.133], ["0.133", " .133 ", "+0.133", "0,133", "13.3%", "13,3 %", "1.33E-1", "０.１３３"]),
    ([0.133], ["1.33×10^-1", "1.33 x 10^(−1)", "1.33*10**-1", r"1.33 \times 10^{-1}"]),
    ([0.133], ["1.33 × 10⁻¹", "1.33×10−1", "1,33·10^-1"]),
    ([1.5], ["3:2", "3 : 2", "3/2", "1,5", "1.5:1"]),
    ([-0.01], ["−0.01", "-10^-2", "-1/100"]),
    ([1500.9], ["1,500.9", "1.500,9", "1 500.9", "1 500,9", "1.5009×10³"]),
    (
        [0.125],
        ["1/2/4", "2/(4×4)", "2^-3", "1/√64", r"\frac{1}{8}", "0.125 000", "1 − 7/8", "exp(0)/8"],
    ),
    ([0.593], ["약 0.593", "p ≈ 약 0.593 정도", "about 0.593", "0.593, bad", "0.593 (bad)"]),
    ([8000, 8], ["8,000원"]),
    ([1.501], ["1.501"]),
    ([1893, 1.893], ["1,893"]),
    (
        [],
        [
            "",
            " ",
            "two",
            "-",
            ".",
            "%",
            "e5",
            "1/0",
            "1/",
            "1 1/2",
            "1½",
            "1,2,3",
            "0.5, 0.6",
            "2 thousand",
        ],
    ),
    (
        [],
        ["0x10", "Infinity", "1e999", "1.2.3", "2**", "alert(1)", "5만", "(" * 100_000, "<b>1</b>"],
    ),
]


def test_numbers_as_people_type_them(visit):
    page = visit("chapters/h-bibliography.html")
    expected = {text: values for values, texts in READINGS for text in texts}
    found = page.evaluate("(texts) => texts.map(TypedNumber.readings)", list(expected))
    assert dict(zip(expected, found, strict=True)) == expected


def test_the_site_gives_the_replies_of_the_rule(visit):
    page = visit("chapters/h-bibliography.html")
    for key in (kind.problem(0).key for kind in KINDS):
        table = key.table()
        values = [row[end] for row in table["ranges"] for end in ("low", "high")]
        values += [
            float(f"{v * by:.{n}g}") for v in values for n in (1, 2, 3, 6) for by in (1, 1.003)
        ]
        judge = "([texts, table]) => texts.map((text) => TypedNumber.judge(text, table))"
        found = page.evaluate(judge, [[str(float(value)) for value in values], table])
        assert found == [key.reply(value)._asdict() for value in values]


def reply(exercise, typed):
    exercise.get_by_label("Your answer").fill(typed)
    exercise.get_by_label("Your answer").press("Enter")
    return exercise.locator("output").inner_text()


@pytest.mark.parametrize(
    ("chapter", "number", "right", "wrong"),
    [
        ("02-naive-estimator", "2.1", ["0.222", "4/18"], ["3/18", "5/18", "2/18"]),
        (
            "03-parzen-windows",
            "3.2",
            ["1.89", "1,893", "b = 1.89 minutes", "1.89 units", "1.89분"],
            ["1893", "1.9", "1.89 thousand"],
        ),
        ("07-naive-bayes", "7.1", ["0.297", "2.97×10^-1"], ["0.295", "0.298"]),
        ("07-naive-bayes", "7.2", ["1501", "1,501", "1500.9"], ["1494", "1499", "1503"]),
    ],
)
def test_a_box_is_as_strict_as_its_question(visit, chapter, number, right, wrong):
    page = visit(f"chapters/{chapter}.html", maths=False)
    exercise = page.locator("section.exercise", has=page.locator(f"h3:has-text('{number}:')"))
    assert [typed for typed in right + wrong if "Correct" in reply(exercise, typed)] == right


def test_verdict_hint_and_solution(visit):
    exercise = visit("chapters/00-introduction.html", maths=False).locator("section.exercise")
    hint = exercise.locator(".answer-hint")
    for typed, words in [("good, 0.4", "no words"), ("1,234", "comma"), ("0.4", "Correct.")]:
        assert words in reply(exercise, typed)
        expect(hint).to_be_visible(visible=words == "comma")
        exercise.get_by_label("Your answer").press("9")
        expect(exercise.locator("output")).to_be_empty()
    solution = exercise.locator("details.solution > :nth-child(2)")
    expect(solution).to_be_hidden()
    exercise.locator("details.solution > summary").click()
    expect(solution).to_be_visible()
