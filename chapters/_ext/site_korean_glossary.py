"""In the Korean edition, put each entry's Korean term first, and sort the entries by it."""

from bisect import bisect
from typing import Any

from docutils import nodes
from site_search import GLOSSARY
from sphinx.application import Sphinx

from nplearn.book.prose import HANGUL

# Unicode lists the syllables by their first consonant, 588 for each. A double one counts as single.
INITIALS, SYLLABLES = "ㄱㄱㄴㄷㄷㄹㅁㅂㅂㅅㅅㅇㅈㅈㅊㅋㅌㅍㅎ", 588


def initial(entry: nodes.Element) -> str:
    """Terms that start with a digit or a Latin letter come last, under "others"."""
    first = entry[0].astext()[0]
    return INITIALS[(ord(first) - ord("가")) // SYLLABLES] if HANGUL.match(first) else "기타"


def sort_in_korean(app: Sphinx, doctree: nodes.document) -> None:
    if app.config.language != "ko" or app.env.docname != GLOSSARY:
        return
    lists = list(doctree.findall(nodes.definition_list))
    entries = [entry for part in lists for entry in part.children]
    for term, *_meaning in entries:
        term[:] = [nodes.Text(" · ".join(reversed(term.astext().split(" · "))))]
    entries.sort(key=lambda entry: (initial(entry), entry[0].astext().lower()))
    # The sections keep their addresses, and share the initials so as to be about equally long.
    starts = [initial(entries[n * len(entries) // len(lists)]) for n in range(1, len(lists))]
    for place, part in enumerate(lists):
        part[:] = own = [entry for entry in entries if bisect(starts, initial(entry)) == place]
        heading = " · ".join(dict.fromkeys(map(initial, own)))
        part.parent[0] = nodes.title(heading, heading)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", sort_in_korean, priority=100)  # Before the contents are listed.
    return {"parallel_read_safe": True}
