"""The fraud calculator, opened from disk on a phone, against `explain`."""

import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from nplearn import datasets, fraud
from nplearn.__main__ import main

NOTES = {**fraud.QUERY, "k": 3}
BLANK = dict.fromkeys(fraud.QUERY)
# Fills in each applicant, and returns the verdict and the numbers that the page then shows.
ENTER = """(form, applicants) => applicants.map((applicant) => {
    for (const [name, value] of Object.entries(applicant)) form.elements[name].value = value ?? "";
    form.dispatchEvent(new Event("input"));
    return {
        verdict: form.querySelector("[role=status]").textContent,
        rows: [...form.querySelectorAll("table:not([hidden]) tbody tr")].map((row) =>
            [...row.querySelectorAll("td b")].map((number) => number.textContent)),
    };
})"""


@pytest.fixture(scope="module")
def opened(browser, site):
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.route("**/mathjax/**", lambda route: route.abort())  # Slow, and not needed.
    page.goto((site / "chapters" / "a-fraud-example.html").as_uri())
    yield page.get_by_role("form", name="Fraud calculator")
    page.close()
    assert errors == []


@pytest.fixture
def form(opened):
    enter(opened)
    return opened


def enter(form, **changes):
    return form.evaluate(ENTER, [NOTES | changes])[0]


def log_of(shown):
    text = shown.replace("−", "-").replace(" × 10", "e")
    with np.errstate(divide="ignore"):
        return float(text[1:]) if text.startswith("e") else np.log(float(text))


def test_it_starts_on_the_notes_applicant_and_shows_the_working(form):
    form.page.reload()
    expect(form.get_by_role("status")).to_have_text("Prediction: not fraud. P(fraud) = 0.4188")
    expect(form.locator("td")).to_have_text(
        [
            "(6) / (20) = 0.3",
            "(14) / (20) = 0.7",
            "(1 + 3) / (6 + 3 × 4) = 0.222222",
            "(4 + 3) / (14 + 3 × 4) = 0.269231",
            "(1 + 3) / (6 + 3 × 3) = 0.266667",
            "(0 + 3) / (14 + 3 × 3) = 0.130435",
            "(0 + 3) / (6 + 3 × 3) = 0.2",
            "(1 + 3) / (14 + 3 × 3) = 0.173913",
            "0.00243172 × e−0.00243172 × 759.07 = 0.000383949",
            "(e−z²/2) / (460.943 × √(2π)) = 0.000768132 with z = (759.07 − 984.259) / (460.943)",
            "(3 + 3) / (6 + 3 × 4) = 0.333333",
            "(2 + 3) / (14 + 3 × 4) = 0.192308",
            "4.55050 × 10−7",
            "6.31511 × 10−7",
            "0.418798",
            "0.581202",
        ]
    )
    assert "with JavaScript on" not in form.page.inner_text("article")


def test_200_random_applicants_agree_with_explain(form):
    rng, loans = np.random.default_rng(0), datasets.load("fraud")
    models = {k: fraud.fit_model(loans, k) for k in (0, 0.01, 0.5, 1, 3, 7.25, 1000)}
    applicants = []
    for _ in range(200):
        row = {name: str(rng.choice(loans[name].unique())) for name in list(BLANK)[:3]}
        row["account_balance"] = rng.choice([0, *rng.lognormal(6.5, 2, 9).round(2)])
        row["loan_amount"] = rng.choice([9925, 19250, 49000, *rng.lognormal(10, 1.5, 7).round()])
        row = {name: None if rng.random() < 0.2 else value for name, value in row.items()}
        applicants.append(row | {"k": rng.choice(list(models))})
    verdicts = set()
    for applicant, shown in zip(applicants, form.evaluate(ENTER, applicants), strict=True):
        right = models[applicant["k"]].explain({name: applicant[name] for name in BLANK})
        logs = right.log_factors.drop(right.left_out).reindex(columns=[True, False]).to_numpy()
        scores = logs.sum(axis=0)
        expected = [*logs, scores]
        if right.prediction is not None:
            expected.append(scores - np.logaddexp(*scores))
            assert_allclose(np.exp(log_of(shown["rows"][-1][0])), right.posterior[True], 1e-5)
        found = [[log_of(number) for number in row] for row in shown["rows"] if row]
        assert_allclose(found, expected, atol=1e-5, rtol=5e-6, err_msg=str(applicant))
        verdict = {True: "Prediction: fraud", False: "Prediction: not fraud", None: "No prediction"}
        assert shown["verdict"].startswith(verdict[right.prediction]), applicant
        verdicts.add(right.prediction)
    assert verdicts >= {True, False}


