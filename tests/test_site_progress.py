"""What a reader's browser saved with an earlier release still opens whole."""

import json
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nplearn.book.practice import ALL_KINDS
from nplearn.book.practice.sheet import different_problems
from tests.conftest import missing_browser

TITLES = {kind.name: kind.title for kind in ALL_KINDS}


def saved(version):
    path = Path(__file__).with_name(f"progress-version-{version}.json")
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.fixture
def reopen(visit):
    """Open the practice page in a browser that has this storage."""
    page = visit("chapters/practice.html", maths=False)

    def reopen(storage):
        page.evaluate(
            "(all) => { localStorage.clear(); Object.assign(localStorage, all) }", storage
        )
        page.reload()
        return page

    yield reopen
    page.evaluate("localStorage.clear(), sessionStorage.clear()")


def progress(page):
    rows = page.locator(".practice-progress li").evaluate_all(
        "(rows) => rows.map((row) => [...row.children].map((part) => part.textContent))"
    )
    return dict(rows)


def test_progress_of_0_2_0(reopen):
    shown = progress(reopen(saved(1)))
    tried = {title: text for title, text in shown.items() if text != "Not tried"}
    assert tried == {TITLES["knn"]: "29 of 30 solved", TITLES["naive_bayes"]: "2 of 30 solved"}


def test_progress_and_code_of_0_3_0(reopen, visit, site):
    """The file has that site's storage after some work, what it showed, and the right answers."""
    then = saved(2)
    page = reopen(then["storage"])
    shown = progress(page)
    for name, text in then["shown"].items():
        assert shown[TITLES[name]].split(" of ")[0] == text.split(" of ")[0]  # A kind may grow.
    assert page.evaluate("({ ...localStorage })").items() >= then["storage"].items()
    if not any(site.glob("pyodide-*")):
        missing_browser("The build has no editors. It needs npm and pip.")
    for chapter, code in then["code"].items():
        visit(f"chapters/{chapter}", maths=False)
        expect(page.get_by_label("Your Python code")).to_have_value(code)


def test_a_saved_id_still_names_the_same_problem():
    kinds = {kind.name: kind for kind in ALL_KINDS}
    for id_, answer in saved(2)["answers"].items():
        name, place = id_.split(".")
        problem = next(islice(different_problems(kinds[name], "site"), int(place) - 1, None))
        assert f"{problem.answer:.3g}" == answer, id_
