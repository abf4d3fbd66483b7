"""One figure style, and outputs that read the same in JupyterLab and on the site."""

import base64
import inspect
import io
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .fonts import fall_back_on_korean
from .language import translated
from .prose import CAPTION, translated_markdown

# Okabe and Ito's colours stay distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, BLACK = "#CC79A7", "#56B4E9", "#808080", "#222222"
WIDTH = 6.0  # Inches. Shrunk to a phone's width, 12-point text is still 10 pixels high.


def style() -> None:
    """Give Matplotlib the book's colours and sizes, and a Korean font if one is installed."""
    plt.rc("figure", figsize=(WIDTH, 3.4), facecolor="white")
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("font", size=12)
    plt.rc("axes", prop_cycle=cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]))
    plt.rc("axes", titlesize=12, titlelocation="left", edgecolor=GREY, facecolor="white")
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("xtick", labelsize=11, color=GREY, labelcolor=BLACK)
    plt.rc("ytick", labelsize=11, color=GREY, labelcolor=BLACK)
    plt.rc("legend", fontsize=11, frameon=False, handlelength=1.5)
    plt.rc("lines", linewidth=2, markersize=5)
    plt.rc("image", cmap="cividis")
    fall_back_on_korean()


def rug(ax: Axes, x: Any, color: str = BLACK, **line: Any) -> None:
    """Mark each sample with a tick along the foot of the axes."""
    line = {"markersize": 9, "alpha": 0.6, "transform": ax.get_xaxis_transform(), **line}
    ax.plot(x, np.full(len(x), 0.025), "|", color=color, **line)


def say(text: str) -> None:
    """Show Markdown, so that a sentence can quote a computed number."""
    display({"text/markdown": translated_markdown(inspect.cleandoc(text))}, raw=True)


def show(caption: str, *, alt: str) -> None:
    """Show the current Matplotlib figure, with a caption and a description for screen readers."""
    figure = plt.gcf()
    plt.close(figure)
    publish(figure, caption, alt, {})


def publish(figure: Figure, caption: str, alt: str, richer: dict[str, Any]) -> None:
    """Show a figure as a picture, or in a richer form where that works, and then its caption."""
    if not figure.axes:
        raise ValueError("There is no figure to show. Draw it in the cell that shows it.")
    if figure.get_figwidth() > WIDTH:
        raise ValueError(f"A phone cannot show this figure's text. Make it {WIDTH:g} inches wide.")
    # JupyterLab would show a PNG in place of the slider, so a slider's still is a JPEG.
    kind, options = ("jpeg", {"quality": 88, "subsampling": 0}) if richer else ("png", {})
    options["optimize"] = True  # Smaller files of the same picture.
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=170, pil_kwargs=options)
    caption, alt = " ".join(caption.split()), translated(" ".join(alt.split()))
    picture = {f"image/{kind}": base64.b64encode(file.getvalue()).decode(), "text/plain": alt}
    shape = {"width": round(100 * figure.get_figwidth()), "alt": alt}
    display(picture | richer, metadata={f"image/{kind}": shape}, raw=True)
    say(CAPTION + caption)
