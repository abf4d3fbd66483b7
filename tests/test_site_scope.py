"""The switch between "Course notes only" and "Everything"."""

import re
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from nplearn.book.practice.questions import QUESTION_KINDS
from tests.conftest import DESKTOP, PHONE, parsed
from tests.test_site import MATHS_IN_THE_WAY, SCROLLS_SIDEWAYS, serious_findings, settle

CHAPTER, OPTIONAL_CHAPTER = "chapters/01-histogram.html", "chapters/09-local-models.html"
CORE, OPTIONAL = "#three-defects", "#bias-and-variance"
# Notes the scope at the moment when the page's body begins, before anything can be drawn.
FIRST_SCOPE = """new MutationObserver(() => {
    if (document.body) window.firstScope ??= document.documentElement.dataset.scope ?? "none";
}).observe(document, { childList: true, subtree: true })"""
DRAWN = """() => [...document.querySelectorAll("article :is(mjx-math, .plot-marks)")].map((part) =>
    Math.round(part.getBoundingClientRect().width))"""
NOT_PROSE = """.exercise, form, pre, .cell_input, details.hide, .math, .dataframe, .slider-still,
    .headerlink, .toctree-wrapper, img"""
SHOWN_TEXT = """(article, [html, notProse]) => {
    const chapter = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    chapter.querySelectorAll(notProse).forEach((other) => other.remove());
    article.innerHTML = chapter.innerHTML;
    return article.innerText;
}"""

# Follows each link into a fresh copy of its section, and returns the text that then shows.
FOLLOWED = """(article, links) => links.map(([html, anchor, names]) => {
    article.innerHTML = `<section>${html}</section>`;
    const section = article.querySelector(`[id="${anchor}"]`);
    Marks.show(section, names);
    const cells = [...section.querySelectorAll(":scope > .beyond-notes:not(section)")];
    return [section.innerText, new Set(cells.map((cell) => cell.checkVisibility())).size];
})"""


@pytest.fixture
def page(browser):
    """A tab with storage of its own, so that the choice reaches no other test."""
    with browser.new_context(viewport=PHONE, has_touch=True, reduced_motion="reduce") as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.message))
        yield page
    assert errors == []


@pytest.fixture
def short(page, site_url, no_maths_url):
    """Open a page as a reader who chose the short way earlier."""
    page.add_init_script("localStorage['nplearn-scope'] ??= 'core'")

    def short(path, *, maths=True):
        page.goto((site_url if maths else no_maths_url) + path)
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    return short


def test_every_chapter_has_the_switch(site):
    for chapter in site.glob("chapters/0*.html"):
        assert chapter.read_text(encoding="utf-8").count('<form class="scope"') == 1, chapter.name


def test_from_disk_the_keyboard_hides_what_is_optional_and_the_choice_is_kept(page, site):
    page.set_viewport_size(DESKTOP)
    page.add_init_script(FIRST_SCOPE)
    page.route("**/mathjax/**", lambda route: route.fulfill(body=""))
    page.goto((site / CHAPTER).as_uri())
    exercise = page.locator(".exercise", has_text="Uses an optional section").first
    optional = [OPTIONAL, "#further-reading", f".bd-toc a[href='{OPTIONAL}']"]
    optional = [*map(page.locator, [*optional, ".bd-sidenav a[href^='09']"]), exercise]
    for part in optional:
        expect(part).to_be_visible()
    page.evaluate("document.addEventListener('scopechange', () => (window.heard = true))")
    page.get_by_role("radio", name="Everything", checked=True).press("ArrowLeft")
    assert page.evaluate("heard")
    for part in optional:
        expect(part).to_be_hidden()
    expect(page.locator(CORE)).to_be_visible()
    expect(page.locator(".cell_input:visible")).to_have_count(0)
    page.locator(".code-fold:visible summary").first.press("Enter")
    expect(page.locator(".cell_input:visible")).to_have_count(1)

    page.goto((site / OPTIONAL_CHAPTER).as_uri())
    assert page.evaluate("firstScope") == "core"
    expect(page.get_by_role("radio", name="Course notes only")).to_be_checked()


def test_what_was_hidden_is_drawn_as_if_it_never_was(short):
    page = short(CHAPTER)
    page.get_by_role("radio", name="Everything").tap()
    settle(page)
    settle(page)
    assert page.evaluate(MATHS_IN_THE_WAY) == []
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    revealed = page.evaluate(DRAWN)
    short(CHAPTER)
    expect(page.locator(OPTIONAL)).to_be_visible()
    assert revealed == pytest.approx(page.evaluate(DRAWN), abs=1)


def test_a_link_into_hidden_text_shows_that_text_alone(short):
    page = short(f"{CHAPTER}#the-error-at-one-point")
    expect(page.locator("#the-error-at-one-point > h3")).to_be_in_viewport()
    expect(page.locator("#further-reading")).to_be_hidden()
    page.evaluate("location.hash = 'further-reading'")
    expect(page.locator("#further-reading > h2")).to_be_in_viewport()
    expect(page.locator("html")).to_have_attribute("data-scope", "core")


