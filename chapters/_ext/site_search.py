"""Write the table that the search page reads: the text of each section, and the glossary."""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Comment
from docutils import nodes
from site_sections import BEYOND, ReadMarks
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

import messages
from nplearn.book.catalogue import WORD_JOINER

# What an excerpt must not quote: furniture, code and answers.
NOT_PROSE = """script, style, form, button, summary, .headerlink, .toctree-wrapper, .cell_input,
    .doctest, .exercise, .solution, .answer-hint, .caption-number, .numbered > span,
    .section-mark, .edition-note, .slider-still, .coding-still"""
BLOCKS = ["p", "div", "li", "dt", "dd", "td", "th", "pre", "br"]
GLOSSARY = f"chapters/{messages.GLOSSARY}"
# They are not optional, but teach no course.
REFERENCE_PAGES = re.compile(r"chapters/(?:[d-z]-|run\b)")


class NameTerms(SphinxTransform):
    """Give each entry of the glossary an anchor, which is the same in every language."""

    default_priority = ReadMarks.default_priority

    def apply(self, **options: Any) -> None:
        for term in self.document.findall(nodes.term) if self.env.docname == GLOSSARY else []:
            term["ids"].append(nodes.make_id(f"term {term.astext().partition(' · ')[0]}"))


def plain_maths(tex: str) -> str:
    """Write a short formula as text. A longer one leaves only its decimals, to be found by."""
    text = re.sub(r"\\([A-Za-z]+)", greek, tex.strip()[2:-2]).replace("{,}", ",")
    if re.search(r"[\\^_{}&]", text):
        decimals = ", ".join(dict.fromkeys(re.findall(r"\d+\.\d\d+", text)))
        return f"[… {decimals} …]" if decimals else "[…]"
    return text


def greek(command: re.Match[str]) -> str:
    case = "CAPITAL" if command[1].istitle() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {command[1].replace('ambda', 'amda')}")
    except KeyError:
        return command[0]


def words(element: Any) -> str:
    return " ".join(element.get_text().split())


def read_article(page: Path) -> Any:
    # Most of a page's elements are the sidebars and the colours of code, and parsing them is slow.
    text = page.read_text(encoding="utf-8").replace(WORD_JOINER, "")
    text = text[text.index("<article") : text.rindex("</article>")]
    text = re.sub(r"(?s)<pre>.*?</pre>", lambda code: re.sub("</?span[^>]*>", "", code[0]), text)
    article: Any = BeautifulSoup(text, "html.parser").article
    for maths in article.select(".math"):
        maths.replace_with(plain_maths(maths.get_text()))
    for block in article.find_all(BLOCKS):
        block.append(" ")
    return article


def glossary(article: Any) -> Iterator[dict[str, Any]]:
    """Yield each entry's names, meaning and sections, taking it out of the page.

    An entry reads "Meaning (links). Also: name; name.", and may hide more names in a comment.
    """
    aliases: dict[str, list[str]] = {}
    for comment in article.find_all(string=lambda text: isinstance(text, Comment)):
        if comment.strip().startswith("search:"):
            aliases.setdefault(comment.find_previous("dt")["id"], []).append(
                comment.split(":", 1)[1]
            )
    for term in article.select("dt"):
        entry = term.find_next_sibling("dd").extract()
        links = [link.replace_with("§")["href"] for link in entry.select("a[href]")]
        text = words(entry)
        meaning, after_links = text.partition("(§")[0], text.rpartition("§")[2]
        others = after_links.partition(":")[2].removesuffix(".")
        listed = [words(term.extract()), others, *aliases.get(term["id"], [])]
        # "information criterion (AIC, BIC)" has three names.
        names = re.split(r"[(),;·]", ",".join(listed))
        yield {
            "term": words(term),
            "id": term["id"],
            "names": [name.strip() for name in names if name.strip()],
            "meaning": f"{meaning.strip()}.",
            "links": links,
        }


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.?]) ", text)[0]


def exercises(article: Any) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each exercise's id and entry. Only its number finds it, so no answer is quoted."""
    page = words(article.h1).removesuffix("#")
    for heading in article.select("section.exercise > h3"):
        title = words(heading).removesuffix("#")
        question = words(heading.parent.select_one("p:not(.section-mark)"))
        entry = {"title": title, "page": page, "summary": first_sentence(question)}
        yield heading.parent["id"], entry | {"number": "".join(re.findall(r"\d+\.\d+", title)[:1])}


def sections(article: Any) -> Iterator[tuple[str, str, str]]:
    """Yield the id, title and own text of each section and API entry, taking the page apart."""
    for element in article.select(NOT_PROSE):
        element.extract()
    for part in reversed(article.select("section, dl.py")):
        heading = part.extract().select_one("h1, h2, h3, h4, h5, h6, dt").extract()
        title = heading["id"] if heading.name == "dt" else words(heading)
        yield part.get("id", title), title, words(part)


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    site = Path(app.outdir)
    places: dict[str, Any] = {}
    terms = []
    unindexed: dict[str, Any] = {}
    optional: set[str] = set()
    for name in sorted(app.env.found_docs):
        url = app.builder.get_target_uri(name)
        article = read_article(site / url)
        if name == GLOSSARY:
            terms = list(glossary(article))
        hidden = article.select(f"section.{BEYOND}, .{BEYOND} section")
        optional |= {f"{url}#{section['id']}" for section in hidden}
        optional |= {url} if BEYOND in article.section.get("class", []) else set()
        unindexed |= {f"{url}#{anchor}": entry for anchor, entry in exercises(article)}
        *inner, (_, page, opening) = sections(article)
        places[url] = {"title": page, "page": "", "text": opening}
        for anchor, title, text in inner:
            places[f"{url}#{anchor}"] = {"title": title, "page": page, "text": text}
            if anchor.startswith("nplearn."):
                places[f"{url}#{anchor}"]["summary"] = first_sentence(text)
    for term in terms:
        term["links"] = [f"chapters/{link}" for link in term["links"]]
    places |= unindexed
    for url, place in places.items():
        place["optional"] = url in optional
        place["core"] = url not in optional and not REFERENCE_PAGES.match(url)
    # A script, not JSON, so that the search works from disk too.
    known = {"terms": terms, "places": places, "glossary": app.builder.get_target_uri(GLOSSARY)}
    table = json.dumps(known, ensure_ascii=False)
    script = f"(window.searchTables ??= {{}}).{app.config.language} = {table};"
    (site / "_static" / "search-terms.js").write_text(script, encoding="utf-8")


def replace_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]
    app.config.html_additional_pages["search"] = "book-search.html"


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file("marks.js", loading_method="defer")
    app.add_css_file("search.css")
    app.add_transform(NameTerms)
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True}
