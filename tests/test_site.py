"""The built site, as a reader meets it in Chromium."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import build
from tests.conftest import DESKTOP, PHONE, WITHDRAWN, parsed

ROOT = Path(__file__).parents[1]
PAGES = re.findall(r"chapters/(\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))

# Text that runs off the screen with no box to scroll it back.
CUT_OFF = """() => [...document.querySelectorAll(
    "article :is(p, li, pre, table, img, dt, mjx-math, .slider-live)"
)].filter((element) => {
    if (!element.checkVisibility()) return false;
    let right = element.getBoundingClientRect().right, left = element.getBoundingClientRect().left;
    for (let box = element.parentElement; !box.matches("article"); box = box.parentElement) {
        const edges = box.getBoundingClientRect();
        if (left < edges.left - 20 && box.matches(".math")) return true;
        if (getComputedStyle(box).overflowX === "auto") right = Math.min(right, edges.right);
    }
    return right > innerWidth + 1;
}).map((element) => element.textContent.slice(0, 60))"""
SCROLLS_SIDEWAYS = """() => [document.documentElement, document.querySelector(
    ".bd-article-container"
)].some((box) => box.scrollWidth > box.clientWidth + 1)"""
CLIPPED_LINKS = """() => [...document.querySelectorAll(".prev-next-area a")].filter((link) =>
    link.scrollWidth > link.clientWidth).map((link) => link.innerText)"""
OFF_CENTRE = """() => [...document.querySelectorAll(":not(.numbered) > div.math")].filter((box) => {
    const outer = box.getBoundingClientRect();
    const inner = box.querySelector("mjx-math").getBoundingClientRect();
    return outer.right - inner.right > inner.left - outer.left + 2;
}).map((box) => box.textContent)"""
# Whatever holds back a part of itself, with no words to say so.
HIDES_WITHOUT_A_CUE = """() => [...document.querySelectorAll(
    "article :is(.math, .output, .output *:has(> pre), pre:not(form *), div:has(> table), dt)"
)].filter((box) =>
    box.scrollWidth > box.clientWidth && getComputedStyle(box).overflowX !== "visible"
    && !(getComputedStyle(box, "::before").content.includes("Scroll") && box.tabIndex === 0)
).map((box) => box.textContent.slice(0, 60))"""
# A formula that has a scrollbar, is a Tab stop, or lies across its neighbour.
MATHS_IN_THE_WAY = """() => [...document.querySelectorAll("article .math")].filter((box) =>
    box.offsetHeight > box.clientHeight + 1 || box.matches("[tabindex='0'], :has([tabindex='0'])")
    || box.querySelector("mjx-math").offsetWidth > box.clientWidth + 1
).map((box) => box.textContent)"""
# MathJax shows an unknown command in red, and leaves what it never parsed as text.
BROKEN_MATHS = """() => [...document.querySelectorAll("article .math")].filter((maths) =>
    !maths.querySelector("mjx-math") || maths.querySelector("mjx-merror, [style*='color: red']")
).map((maths) => maths.textContent)"""

# axe measures each element, and most are parts of maths or plots, with nothing to read, or tokens
# of code. Within a block of code, one token of each colour stands for the rest.
THIN_OUT = """() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const boxes = all("mjx-container").map((maths) => [maths, maths.getBoundingClientRect()]);
    for (const [maths, { width, height }] of boxes) {
        maths.style.cssText = `display: inline-block; width: ${width}px; height: ${height}px`;
        maths.replaceChildren("x");
    }
    all(".plot svg").forEach((plot) => plot.remove());
    for (const code of all(".highlight pre")) {
        const kinds = new Set();
        for (const token of all("span", code)) {
            if (kinds.has(token.className)) token.replaceWith(token.textContent);
            kinds.add(token.className);
        }
        code.normalize();
    }
}"""
# Contrast is most of axe's work. Once a text has passed, so has any other in the same colours and
# letters, inside the same kinds of element. Only a pass is reused: in any doubt axe measures again.
REUSE_PASSES = """() => {
    const check = axe._audit.checks["color-contrast"], measure = (check.measure ??= check.evaluate);
    const passed = new Set(), looks = new Map([[null, ""]]);
    const properties = `color -webkit-text-fill-color background opacity filter mix-blend-mode
        font-size font-weight text-shadow position transform`.split(/\\s+/);
    function look(element) {
        if (!looks.has(element)) {
            const style = getComputedStyle(element), { localName, classList } = element;
            const own = properties.map((name) => style.getPropertyValue(name));
            looks.set(element, [look(element.parentElement), localName, classList, own].join());
        }
        return looks.get(element);
    }
    check.evaluate = function (element, ...rest) {
        if (passed.has(look(element))) return true;
        let ratio; // A text that is out of sight passes with no ratio, and stands for no other.
        const data = (found) => ((ratio = found?.contrastRatio), this.data(found));
        const verdict = measure.call({ ...this, data }, element, ...rest);
        if (verdict === true && ratio) passed.add(look(element));
        return verdict;
    };
}"""
# Every finding has its rule's impact, so the milder rules need not run.
SERIOUS_FINDINGS = """async () => {
    const mild = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(mild.map((rule) => [rule.id, { enabled: false }]));
    rules["label-content-name-mismatch"] = { enabled: true };
    const found = await axe.run({ rules, resultTypes: ["violations"], preload: false });
    return found.violations.map(({ id, nodes: [node] }) => [id, node.html, node.failureSummary]);
}"""
# Each picture's height over its width: in its file, as the page declares it, and as drawn.
SHAPES = """(pictures) => Promise.all(pictures.map((p) => p.decode().then(() => [
    p.naturalHeight / p.naturalWidth,
    p.getAttribute("height") / p.getAttribute("width"),
    p.offsetHeight / p.offsetWidth,
])))"""
# For each slider, how many different drawings its frames give.
DRAWINGS = """() => [...document.querySelectorAll("figure:has(+ .slider-still)")].map((figure) => {
    const input = figure.querySelector("input"), drawings = new Set();
    for (let i = 0; i <= input.max; i++) {
        input.value = i;
        input.dispatchEvent(new Event("input"));
        drawings.add(figure.querySelector(".plot").innerHTML);
    }
    return [drawings.size, Number(input.max) + 1, /NaN|undefined|Infinity/.test([...drawings])];
})"""
# Each text of a slider's frames, as paper gets them, that runs out of its panel at the right.
CUT_TITLES = """() => (Sliders.addEveryFrame(), [...document.querySelectorAll(
    ".slider-frames text[fill]"
)]).filter((text) => text.getBoundingClientRect().right
    > text.closest("svg").getBoundingClientRect().right + 2).map((text) => text.textContent)"""
TALLEST_SLIDER = """() => Math.max(...[...document.querySelectorAll(".slider-live")].map(
    (slider) => slider.offsetHeight))"""
# Each value of a table that can be read at one end, and lies under another cell at the other.
CUT_VALUES = """(box) => [...box.querySelectorAll("tbody td")].filter((cell) => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const { left, right, top } = text.getBoundingClientRect();
    const [start, end] = [left + 1, right - 1].map((x) => document.elementFromPoint(x, top + 5));
    const isDrawn = getComputedStyle(cell).color !== "rgba(0, 0, 0, 0)";
    return isDrawn && start !== end && [start, end].includes(cell);
}).map((cell) => cell.textContent)"""
LOSE_ROW_NAMES = """() => [...document.querySelectorAll(
    ".scrolls .dataframe tbody th:first-child"
)].filter((name) =>
    getComputedStyle(name).position !== "sticky" || name.offsetWidth > 0.6 * innerWidth
).map((name) => name.textContent)"""
FILTERS = "(pictures) => pictures.map((picture) => getComputedStyle(picture).filter)"
AXE = Axe().axe_script


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def unfold(page):
    page.locator("article details").evaluate_all("all => all.forEach((d) => (d.open = true))")
    settle(page)


def assert_every_frame_draws(page):
    sliders = page.evaluate(DRAWINGS)
    assert sliders
    for drawings, frames, broken in sliders:
        assert drawings >= frames - 1  # A shift by a whole bin ends where it began.
        assert not broken


def serious_findings(page):
    page.evaluate(THIN_OUT)
    page.evaluate(f"window.axe || (() => {{{AXE}\n}})()")
    page.evaluate(REUSE_PASSES)
    return page.evaluate(SERIOUS_FINDINGS)


@pytest.fixture(scope="module")
def pages(site):
    paths = [*site.glob("*.html"), *site.glob("chapters/*.html")]
    return {path.resolve(): parsed(path) for path in paths}


def test_links_and_anchors(site, pages):
    anchors = {path: {"", *(e["id"] for e in page(id=True))} for path, page in pages.items()}
    broken = set()
    for path, page in pages.items():
        for address in {e["href"] for e in page(href=True)} | {e["src"] for e in page(src=True)}:
            url = urlsplit(address)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            found = target.is_file() and unquote(url.fragment) in anchors.get(target, {""})
            if not (url.scheme or (found and target.is_relative_to(site.resolve()))):
                broken.add((path.name, address))
    assert {path.stem for path in pages} >= set(PAGES)
    assert broken == set()


def test_a_withdrawn_page_is_gone(site):
    assert [name for name in WITHDRAWN if (site / name).exists()] == []


def test_a_listed_page_that_is_absent_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(build, "listed_pages", lambda: ["chapters/absent"])
    with pytest.raises(SystemExit, match=r"_toc\.yml lists chapters/absent"):
        build.main(tmp_path)


def test_every_extension_is_listed():
    listed = re.findall(r"site_\w+(?=:)", (ROOT / "_config.yml").read_text(encoding="utf-8"))
    assert sorted(listed) == sorted(path.stem for path in ROOT.glob("chapters/_*/site_*.py"))


def test_figure_numbers_start_with_their_chapter(pages):
    for path, page in pages.items():
        chapter = path.stem.split("-")[0].lstrip("0").upper()
        for n, number in enumerate(page.select("figure .caption-number"), 1):
            assert number.text.strip() == f"Figure {chapter}.{n}.".replace(" .", " ")


def test_no_line_can_start_with_the_punctuation_after_maths(pages):
    maths = [span for page in pages.values() for span in page.select("article span.math")]
    stops = [span for span in maths if str(span.next_sibling).startswith(tuple(".,;:?)"))]
    assert stops
    assert [span for span in stops if "unbroken" not in span.parent.get("class", [])] == []


@pytest.mark.parametrize("name", PAGES)
def test_page(visit, name):
    page = visit(f"chapters/{name}.html")
    expect(page.locator("details.solution[open]")).to_have_count(0)
    unfold(page)
    assert page.evaluate(BROKEN_MATHS) == []
    prose = page.locator("article :is(p, td):not(:has(code))").all_inner_texts()
    assert [text for text in prose if re.search(r"\$\$|\\[a-z]{2,}|\]\(|\*\*", text)] == []
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(CLIPPED_LINKS) == []
    assert page.evaluate(OFF_CENTRE) == []
    assert page.evaluate(HIDES_WITHOUT_A_CUE) == []
    assert page.evaluate(LOSE_ROW_NAMES) == []
    assert page.evaluate(MATHS_IN_THE_WAY) == []
    if name[0].isdigit():
        assert_every_frame_draws(page)
        assert page.evaluate(TALLEST_SLIDER) <= PHONE["height"] - 60  # Under the page's header.
        page.emulate_media(media="print")
        assert page.evaluate(CUT_TITLES) == []
        page.emulate_media(media="null")
    assert serious_findings(page) == []


# Each page's text has been checked in the light theme, and the sidebars are the same on all.
@pytest.mark.parametrize(("name", "themes"), [(PAGES[1], ["light", "dark"]), ("e-api", ["dark"])])
def test_themes_on_a_desktop(visit, name, themes):
    page = visit(f"chapters/{name}.html", DESKTOP)
    expect(page.locator(".bd-header-article .search-button")).to_be_in_viewport()
    unfold(page)
    assert page.evaluate(MATHS_IN_THE_WAY) == []
    for theme in themes:
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        for picture in page.locator("figure img").evaluate_all(FILTERS):
            assert re.fullmatch(r"none|brightness\(0\.9\d*\)", picture)
        assert serious_findings(page) == []


def test_axe_notices_a_faint_colour_in_code(visit):
    page = visit("chapters/b-common-slips.html", maths=False)
    page.add_style_tag(content=".highlight .s2 { color: #ccc !important; }")
    assert [finding[0] for finding in serious_findings(page)] == ["color-contrast"]


@pytest.mark.parametrize("fault", ["color: #ccc", "background: #333", "opacity: 0.2"])
def test_axe_notices_one_faint_paragraph_after_many_clear_ones(visit, fault):
    page = visit("chapters/h-bibliography.html")
    paragraphs = "<p>Clear text</p>" * 5 + f"<p style='{fault}'>Faint text</p>"
    page.locator("article").evaluate("(article, html) => (article.innerHTML = html)", paragraphs)
    ((rule, html, _),) = serious_findings(page)
    assert rule == "color-contrast" and "Faint" in html


def test_pictures_keep_their_room_and_shape_while_they_load(visit):
    page = visit(f"chapters/{PAGES[1]}.html", maths=False)
    shapes = page.locator("figure img:visible").evaluate_all(SHAPES)
    assert shapes
    for natural, *others in shapes:
        assert others == pytest.approx([natural, natural], abs=0.01)


def test_equations_fit_the_narrowest_phone(visit):
    page = visit("chapters/03-parzen-windows.html", DESKTOP)
    page.set_viewport_size({"width": 320, "height": 640})
    unfold(page)
    assert page.evaluate(MATHS_IN_THE_WAY) == []
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    # With larger letters, some must shrink to fit.
    page.add_style_tag(content="div.math { font-size: 1.15em !important; }")
    page.set_viewport_size({"width": 321, "height": 640})
    expect(page.locator("div.math[style*=zoom]").first).to_be_attached()
    assert not page.evaluate(SCROLLS_SIDEWAYS)


def test_the_loan_table_keeps_its_class_in_view_and_says_that_it_scrolls(visit):
    page = visit("chapters/07-naive-bayes.html")
    box = page.locator(".output.text_html:has(.labelled)").first
    last_column = box.locator("thead th").last
    box.evaluate("(box) => box.scrollIntoView({ block: 'center' })")
    expect(last_column).to_have_text("fraud")
    expect(last_column).to_be_in_viewport(ratio=0.9)
    assert "Scroll" in box.evaluate("(box) => getComputedStyle(box, '::before').content")
    for distance in [0, 37, 1000]:
        box.evaluate("(box, distance) => box.scrollBy(distance, 0)", distance)
        settle(page)
        assert box.evaluate(CUT_VALUES) == []
    expect(box.locator("tbody th").nth(10)).to_be_in_viewport(ratio=0.9)
    expect(box).to_have_css("mask-image", "none")
    page.set_viewport_size(DESKTOP)
    expect(page.locator(".scrolls:not(pre)")).to_have_count(0)


def test_the_copy_button_shows_without_hovering_and_covers_no_code(visit):
    code = visit(f"chapters/{PAGES[1]}.html", maths=False).locator(".cell_input:visible").first
    expect(code.locator(".copybtn")).to_have_css("opacity", "1")
    button, line = (code.locator(part).first.bounding_box() for part in [".copybtn", "pre .kn"])
    assert button["y"] + button["height"] <= line["y"] + 2


def test_the_contents_drawer_closes_and_nothing_floats_over_the_page(visit):
    page = visit(f"chapters/{PAGES[1]}.html")
    page.locator(".bd-header-article .secondary-toggle").tap()
    page.locator("dialog[open] a[href='#recap']").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#recap > h2")).to_be_in_viewport()
    expect(page.get_by_text("Back to top")).to_have_count(0)


def test_menu_on_a_phone(visit):
    page = visit(f"chapters/{PAGES[0]}.html", maths=False)
    page.locator(".bd-header-article .primary-toggle").tap()
    page.locator(f"dialog[open] a[href='{PAGES[2]}.html']").tap()
    expect(page).to_have_url(re.compile(PAGES[2]))
