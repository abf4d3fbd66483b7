"""Print the built site as one PDF: ``python chapters/_tools/pdf.py``."""

import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import Page, sync_playwright

from browser import MISSING, find_browser, launch
from messages import listed_pages

ROOT = Path(__file__).resolve().parents[2]
PAGES = ROOT / "_build" / "html" / "chapters"
PDF = ROOT / "_build" / "nplearn.pdf"
COVER = """<header class="cover" id="cover"><img src="../_static/icon.svg" alt=""><p>{title}</p>
<nav>{contents}</nav></header>"""
PAPER: dict[str, Any] = {
    "format": "A4",
    "margin": dict.fromkeys(["top", "bottom", "left", "right"], "20mm"),
}
FOOTER = '<div style="width: 100%; text-align: center; font-size: 9px" class="pageNumber"></div>'
SCREEN_ONLY = ".headerlink, .toctree-wrapper, form.scope, form.answer, .answer-hint, details.hide"
SHOW = """async ([title, book]) => {
    document.title = title;
    document.querySelector("article.bd-article").innerHTML = book;
    Sliders.addEveryFrame();
    await Promise.all([...document.querySelectorAll("article img")].map((image) => image.decode()));
    await MathJax.typesetPromise();
    await document.fonts.ready;
}"""
SHOW_ONLY = """(id) => document.querySelectorAll(".cover, .chapter").forEach(
    (part) => (part.hidden = id !== null && part.id !== id)
)"""
NUMBER_CONTENTS = """(starts) => document.querySelectorAll(".cover a span").forEach(
    (number, i) => (number.textContent = starts[i])
)"""
# With no Korean font, every syllable is drawn as the same empty box.
DRAWS_KOREAN = """() => new Set([..."한글"].map((syllable) => {
    const canvas = document.createElement("canvas");
    canvas.getContext("2d").fillText(syllable, 10, 20);
    return canvas.toDataURL();
})).size === 2"""


def articles() -> Iterator[tuple[str, Any]]:
    """Yield each page's name and text, in reading order."""
    for name in [Path(file).name for file in listed_pages()]:
        page = BeautifulSoup((PAGES / f"{name}.html").read_bytes(), "html.parser")
        yield name, page.select_one("article.bd-article")


def for_print(name: str, article: Any) -> str:
    """Unfold the solutions, and make the links between pages into links within one page."""
    for element in article.select(SCREEN_ONLY):
        element.extract()
    for picture in article.select("img[loading]"):
        del picture["loading"]
    for solution in article.select("details.solution"):
        solution["open"] = ""
    for element in article.select("[id]"):
        element["id"] = f"{name}-{element['id']}"
    for link in article.select("a[href]:not([href*=':'])"):
        page, _, anchor = link["href"].partition("#")
        link["href"] = f"#{Path(page).stem or name}-{anchor}"
    return f'<div class="chapter" id="{name}-">{article.decode_contents()}</div>'


def contents_entry(name: str, article: Any) -> str:
    mark = " (optional)" if article.select_one("h1 ~ .optional") else ""
    return f'<a href="#{name}-">{article.h1.text}{mark}<span></span></a>'


def count_pages(pdf: bytes) -> int:
    return len(re.findall(rb"/Type /Page\b", pdf))


def last_pages(page: Page, names: list[str]) -> list[int]:
    """Find where the cover and each chapter end, by printing each alone: Chromium will not say."""
    lengths = []
    for part in ["cover", *(f"{name}-" for name in names)]:
        page.evaluate(SHOW_ONLY, part)
        lengths += [count_pages(page.pdf(**PAPER))]
    page.evaluate(SHOW_ONLY, None)
    return list(accumulate(lengths))


def main() -> None:
    if not find_browser():
        sys.exit(MISSING)
    if not PAGES.exists():
        sys.exit("There is no site to print. Build the book first.")
    pages = dict(articles())
    book = "".join(for_print(name, article) for name, article in pages.items())
    contents = "".join(contents_entry(name, article) for name, article in pages.items())
    title = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))["title"]
    with_maths = next(name for name, article in pages.items() if article.select_one(".math"))
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        # That page lends the book its styles and its MathJax.
        page.goto((PAGES / f"{with_maths}.html").as_uri())
        page.evaluate("MathJax.startup.promise")
        if not page.evaluate(DRAWS_KOREAN):
            sys.exit("The glossary needs a Korean font. Install one, such as fonts-noto-cjk.")
        page.evaluate(SHOW, [title, COVER.format(title=title, contents=contents) + book])
        ends = last_pages(page, list(pages))
        page.evaluate(NUMBER_CONTENTS, [end + 1 for end in ends])
        printed = page.pdf(
            **PAPER,
            print_background=True,
            display_header_footer=True,
            header_template="<div></div>",
            footer_template=FOOTER,
            outline=True,
            tagged=True,
        )
    if count_pages(printed) != ends[-1]:
        sys.exit("The contents have wrong page numbers: each chapter must start a new page.")
    PDF.write_bytes(printed)
    # The site links to the PDF only once it exists.
    subprocess.run([sys.executable, Path(__file__).with_name("build.py")], check=True)
    print(f"Wrote {PDF.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
