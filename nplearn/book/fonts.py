"""Let Matplotlib draw Korean, for which its own fonts have no letters."""

import re
import warnings
from contextlib import suppress

import matplotlib.pyplot as plt
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font


def fall_back_on_korean() -> None:
    """Take only the missing letters from a Korean font, so that other text looks as before."""
    if font := min(_korean_fonts(), key=_unlike_the_books, default=None):
        font_manager.fontManager.addfont(str(font.fname))
        plt.rc("font", family=["sans-serif", font.family_name])
    else:  # Matplotlib would warn once for each syllable.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*HANGUL")


def _korean_fonts() -> list[FT2Font]:
    # Matplotlib's list lacks a font that was installed after it, as is usual on Linux.
    paths = {font.fname for font in font_manager.fontManager.ttflist}
    paths |= set(font_manager.findSystemFonts(font_manager.X11FontDirectories))
    found = []
    for path in sorted(paths):
        with suppress(OSError, RuntimeError):  # The file has gone, or is no font.
            font = FT2Font(path)
            # "Last Resort" has a box for every letter.
            usable = font.scalable and "Resort" not in font.family_name
            if usable and font.get_char_index(ord("한")):
                found.append(font)
    return found


def _unlike_the_books(font: FT2Font) -> tuple[bool, bool]:
    return not re.search("Sans|Gothic", font.family_name), font.style_name != "Regular"