@pytest.mark.parametrize("place", ["section.beyond-notes > p", "div.beyond-notes > p"])
def test_a_search_result_in_hidden_text_shows_it(short, site, place):
    chapter, line = next(
        (path.name, line)
        for path in sorted(site.glob("chapters/0*.html"))
        for line in parsed(path).select(place)
        if re.search(r"( [a-z]+){6} ", line.text) and "section-mark" not in line.get("class", [])
    )
    phrase = re.search(r"( [a-z]+){6} ", line.text)[0].strip()
    page = short(f"search.html?q={phrase}")
    page.locator(f"#search-results > li > a[href*='{chapter}']").first.click()
    expect(page.locator(".beyond-notes mark.found").first).to_be_in_viewport(timeout=30_000)


def own_text(section, hidden=True):
    """The words under a section's own heading, with or without its optional cells."""
    parts = section.find_all(lambda part: part.name != "section", recursive=False)
    shown = [part for part in parts if hidden or "beyond-notes" not in part.get("class", [])]
    return " ".join(" ".join(part.text for part in shown).lower().split())


def glossary_links(site):
    """Yield each link's section, with the names of its entry."""
    for term in parsed(site / "chapters" / "c-glossary.html").select("article dt"):
        names = [name.strip() for name in re.findall(r"[^\s(),·][^(),·]*", term.text)]
        for link in term.find_next_sibling("dd").select("a"):
            address = urlsplit(link["href"])
            article = parsed(site / "chapters" / address.path).article
            yield article.find(id=address.fragment) if address.fragment else article.section, names


def is_hidden(section):
    return any("beyond-notes" in part.get("class", []) for part in [section, *section.parents])


@pytest.mark.parametrize("edition", ["", "ko/"])
def test_each_link_of_the_glossary_shows_its_term_and_all_optional_cells_or_none(
    short, site, edition
):
    page = short(f"{edition}chapters/c-glossary.html", maths=False)
    # A section with no optional cell shows whole, as the test of a link into hidden text checks.
    links = [
        (section, names)
        for section, names in glossary_links(site / edition)
        if own_text(section) != own_text(section, hidden=False)
    ]
    expect(page.locator("dd a:not([href*='?mark='])")).to_have_count(0)
    given = [(str(section), section["id"], names) for section, names in links]
    followed = page.locator("article").evaluate(FOLLOWED, given)
    assert len(followed) > 10
    for (section, names), (text, states) in zip(links, followed, strict=True):
        named = [name for name in map(str.lower, names) if f" {name}" in own_text(section)]
        assert not named or any(name in text.lower() for name in named), (section["id"], names)
        assert states == 1, section["id"]


def test_each_question_of_the_core_links_to_text_that_shows_its_terms(site):
    terms = defaultdict(set)
    for section, (english, *_others) in glossary_links(site):
        terms[id(section)].add(english.lower())
    questions = [question for kind in QUESTION_KINDS if kind.core for question in kind.questions]
    assert questions
    for question in questions:
        section = parsed(site / "chapters" / f"{question.kind.page}.html").find(id=question.anchor)
        assert not is_hidden(section), question.name
        right = next(option for option in question.options if option.right)
        asked = f"{question.text} {right.text} {right.reply}".lower()
        needed = [
            term for term in terms[id(section)] if term in asked and term in own_text(section)
        ]
        assert [term for term in needed if term not in own_text(section, False)] == [], (
            question.name
        )


def test_an_optional_chapter_says_why_it_is_empty_and_can_be_shown(short):
    page = short(OPTIONAL_CHAPTER, maths=False)
    expect(page.locator("article h2:visible")).to_have_count(0)
    expect(page.get_by_text("This whole chapter goes beyond")).to_be_visible()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Show this chapter").tap()
    expect(page.locator("article h2:not(:visible)")).to_have_count(0)
    expect(page.get_by_text("This whole chapter goes beyond")).to_be_hidden()
    page.locator("#recap > h2").scroll_into_view_if_needed()
    page.reload()
    expect(page.locator("#recap > h2")).to_be_in_viewport()


def test_paper_follows_the_switch(short):
    page = short(CHAPTER, maths=False)
    page.emulate_media(media="print")
    expect(page.locator(CORE)).to_be_visible()
    for part in [OPTIONAL, "form.scope", ".cell_input"]:
        expect(page.locator(f"{part}:visible")).to_have_count(0)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".exercise:has(form.coding) .solution .cell_input")).to_be_visible()


def test_without_javascript_everything_shows(browser, site_url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(site_url + CHAPTER)
        expect(page.locator(OPTIONAL)).to_be_visible()
        expect(page.locator(".code-fold + .cell_input").first).to_be_visible()
        expect(page.locator(":is(form.scope, .code-fold):visible")).to_have_count(0)


def test_the_core_has_at_most_8000_words(short, site):
    page, counts = short("chapters/h-bibliography.html"), {}
    for chapter in sorted(site.glob("chapters/0[0-7]*.html")):
        # The browser says what is left, by the same styles that a reader has.
        text = page.locator("article").evaluate(SHOWN_TEXT, [chapter.read_text("utf-8"), NOT_PROSE])
        counts[chapter.stem] = len(re.findall(r"[^\W\d_][\w'’-]*", text))
    print(counts, sum(counts.values()))
    assert len(counts) == 8
    assert min(counts.values()) > 300, counts
    assert sum(counts.values()) <= 8000, counts
