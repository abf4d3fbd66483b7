"""Check that translations keep what their English has: ``python chapters/_tools/faithful.py [PO]``.

Korean may reorder a sentence, and may name a thing once where English names it twice. So this asks
that both have the same formulas, numbers, code and places, but not how often.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from messages import FOLDER, GLOSSARY, PROBLEMS, QUESTIONS
from nplearn.book.catalogue import read_catalogue, with_closed_emphasis
from nplearn.book.prose import HANGUL
from passages import MARKDOWN

NUMBER = re.compile(r"(?:(?<![\w)%])[−-])?\d+(?:,\d{3})*(?:\.\d+)*%?")
PLACE = re.compile(r"@\{?([A-Za-z_]\w*)", re.A)
OTHER_PLACE = re.compile(r"(?<!@)\{\w+\}|%(?:\(\w+\))?s\b", re.A)  # A script's, or the theme's.
# The form of these particles depends on the sound before them, which a place leaves open.
OPEN_PARTICLE = re.compile(
    r"(@\{?\w+|(?<![\w}^])\{\w+\})[$)}\]*”’\"]*(은|는|이|가|을|를|과|와|으로|로)(?![가-힣])", re.A
)
# A translation may write these words as digits.
SPELLED = {
    "0": "zero|no|none|nothing|never|empty|non-?zero",
    "1": "one|once|an?|single|first|uni.*|each|per|half|third|quarter|fifth|tenth|linear",
    "2": "two|twice|second|both|pair|double|doubl.*|half|halv.*|square.*|quadratic|binary|plane",
    "3": "three|third|triple.*|cub.*",
    "4": "four|fourth|quarter|quadruple.*",
    "5": "five|fifth",
    "6": "six|sixth",
    "7": "seven|seventh",
    "8": "eight|eighth",
    "9": "nine|ninth",
    "10": "ten|tenth|billion|decimal",
    "11": "eleven",
    "12": "twelve|dozen",
    "15": "fifteen",
    "20": "twenty",
    "30": "thirty",
    "40": "forty",
    "50": "fifty",
    "100": "hundred|hundredth|million",
    "1000": "thousand|thousandth",
}
STRAY = re.compile(r"\*|\$|`|\]\(")
SYMBOL = r"[A-Za-z](?:[_^]\w)?"
WORDS_BETWEEN_SYMBOLS = re.compile(rf"(?<![\w\\])({SYMBOL}) ?\\text\{{…\}} ?({SYMBOL})\b")


def without_words(formula: str) -> str:
    """The symbols on each side of some words belong to that phrase, so they may change places."""
    formula = " ".join(re.sub(r"\\text\{[^{}]*\}", r"\\text{…}", formula).split())
    return WORDS_BETWEEN_SYMBOLS.sub(
        lambda pair: r" \text{…} ".join(sorted(pair.groups())), formula
    )


def parts(text: str, blocks: bool) -> dict[str, list[str]]:
    """Sort the pieces of a text as the Markdown parser sees them."""
    found: dict[str, list[str]] = {name: [] for name in ("formula", "code", "link", "tag", "text")}
    tokens = MARKDOWN.parse(text) if blocks else MARKDOWN.parseInline(text)
    found["block"] = [token.type for token in tokens if token.type != "inline"]
    found["bold"] = []
    for token in (child for block in tokens for child in block.children or [block]):
        if token.type.startswith("math"):
            found["formula"].append(without_words(token.content))
        elif token.type in ("code_inline", "fence"):
            found["code"].append(token.content)
        elif token.type in ("link_open", "image"):
            found["link"].append(str(token.attrs.get("href", token.attrs.get("src"))))
        elif token.type.startswith("html"):
            found["tag"] += re.findall("<[^<>]*>", token.content)
            found["text"].append(re.sub("<[^<>]*>", " ", token.content))
        elif token.type == "strong_open":
            found["bold"].append("**")
        elif token.type == "text":
            found["text"].append(token.content)
    prose = " ".join(found["text"])
    numbers = NUMBER.findall(PLACE.sub("@", prose))
    found["number"] = [number.replace(",", "").replace("−", "-") for number in numbers]
    found["place"] = PLACE.findall(text) + OTHER_PLACE.findall(prose)
    found["stray"] = STRAY.findall(prose)
    return found


def faults(english: str, korean: str, catalogue: Path) -> Iterator[str]:
    # A page's passages are put into their headings and cells, but a problem's are parsed whole.
    blocks = catalogue.name in (PROBLEMS.name, QUESTIONS.name)
    source, target = parts(english, blocks), parts(with_closed_emphasis(korean), blocks)
    spelled = {n for n, words in SPELLED.items() if re.search(rf"(?i)\b({words})s?\b", english)}
    for kind in ("formula", "number", "code", "link", "tag", "place"):
        for piece in sorted({*source[kind]} - {*target[kind]}):
            yield f"The {kind} {piece} is missing."
        for piece in sorted({*target[kind]} - {*source[kind]}):
            if kind != "number" or piece not in spelled:
                yield f"The {kind} {piece} is not in the English."
    for sign in Counter(target["stray"]) - Counter(source["stray"]):
        yield f"A {sign} would be printed. Close each pair, with no space just inside it."
    if len(source["bold"]) != len(target["bold"]):
        yield f"The English has {len(source['bold'])} bold parts, and this {len(target['bold'])}."
    if source["block"] != target["block"] or (
        not blocks and "\n" in korean and "\n" not in english
    ):
        yield "The paragraphs, lists or tables differ. A line that starts with '1. ' is a list."
    if korean.count("@") - len(PLACE.findall(korean)) > english.count("@@") * 2:
        yield "An @ must start the name of a place."
    if source["place"] and (particle := OPEN_PARTICLE.search(korean)):
        yield f"In {particle[0]}, the particle depends on the value. Put a noun between, or reword."
    if not HANGUL.search(korean) and len(re.findall(r"\b[a-z]{3,}", " ".join(target["text"]))) > 5:
        yield "This is not Korean."
    if (letter := re.match(r"[A-Z]\. ", english)) and not korean.startswith(letter[0]):
        yield f"Start with '{letter[0]}', which numbers the figures."
    if english.startswith("*Optional:") and ":" not in korean:
        yield "Keep the colon, which ends the label."
    if catalogue.stem == GLOSSARY and entry_shape(english) not in (None, entry_shape(korean)):
        yield "The search reads an entry as 'Meaning (links). Also: name; name.' Keep that order."


def entry_shape(text: str) -> bool | None:
    """Tell whether a glossary's entry has other names, or None if the text is no entry."""
    entry = re.fullmatch(
        r"[^\[]+\(\[.*\]\([^()]*\)\)\.?( [^:]+: .+)?", re.sub(r"\$.*?\$", "x", text)
    )
    return bool(entry[1]) if entry else None


def report(catalogue: Path) -> list[str]:
    return [
        f"{catalogue.name}: {' '.join(found)}\n  {english}\n  {korean}"
        for english, korean in read_catalogue(catalogue).finished().items()
        if (found := list(faults(english, korean, catalogue)))
    ]


def all_catalogues() -> list[Path]:
    return sorted([*FOLDER.glob("*.po"), *PROBLEMS.parent.glob("*.po")])


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[1:]] or all_catalogues()
    try:
        sys.exit("\n\n".join(fault for path in paths for fault in report(path)) or 0)
    except ValueError as error:
        sys.exit(str(error))
