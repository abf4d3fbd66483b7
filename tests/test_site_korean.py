"""The Korean edition is the same book. These tests hold however much of it is translated."""

import json
import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from faithful import all_catalogues
from messages import all_pages, catalogues, translated_pages
from nplearn.book.catalogue import read_catalogue
from nplearn.book.prose import HANGUL
from tests.test_site import BROKEN_MATHS, SCROLLS_SIDEWAYS, serious_findings
from tests.test_site_practice import CLEAR, variants

CHAPTER = "chapters/01-histogram.html"
PARTS = """figure, .exercise, details.solution, form, .section-mark, .mark-label, div.math, table,
    .cell_input, .answer-hint, .section-number, p:not(form *), tr"""

CUT_OPTIONS = """(menus) => menus.filter((menu) => {
    const room = menu.offsetWidth;
    menu.style.width = "max-content";
    return menu.offsetWidth > room;
}).map((menu) => menu.name)"""


def read(path):
    """Leave out the code, which is slow to parse and is not translated."""
    text = re.sub(r"(?s)<pre>.*?</pre>", "", path.read_text(encoding="utf-8"))
    return BeautifulSoup(text, "html.parser")


@pytest.fixture(scope="module")
def korean(site):
    return {page.stem: read(site / "ko" / "chapters" / f"{page.stem}.html") for page in all_pages()}


def test_each_page_has_the_anchors_and_parts_of_its_english(site, korean):
    for page in translated_pages():
        english, ours = read(site / "chapters" / f"{page.stem}.html"), korean[page.stem]
        for part in english.select("article section[id], article dt[id]"):
            assert ours.find(id=part["id"]), (page.stem, part["id"])
        assert len(ours.article.select(PARTS)) == len(english.article.select(PARTS)), page.stem


def test_links_lead_somewhere_and_large_files_are_shared(site, korean):
    anchors = {name: {"", *(part["id"] for part in page(id=True))} for name, page in korean.items()}
    for name, page in korean.items():
        for address in {e["href"] for e in page(href=True)} | {e["src"] for e in page(src=True)}:
            if not (url := urlsplit(address)).scheme:
                target = site / "ko" / "chapters" / (unquote(url.path) or f"{name}.html")
                assert target.is_file(), (name, address)
                assert unquote(url.fragment) in anchors.get(target.stem, {""}), (name, address)
        for runtime in page.select("script#runtime"):
            assert (site / "ko" / "chapters" / json.loads(runtime.string)["folder"]).is_dir()
    files = {path.suffix for path in (site / "ko").rglob("*")}
    assert not files & {".wasm", ".whl", ".jpeg", ".woff"}


def test_english_is_left_only_where_a_translation_is_missing(korean):
    """So a passage that no catalogue offers to a translator fails here."""
    done = {path: read_catalogue(path).finished() for path in all_catalogues()}
    missing = {
        path.stem: messages.keys() - done.get(path, {}).keys()
        for path, messages in catalogues().items()
    }
    for page in translated_pages():
        sources = [page.stem, "site", *["problems", "questions"] * page.stem.startswith("mock")]
        if not any(missing[source] for source in sources):
            article = korean[page.stem].article
            assert [part.text for part in article.select("[lang=en]")] == []
            assert all(HANGUL.search(picture["alt"]) for picture in article.select("figure img"))


def test_the_edition_says_what_it_is_and_what_stays_english(korean):
    assert {page.html["lang"] for page in korean.values()} == {"ko"}
    noted = {name for name, page in korean.items() if page.select(".edition-note")}
    english = {page.stem for page in all_pages()} - {page.stem for page in translated_pages()}
    assert noted == {"00-introduction", *english}
    assert {korean[name].article.section["lang"] for name in english} == {"en"}
    links = [f'a[href="{name}.html"]' for name in english] + ["a[href*=mybinder]"]
    assert all("(영어)" in link.text for link in korean["00-introduction"].select(", ".join(links)))


