"""Find and translate the words in a slider's plot, which a script draws from text."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from .language import _, translated

PLOTLY = "application/vnd.plotly.v1+json"
SHOWN = {"text", "ticktext"}  # Plotly's keys for titles, notes and the labels of ticks.
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
WORD = re.compile(r"(?<!&)\b[A-Za-z]{3}")  # Not a symbol, and not an entity such as &gt;.


def labels(part: Any, shown: bool = False) -> Iterator[tuple[Any, Any]]:
    """Yield the container and the key of each text that has words."""
    for key, value in part.items() if isinstance(part, dict) else enumerate(part):
        is_shown = key in SHOWN or (key == "name" and part.get("showlegend"))
        if isinstance(value, dict | list):
            yield from labels(value, key == "ticktext")
        elif (shown or is_shown) and isinstance(value, str) and WORD.search(value):
            yield part, key


def message(text: str) -> str:
    """Turn "peaks: 2" into "peaks: @a", so that one message serves every frame."""
    letters = iter(ascii_lowercase)
    return NUMBER.sub(lambda number: f"@{next(letters)}", text, count=len(ascii_lowercase))


def plot_messages(plot: dict[str, Any]) -> list[str]:
    return [message(part[key]) for part, key in labels(plot)]


def translate_plot(plot: dict[str, Any]) -> None:
    label = plot["layout"]["sliders"][0]["currentvalue"]
    label["prefix"] = translated(label["prefix"])
    for part, key in labels(plot):
        english = message(part[key])
        if translated(english) != english:  # A reader's own text is no template.
            numbers = zip(ascii_lowercase, NUMBER.findall(part[key]), strict=False)
            part[key] = _(english, **dict(numbers))