def test_the_keyboard_alone_enters_an_applicant_and_goes_back(form):
    keyboard, status = form.page.keyboard, form.get_by_role("status")
    form.get_by_label("Credit history").focus()
    for text in ["arrears", "none", "rent", "300", "20,000", "3"]:
        keyboard.type(text)
        keyboard.press("Tab")
    expect(status).to_have_text("Prediction: not fraud. P(fraud) = 0.4324")
    scores = form.get_by_role("row", name=re.compile("^Score")).locator("td")
    expect(scores).to_have_text(["2.31592 × 10−6", "3.03970 × 10−6"])
    keyboard.press("Enter")
    expect(status).to_contain_text("0.4188")


@pytest.mark.parametrize(
    "text",
    ["1,800.5", "1800,5", "1.800,50 €", " $1 800.50 ", "1.8005e3", "1.8005×10^3", "１８００.５"],
)
def test_a_number_is_read_as_people_type_it(form, text):
    assert enter(form, account_balance=text) == enter(form, account_balance=1800.5)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("account_balance", "-5", "Account balance: The exponential density is 0 below zero"),
        ("account_balance", "1e200", "too large"),
        ("account_balance", "<b>x", "Type one number, such as 759.07"),
        ("loan_amount", "−8000", "Loan amount: A loan cannot be negative"),
        ("loan_amount", "1,2,3", "Type one number"),
        ("loan_amount", "0x10", "Type one number"),
        ("account_balance", "1.500", "This could mean 1500 or 1.5. Type 1500 or 1.5000."),
        ("loan_amount", "€ ８.000", "This could mean 8000 or 8."),
        ("account_balance", "50%", "cannot be a percentage"),
        ("k", "50 ％", "cannot be a percentage"),
        ("k", "-1", "Type 0 or more"),
        ("k", "", "Use 0 for no smoothing"),
    ],
)
def test_bad_input_gets_its_cause_and_no_result(form, name, text, cause):
    shown = enter(form, **{name: text})
    assert cause in shown["verdict"]
    assert shown["rows"] == []
    expect(form.locator("[aria-invalid=true]")).to_have_attribute("name", name)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"k": 0}, "Both scores are 0"),
        ({"k": 0, "guarantor": "none"}, "P(fraud) = 0.0000One count of 0"),
        (BLANK | {"k": 0, "accommodation": "rent"}, "The scores are equal"),
        (BLANK, "P(fraud) = 0.3000"),
        ({"account_balance": 1e6}, "P(fraud) > 0.9999No balance in the table is above 1,800.11"),
    ],
)
def test_an_extreme_case_is_explained(form, changes, words):
    assert words in enter(form, **changes)["verdict"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone_and_is_accessible(form, theme):
    form.page.evaluate("(theme) => document.documentElement.dataset.theme = theme", theme)
    enter(form, account_balance=123456789.25, k=0.123456)
    too_wide = """(form) => [form, ...form.querySelectorAll("td, th[scope=row], label")].filter(
        (box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent)"""
    assert form.evaluate(too_wide) == []
    assert Axe().run(form.page, "form.calculator").response["violations"] == []


def test_chapter_7_has_the_same_form(visit, form):
    other = visit("chapters/07-naive-bayes.html", maths=False).get_by_role(
        "form", name="Fraud calculator"
    )
    expect(other).to_be_visible()
    assert enter(other, account_balance=300) == enter(form, account_balance=300)


@pytest.mark.parametrize("lost", ["", "\t"])
def test_verify_reads_the_loans_as_copied_from_the_page(form, tmp_path, lost):
    copied = form.page.locator("table.dataframe").first.inner_text()
    (tmp_path / "my.csv").write_text(copied.lstrip(lost), encoding="utf-8")
    assert main(["verify", str(tmp_path / "my.csv")]) == 0