def test_the_glossary_is_in_korean_order(korean):
    terms = [term.text.partition(" · ")[0] for term in korean["c-glossary"].select("article dt")]
    hangul = [term for term in terms if HANGUL.match(term)]
    assert len(hangul) > len(terms) / 2
    assert terms[: len(hangul)] == sorted(hangul)


def test_the_switch_keeps_the_place_in_both_directions_and_the_root_the_language(
    visit, no_maths_url
):
    page = visit(CHAPTER, maths=False)
    for section, folder in [("three-defects", "ko/"), ("bias-and-variance", "")]:
        paragraph = page.locator(f"#{section} p:visible").last
        paragraph.evaluate("(p) => p.scrollIntoView({ block: 'start', behavior: 'instant' })")
        page.locator("a.edition").dispatch_event("click")
        expect(page).to_have_url(re.compile(f"{no_maths_url}{folder}{CHAPTER}#"))
        expect(paragraph).to_be_in_viewport()
    for folder in ["ko/", ""]:
        page.goto(f"{no_maths_url}{folder}search.html")
        page.goto(no_maths_url)
        expect(page).to_have_url(f"{no_maths_url}{folder}chapters/00-introduction.html")


def test_a_report_of_a_mistake_names_the_korean_page(korean):
    (report,) = korean["01-histogram"].select("footer a[href*='/issues/new']")
    assert unquote(report["href"]).endswith(f"owner/book/issues/new?title=ko/{CHAPTER}")
    assert HANGUL.search(report.text)


def test_a_korean_chapter_gives_the_command_for_a_korean_sheet(korean):
    assert "--language ko" in korean["01-histogram"].select_one("#another-problem code").text


def test_the_editor_is_in_korean(korean):
    exercise = json.loads(korean["01-histogram"].select_one("form.coding")["data-exercise"])
    assert HANGUL.search(exercise["starter"])
    assert "개수" in json.loads(exercise["cases"])[0]["steps"]


def test_a_korean_chapter_fits_a_phone(visit):
    page = visit("ko/chapters/01-histogram.html")
    expect(page.locator("a.edition")).to_be_in_viewport(ratio=1)
    assert page.locator("article p").first.evaluate("(p) => getComputedStyle(p).wordBreak") == (
        "keep-all"
    )
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    assert not page.evaluate(BROKEN_MATHS)
    assert not serious_findings(page)


@pytest.mark.parametrize("from_disk", [False, True])
def test_progress_and_the_scope_are_shared(visit, site, from_disk):
    id_, question = next(iter(variants(site / "ko", "why_1").items()))
    right = [option["right"] for option in question["options"]].index(True)
    page = visit("chapters/practice.html", from_disk=from_disk, maths=False)
    page.evaluate(CLEAR)
    page.goto(f"{page.url.replace('chapters/', 'ko/chapters/')}?problem=why_1.{id_}")
    page.locator(".practice-options input").nth(right).check()
    page.locator("form.practice").evaluate("(form) => form.requestSubmit()")
    page.locator("form.scope label.scope-core").click()
    page.locator("a.edition").click()
    expect(page.locator(".practice-progress summary")).to_contain_text("solved: 1,")
    expect(page.locator("form.practice")).to_have_attribute("data-problem", f"why_1.{id_}")
    expect(page.locator("html")).to_have_attribute("data-scope", "core")
    page.evaluate(CLEAR)


def test_the_calculator_names_a_level_in_korean(visit):
    page = visit("ko/chapters/a-fraud-example.html", maths=False)
    page.locator(".calculator [name=credit_history]").select_option("arrears")
    expect(page.locator(".calculator-working")).to_contain_text(re.compile(r"[가-힣]\(arrears\)"))
    assert page.locator(".calculator select").evaluate_all(CUT_OPTIONS) == []


def test_a_slider_draws_korean_words_round_its_numbers(visit):
    plot = visit("ko/chapters/02-naive-estimator.html", maths=False).locator(".plot").first
    expect(plot).to_contain_text(HANGUL)
    expect(plot).to_contain_text("3/10 = 0.3")
