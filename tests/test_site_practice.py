"""The practice problems on the site, the mock exam and the formula sheet."""

import html
import json
import re
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mock_exam import pages
from nplearn.book.practice import ALL_KINDS, KINDS
from nplearn.book.practice.questions import QUESTION_KINDS
from nplearn.book.practice.sheet import different_problems
from pdf import PAPER, count_pages
from tests.conftest import DESKTOP
from tests.test_site import (
    BROKEN_MATHS,
    CUT_OFF,
    MATHS_IN_THE_WAY,
    SCROLLS_SIDEWAYS,
    serious_findings,
)

CHAPTERS = Path(__file__).parents[1] / "chapters"
REFUSE_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw Error(); } })"""
CLEAR = "localStorage.clear(), sessionStorage.clear()"
# A browser's storage after solving problems on the site of version 0.2.0.
VERSION_1 = json.loads((Path(__file__).parent / "progress-version-1.json").read_text("utf-8"))


@pytest.fixture
def start(visit):
    """Open a page as a new reader."""

    def start(path="chapters/practice.html", **options):
        visit("chapters/h-bibliography.html", **options).evaluate(CLEAR)  # A quick page.
        page = visit(path, **options)
        pages_used.append(page)
        return page

    pages_used = []
    yield start
    for page in pages_used:
        page.evaluate(CLEAR)


def variants(site, name):
    script = (site / "_static" / "practice" / f"{name}.js").read_text(encoding="utf-8")
    return json.loads(script[script.index("{") : script.rindex(")")])


def shown(page, site):
    expect(page.locator(".practice-question")).to_be_visible()
    name, id_ = page.locator("form.practice").get_attribute("data-problem").split(".")
    return variants(site, name)[id_] | {"kind": name, "id": id_}


def another(page, site, name):
    """Ask for a problem by keyboard, and return it."""
    page.locator("form.practice select").select_option(name)
    page.get_by_role("button", name="Another problem").press("Enter")
    expect(page.locator(".practice-question")).to_be_focused()
    return shown(page, site)


def solved(problem):
    """Return the same problem as the package draws it."""
    kind = next(kind for kind in KINDS if kind.name == problem["kind"])
    return next(islice(different_problems(kind, "site"), int(problem["id"]) - 1, None))


def reply(page, typed):
    page.get_by_label("Final answer").fill(typed)
    page.keyboard.press("Enter")
    return page.locator(".practice-verdict").inner_text()


def choose(page, place):
    page.locator(".practice-options input").nth(place).check()
    page.locator("form.practice").get_by_role("button", name="Check").click()
    return page.locator(".practice-verdict").inner_text()


def progress(page, title):
    return page.locator(".practice-progress li", has_text=title).locator("span")


def offered(page):
    options = page.locator("form.practice optgroup option")
    return options.evaluate_all("(options) => options.map((option) => option.value)")


def test_the_stored_pages_are_current():
    for page, text in pages():
        assert page.read_text(encoding="utf-8") == text, "Run chapters/_tools/mock_exam.py."
    listed = (CHAPTERS / "practice.md").read_text(encoding="utf-8")
    assert [kind.name for kind in ALL_KINDS if f"`{kind.name}`" not in listed] == []


def test_each_chapter_offers_its_kinds_at_its_end(site):
    for path in site.glob("chapters/0[0-9]-*.html"):
        chapter = int(path.name[:2])
        ending = path.read_text(encoding="utf-8").partition('id="another-problem">')[2]
        kinds = json.loads(html.unescape(re.search(r'data-kinds="(.*?)"', ending)[1]))
        names = [kind.name for kind in ALL_KINDS if kind.chapter == chapter]
        assert [kind["name"] for kind in kinds] == names != []
        assert all(kind["ids"] == list(variants(site, kind["name"])) for kind in kinds)
        assert re.findall(r'<section[^>]* id="(.*?)"', ending) == ["next"] * (chapter > 0)


def test_each_question_links_to_a_heading_of_the_site(site):
    for kind in QUESTION_KINDS:
        for question in variants(site, kind.name).values():
            page, anchor = re.search(r'href="(.*?)#(.*?)"', question["reading"]).groups()
            assert f' id="{anchor}"' in (site / "chapters" / page).read_text(encoding="utf-8")


def test_from_disk_it_loads_on_request_names_a_mistake_and_remembers(start, visit, site):
    page = start("chapters/02-naive-estimator.html", from_disk=True)
    loaded = page.locator("script[src*='/practice/']")
    expect(loaded).to_have_count(0)
    problem = solved(another(page, site, "naive_estimator"))
    page.keyboard.press("Tab")
    expect(page.get_by_label("Final answer")).to_be_focused()
    unread = reply(page, "<b>two</b>")
    expect(progress(page, "The naive estimator")).to_have_text("Not tried")
    unnamed = reply(page, "-5")
    named = {reply(page, f"{value:.3g}") for value in problem.mistakes.values()}
    assert len(named) >= 3 and not named & {unread, unnamed}
    expect(progress(page, "The naive estimator")).to_have_text("1 missed, 0 of 30 solved")
    assert reply(page, f"{problem.answer:.3g}") == "Correct."

    visit("chapters/practice.html", from_disk=True, maths=False)
    expect(progress(page, "The naive estimator")).to_have_text("1 of 30 solved")
    page.get_by_text("Your progress. Kinds solved: 1, missed: 0").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget").click()
    page.reload()
    expect(progress(page, "The naive estimator")).to_have_text("Not tried")


def test_a_problem_survives_a_reload_has_a_link_and_follows_the_menu(start, site):
    page = start()
    problem, verdict = another(page, site, "knn"), page.locator(".practice-verdict")
    said = reply(page, "-5")
    page.reload()
    assert shown(page, site) == problem
    expect(page.get_by_label("Final answer")).to_have_value("-5")
    expect(verdict).to_have_text(said)
    page.get_by_label("Final answer").press("1")
    expect(verdict).to_be_empty()

    link = page.get_by_role("link", name="Link to this problem").get_attribute("href")
    page.locator("form.practice select").select_option("laplace")
    expect(page.locator(".practice-question")).to_contain_text("Laplace smoothing (")
    expect(page.get_by_label("Final answer")).to_have_value("")
    page.goto(link)
    assert shown(page, site) == problem
    expect(page.locator(".practice-question")).to_be_in_viewport()
    page.goto(link.replace(f"knn.{problem['id']}#another-problem", "parzen.1"))
    expect(page.locator(".practice-question")).to_be_focused()
    page.goto(link.replace("knn.", "knn.99"))
    expect(page.locator(".practice-notice")).to_contain_text("no problem with that link")


def test_a_question_counts_at_the_first_choice_and_a_miss_is_offered_again(start, site):
    page = start("chapters/01-histogram.html?problem=why_1.two-origins")
    options, status = shown(page, site)["options"], progress(page, "Reasons")
    assert page.locator(".practice-question img").evaluate("(image) => image.naturalWidth")
    right = [option["right"] for option in options].index(True)
    for place in sorted(range(4), key=lambda place: place == right):
        said = choose(page, place)
        assert said.startswith("Correct." if place == right else "Not this one.")
        assert options[place]["reply"].partition("<")[0].strip() in said
    page.reload()
    assert choose(page, right).startswith("Correct.")
    expect(status).to_contain_text("1 missed, 0 of")
    assert not page.evaluate(SCROLLS_SIDEWAYS)

    page.locator(".practice-verdict a").click()
    expect(page.locator("#three-defects > h2")).to_be_in_viewport()
    page.get_by_role("button", name="Retry a missed problem (1)").click()
    expect(page.locator(".practice-notice")).to_have_text("You missed this one before.")
    choose(page, right)
    expect(status).to_have_text(re.compile(r"^1 of \d+ solved"))


def test_an_answer_copied_from_the_solution_does_not_count(start, site):
    page = start(maths=False)
    problem = solved(another(page, site, "knn"))
    page.locator("details.solution summary").press("Enter")
    assert reply(page, f"{problem.answer:.3g}") == "Correct."
    expect(progress(page, "The k-NN estimate")).to_have_text("1 missed, 0 of 30 solved")


# One result is refused, one is stored, and then another tab stores a third.
AFTER_A_STORAGE_ERROR = """() => {
    const kind = { name: "knn", ids: ["1", "2", "3"] }, key = "nplearn-progress-knn";
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = () => { throw new Error("full"); };
    PracticeProgress.record(kind, "1", "solved");
    Storage.prototype.setItem = setItem;
    PracticeProgress.record(kind, "2", "solved");
    localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), 3: "solved" });
    return PracticeProgress.of(kind).solved;
}"""


def test_progress_follows_the_storage_again_after_an_error(start):
    assert start(maths=False).evaluate(AFTER_A_STORAGE_ERROR) == ["1", "2", "3"]


def test_course_notes_only_offers_the_core(start, site):
    page = start(maths=False)
    assert offered(page) == [kind.name for kind in ALL_KINDS]
    another(page, site, "bic")
    page.get_by_label("Final answer").fill("0.25")
    page.locator("form.scope").get_by_text("Course notes only").click()
    assert offered(page) == [kind.name for kind in ALL_KINDS if kind.core]
    expect(page.locator("[name=answer]:visible")).to_have_value("0.25")  # The work stays.
    expect(progress(page, "BIC")).to_have_count(0)
    page.reload()
    assert offered(page) == [kind.name for kind in ALL_KINDS if kind.core]


def test_progress_that_version_1_saved_still_counts(start, site):
    page = start(maths=False)
    page.evaluate("(saved) => Object.assign(localStorage, saved)", VERSION_1)
    page.reload()
    expect(progress(page, "The k-NN estimate")).to_have_text("29 of 30 solved")
    expect(progress(page, "A naive Bayes decision")).to_have_text("2 of 30 solved")
    problem = another(page, site, "knn")
    assert problem["id"] == "12"  # The one that is left.
    reply(page, f"{solved(problem).answer:.3g}")
    page.get_by_role("button", name="Next problem").click()
    expect(page.locator(".practice-notice")).to_have_text("You have solved this one before.")
    expect(progress(page, "The k-NN estimate")).to_have_text("30 of 30 solved")


def test_with_no_storage_it_sets_every_problem_once(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(REFUSE_STORAGE)
        page.goto((site / "chapters" / "practice.html").as_uri())
        page.locator("form.practice select").select_option("knn")
        problem = shown(page, site)
        assert reply(page, str(solved(problem).answer)) == "Correct."
        expect(progress(page, "The k-NN estimate")).to_have_text("1 of 30 solved")
        rest = page.locator("form.practice").evaluate("""async (form) => {
            const ids = [];
            while (ids.length < 29) {
                await new Promise((done) => setTimeout(done, 0, form.next.click()));
                ids.push(form.dataset.problem.split(".")[1]);
            }
            return ids;
        }""")
        assert {problem["id"], *rest} == set(variants(site, "knn"))
        page.reload()
        assert shown(page, site)["id"] == rest[-1]


def test_the_longest_solution_of_each_kind_fits_a_phone(start, site):
    page = start()
    another(page, site, "naive_bayes")
    page.locator("details.solution summary").press("Enter")
    expect(page.locator("details.solution mjx-math").first).to_be_visible()
    longest = [
        max((one["question"] + one["solution"] for one in variants(site, k.name).values()), key=len)
        for k in KINDS
    ]
    page.locator("details.solution > div").evaluate(
        "(box, html) => { box.innerHTML = html; return MathJax.typesetPromise([box]); }",
        "".join(longest),
    )
    assert not re.search(r"[$\\*]|---", page.locator("form.practice").inner_text())
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    for faults in (BROKEN_MATHS, CUT_OFF, MATHS_IN_THE_WAY):
        assert page.evaluate(faults) == []
    another(page, site, "laplace")
    page.locator("details.solution summary").press("Enter")
    page.get_by_text("Your progress").click()
    assert serious_findings(page) == []
    another(page, site, "why_4")
    choose(page, 0)
    assert serious_findings(page) == []


def test_the_formula_sheet_prints_on_one_page(visit):
    page = visit("chapters/formula-sheet.html", DESKTOP)
    assert [count_pages(page.pdf(**PAPER | {"format": to})) for to in ("A4", "Letter")] == [1, 1]
