"""Search takes a student from a term of the course notes to the section that teaches it."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import parsed

CHAPTERS = Path(__file__).parents[1] / "chapters"
NOTES = tomllib.loads(Path(__file__).with_name("search_terms.toml").read_text(encoding="utf-8"))
TERMS = {
    " ".join(term.split()): sections.split()
    for sections, listed in NOTES.items()
    for term in listed.split(";")
}
# Each of these once found nothing, or the wrong passage.
MUST_BE_FOUND = """k-NN은; student-t에; naive bayes를; PDF를; bin의; 초구라는; 민감하다; 전역적인;
    t분포; KS검정; 커널추정량; 확률이 0; 대칭; 절편; 람다; 가장 가까운 이웃; 클러스터링;
    히스토그램 단점; drop-off; sample size -1; ACC; CH"""
# Types each query, and returns the first three links.
FIRST_THREE = """(box, queries) => queries.map((query) => {
    box.value = query;
    box.form.requestSubmit();
    const links = [...document.querySelectorAll("#search-results > li > a")];
    return links.slice(0, 3).map((link) => link.href);
})"""


def search(page, query):
    box = page.locator(".book-search input")
    box.fill(query)
    box.press("Enter")
    expect(page.locator("#search-status")).to_contain_text(f"“{query}”")
    return page.locator("#search-results > li")


@pytest.fixture
def page(visit):
    return visit("search.html")


def first_three(page, *queries):
    found = page.locator(".book-search input").evaluate(FIRST_THREE, queries)
    return [[re.sub(r".*/chapters/\w+-|\.html[^#]*", "", link) for link in one] for one in found]


@pytest.mark.parametrize("edition", ["", "ko/"])
def test_95_percent_of_the_notes_terms_find_their_section_among_the_first_three(visit, edition):
    found = dict(zip(TERMS, first_three(visit(f"{edition}search.html"), *TERMS), strict=True))
    missed = {term: links for term, links in found.items() if not set(links) & set(TERMS[term])}
    print(f"{len(TERMS) - len(missed)} of {len(TERMS)}", missed)
    assert len(missed) <= 0.05 * len(TERMS), missed
    required = {term.strip() for term in MUST_BE_FOUND.split(";")}
    assert required - (TERMS.keys() - missed.keys()) == set()


@pytest.mark.parametrize("chapter", sorted(path.stem for path in CHAPTERS.glob("0*.ipynb")))
def test_the_glossary_has_each_key_term_in_the_chapters_korean(site, chapter):
    def read(name):
        return parsed(site / "chapters" / f"{name}.html")

    entries = [term.text.split(" · ") for term in read("c-glossary").select("article dt")]
    korean = {name for _, names in entries for name in names.split(", ")}
    cells = read(chapter).select("#recap td:nth-child(2)")
    assert cells
    assert {name for cell in cells for name in cell.text.strip().split(", ")} - korean == set()


def test_excerpts_are_prose(page):
    queries = ["bandwidth", "answer", "hint", "the sum of", "frac", "density", "slider", "still"]
    text = " ".join(item for query in queries for item in search(page, query).all_inner_texts())
    assert (
        re.findall(r"\\[a-z(\[]|\$|Show the code|not loaded|Your answer|Exercise \d+\.\d+:", text)
        == []
    )


def test_a_hint_is_not_given_away(site):
    chapter = parsed(next(site.glob("chapters/01-*.html")))
    table = (site / "_static" / "search-terms.js").read_text(encoding="utf-8")

    def phrase(selector):
        found = (re.search(r"([a-z]+ ){5}", part.text) for part in chapter.select(selector))
        return next(filter(None, found))[0]

    assert phrase("#three-defects > p") in table
    assert phrase(".answer-hint") not in table


@pytest.mark.parametrize(
    ("query", "highlight"),
    [
        ("Laplace smoothed probabilities", "Laplace smooth"),
        ("Mahalonobis", "Mahalanobis"),
        ("대역폭", "bandwidth|대역폭"),
        ("759.07", r"759\.07"),
        ("predict_log_proba", "predict_log_proba"),
        ("Parzen.pdf", "pdf"),
        ("exercise 1.2", r"Exercise 1\.2:"),
    ],
)
def test_a_result_opens_with_the_term_highlighted_in_view(page, query, highlight):
    search(page, query).first.locator("> a").click()
    mark = page.locator(".found").first
    expect(mark).to_have_text(re.compile(highlight, re.I))
    page.wait_for_load_state()
    page.evaluate("window.MathJax?.startup.promise")
    expect(mark).to_be_in_viewport()


def test_the_search_button_leads_to_the_results(visit):
    page = visit("chapters/h-bibliography.html")
    page.locator(".search-button__button:visible").first.click()
    page.locator("dialog[open] input[type=search]").fill("kernel")
    page.keyboard.press("Enter")
    results = page.locator("#search-results > li")
    expect(results.first.locator("mark")).to_contain_text("커널")
    more = page.get_by_role("button", name="More results")
    while more.is_visible():
        count = results.count()
        more.click()
        expect(results.nth(count).locator("> a")).to_be_focused()
    expect(page.locator("#search-status")).to_contain_text(f"{results.count()} sections")


def test_endings_spaces_and_a_slip_of_one_letter_change_nothing(page):
    same = {
        "표준편차를": "표준 편차",
        "대역폭에서는": "대역폭",
        "밀도가": "밀도",
        "정규분포": "정규 분포",
        "히스토그램의문제점": "히스토그램 문제점",
        "가장가까운이웃": "가장 가까운 이웃",
        "outlier라는": "outliers",
        "bandwith": "bandwidth",
        "kernle": "kernel",
    }
    assert all(found := first_three(page, *same))
    assert found == first_three(page, *same.values())


def test_a_word_is_found_only_from_its_start_and_a_hidden_name_stays_hidden(page):
    assert not any(
        "비대칭" in mark for mark in search(page, "대칭").locator("mark").all_inner_texts()
    )
    assert "search:" not in search(page, "계산량").first.inner_text()


@pytest.mark.parametrize("query", ["Parzen", "확률", "classifier", "the sum"])
def test_the_core_comes_first(page, query):
    expect(search(page, query).first.locator("small")).to_have_text(re.compile(r"^[^89]|^$"))
    expect(page.locator("#search-results > li").first.locator(".mark-label")).to_have_count(0)


def test_a_word_that_is_not_there_finds_nothing_but_another_ending_does(page):
    for query in ["zzzzq", "xylophone", "큐큐큐"]:
        expect(search(page, query)).to_have_count(0)
    for query in ["erupting", "Härdle", "hardle"]:
        expect(search(page, query).first).to_be_visible()
    search(page, "kernel qqqq")
    expect(page.locator("#search-status")).to_contain_text("Not in the book: qqqq.")


def test_the_glossary_link_opens_the_entry(page):
    search(page, "표준편차").first.get_by_role("link", name="Glossary").click()
    expect(page.locator("dt:target")).to_contain_text("standard deviation")
    expect(page.locator("dt:target")).to_be_in_viewport()


def test_a_query_stays_text(page):
    search(page, "<b>zzz</b> (")
    expect(page.locator("#search-status b")).to_have_count(0)


def test_from_disk_the_whole_text_is_searched(visit):
    expect(search(visit("search.html", from_disk=True), "erupting").first).to_contain_text("erupt")
