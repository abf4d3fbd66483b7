"""The sliders, as a reader meets them in Chromium."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from nplearn import book
from tests.conftest import PHONE
from tests.test_site import assert_every_frame_draws, settle

CHAPTER = "chapters/03-parzen-windows.html"


def drawing(figure):
    return figure.locator(".plot").inner_html()


def test_sliders_draw_from_disk_and_without_mathjax(visit):
    page = visit(CHAPTER, from_disk=True, maths=False)
    expect(page.locator("mjx-container")).to_have_count(0)
    assert_every_frame_draws(page)


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_a_point_is_drawn_where_the_axes_say(visit, monkeypatch, scale):
    def draw(ax, _):
        ax.plot([-2, 0, 4], [1, 100, 100], label="<i>a</i> & b")
        ax.set(xlim=(-3, 5), yscale=scale, ylim=(0.5, 120))

    shown = []
    monkeypatch.setattr(book.figures, "display", lambda data, **options: shown.append(data))
    book.slider(draw, [1], label="b", caption="A caption.", alt="A picture.")
    page = visit("chapters/h-bibliography.html")
    page.evaluate(
        "({ data, layout }) => "
        "(document.querySelector('article').innerHTML = Plot.html(data, layout, 400, 300))",
        shown[0]["application/vnd.plotly.v1+json"],
    )
    path = page.locator(".plot-marks path").get_attribute("d")
    x, y = np.array(re.findall(r"([\d.]+),([\d.]+)", path)[:3], float).T

    def tick(anchor, label, coordinate):
        text = page.locator(f"text[text-anchor={anchor}]:text-is('{label}')")
        return float(text.get_attribute(coordinate))

    assert x == pytest.approx([tick("middle", label, "x") for label in ["−2", 0, 4]], abs=0.1)
    assert y[1] == pytest.approx(tick("end", 100, "y"), abs=0.1)
    value, share = (10, 1 / 2) if scale == "log" else (40, 39 / 99)
    assert y[0] + share * (y[1] - y[0]) == pytest.approx(tick("end", value, "y"), abs=0.1)
    expect(page.locator(".plot-legend")).to_have_text("<i>a</i> & b")


def test_slider_by_mouse_touch_and_keyboard(visit):
    page = visit(CHAPTER, maths=False)
    figure = page.locator("figure.has-slider").first
    slider = figure.get_by_role("slider")
    expect(figure.locator("img")).to_be_hidden()
    expect(page.locator(".slider-still").first).to_be_hidden()
    last, width = int(slider.get_attribute("max")), slider.bounding_box()["width"]
    left, right = {"x": 2, "y": 18}, {"x": width - 2, "y": 18}
    moves = [
        (lambda: slider.drag_to(slider, source_position=right, target_position=left), 0),
        (lambda: slider.tap(position=right), last),
        (lambda: slider.press("ArrowLeft"), last - 1),
    ]
    drawings = set()
    for move, position in moves:
        move()
        expect(slider).to_have_value(str(position))
        expect(figure.locator("label b")).to_have_text(slider.get_attribute("aria-valuetext"))
        drawings.add(drawing(figure))
    assert len(drawings) > 1


def test_tab_reaches_a_slider_and_an_answer_box_without_stopping_at_maths(visit):
    page = visit(CHAPTER)
    page.locator("article a[href]:visible").first.focus()
    stops = []
    while "text" not in stops and len(stops) < 80:
        page.keyboard.press("Tab")
        stops += [page.evaluate("document.activeElement.type || document.activeElement.localName")]
    assert stops[-1] == "text"
    assert stops.count("range") == page.locator("script.slider").count()
    assert not {"mjx-container", "span"} & set(stops)


def assert_a_still_that_says_so(page):
    expect(page.locator("figure:has(+ .slider-still) img").first).to_be_visible()
    expect(page.get_by_text("The slider has not loaded").first).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)


@pytest.mark.parametrize(("lost", "errors"), [("plot.js", 1), ("sliders.js", 0)])
def test_a_slider_whose_script_is_lost_is_a_still(visit, tab, lost, errors):
    _, faults = tab
    assert_a_still_that_says_so(
        visit("chapters/00-introduction.html", maths=False, without=f"/{lost}")
    )
    assert faults == ["Plot is not defined"] * errors
    faults.clear()


def test_a_slider_without_javascript_is_a_still(browser, site_url):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(site_url + "chapters/00-introduction.html")
        assert_a_still_that_says_so(page)


def test_a_chapter_with_a_working_slider_takes_under_four_megabytes(browser, site_url):
    with browser.new_context(viewport=PHONE) as context:
        page, responses = context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        page.goto(site_url + CHAPTER)
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => {})")
        page.get_by_role("slider").last.press("End")
        page.evaluate("Promise.all([...document.images].map((picture) => picture.decode()))")
        sizes = {response.url: int(response.headers["content-length"]) for response in responses}
    assert 1e6 < sum(sizes.values()) < 4e6, sorted(sizes.items(), key=lambda item: -item[1])[:9]


def test_after_back_the_thumb_and_the_figure_agree(visit):
    page = visit(CHAPTER, maths=False)
    page.get_by_role("slider").first.press("End")
    visit("chapters/h-bibliography.html").go_back()
    settle(page)
    figure = page.locator("figure.has-slider").first
    shown = drawing(figure)
    figure.get_by_role("slider").dispatch_event("input")
    assert drawing(figure) == shown
