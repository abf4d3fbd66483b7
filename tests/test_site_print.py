"""A printed page, and the site's link to the PDF."""

import re
from types import SimpleNamespace

import pytest
import site_pdf
from playwright.sync_api import expect

from pdf import COVER, PAPER, count_pages
from tests.conftest import DESKTOP
from tests.test_site import PAGES


def test_a_printed_page_is_light_and_shows_its_solutions(visit):
    page = visit("chapters/00-introduction.html", DESKTOP, maths=False)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    state = """() => [document.querySelector("details.solution").open,
        getComputedStyle(document.querySelector("article section > p")).color]"""
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = ({state})()))")
    on_screen = page.evaluate(state)
    page.pdf(page_ranges="1")
    unfolded, colour = page.evaluate("printed")
    assert unfolded
    assert max(map(int, re.findall(r"\d+", colour))) < 80
    assert page.evaluate(state) == on_screen


def test_paper_gets_every_frame(visit):
    page = visit("chapters/03-parzen-windows.html", maths=False)
    figure = page.locator("figure", has_text="Nine kernels")
    page.pdf(page_ranges="1")
    expect(figure.locator(".slider-frames")).to_be_hidden()
    page.emulate_media(media="print")
    expect(figure.locator(".plot:visible")).to_have_count(9)
    expect(figure.locator("img")).to_be_hidden()


def test_a_wrapped_heading_at_the_top_of_a_sheet_has_one_exact_bookmark(visit):
    page = visit("chapters/b-common-slips.html", DESKTOP, maths=False)
    page.add_style_tag(content=".bd-article h2 { margin-top: 100vh !important; width: 0; }")
    bookmarks = re.findall(rb"/Title \((.*)\)", page.pdf(outline=True, tagged=True))
    assert page.locator("article h2").first.inner_text().rstrip("#\n").encode() in bookmarks


def test_the_cover_and_its_contents_take_one_sheet(visit):
    page = visit("chapters/h-bibliography.html", DESKTOP)
    entries = "".join(f"<a>{name}<span>1</span></a>" for name in PAGES)
    cover = COVER.format(title=page.locator(".navbar-brand .title").inner_text(), contents=entries)
    page.locator("article").evaluate("(article, cover) => (article.innerHTML = cover)", cover)
    page.locator(".cover img").evaluate("(icon) => icon.decode()")
    assert count_pages(page.pdf(**PAPER)) == 1


@pytest.mark.parametrize(("language", "folder"), [("en", "html"), ("ko", "ko/html")])
def test_every_build_offers_the_pdf_if_and_only_if_it_was_printed(tmp_path, language, folder):
    app = SimpleNamespace(outdir=tmp_path / folder, config=SimpleNamespace(language=language))
    app.outdir.mkdir(parents=True)

    def build():
        context = {"pathto": lambda name, resource: name, "theme_extra_footer": ""}
        site_pdf.link_pdf(app, "page", "page.html", context, None)
        site_pdf.copy_pdf(app, None)
        return "nplearn.pdf" in context["theme_extra_footer"], (app.outdir / "nplearn.pdf").exists()

    assert build() == (False, False)
    (tmp_path / "nplearn.pdf").write_bytes(b"%PDF")
    assert build() == (True, True)
