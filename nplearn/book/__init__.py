"""What the chapters need beside the estimators: figures, sliders and exercise checks.

A name is imported when it is first used, so that `practice` works without IPython.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .exercises import Exercise
    from .figures import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, rug, say, show, style
    from .language import use_language
    from .sliders import slider

__all__ = [
    "BLACK",
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "SKY",
    "Exercise",
    "rug",
    "say",
    "show",
    "slider",
    "style",
    "use_language",
]
_HOMES = dict.fromkeys(__all__, "figures") | {
    "Exercise": "exercises",
    "slider": "sliders",
    "use_language": "language",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES.values():
        return import_module(f".{name}", __name__)
    if name in _HOMES:
        return getattr(__getattr__(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
