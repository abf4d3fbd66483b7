"""The figures, sliders and exercise checks that the chapters use."""

import base64
import io
import warnings
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from nplearn import book
from nplearn.book import fonts
from nplearn.book.language import language
from nplearn.book.prose import HANGUL

PLOTLY = "application/vnd.plotly.v1+json"
WORDS = {"label": "b", "caption": "A caption.", "alt": "A picture."}


@pytest.fixture
def shown(monkeypatch):
    plt.switch_backend("agg")
    found = []
    for module in (book.figures, book.exercises):
        monkeypatch.setattr(module, "display", lambda data, **options: found.append(data))
    return found


def frame(plot, i):
    """The points of each trace that the slider's i-th step shows."""
    visible = plot["layout"]["sliders"][0]["steps"][i]["args"][0]["visible"]
    traces = [trace for trace, on in zip(plot["data"], visible, strict=True) if on]
    points = [[np.frombuffer(base64.b64decode(t[c]["bdata"]), "<f4") for c in "xy"] for t in traces]
    return [np.array(xy)[:, np.isfinite(xy[0])] for xy in points]


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_frames_hold_what_was_drawn_and_share_what_is_fixed(shown, scale):
    q = np.linspace(1, 3, 500)

    def draw(ax, b):
        ax.plot(q, q**b)
        ax.scatter([1.5, 2.5], [2, 4], color=book.GREY)
        ax.set_yscale(scale)

    book.slider(draw, [1, 2, 3], **WORDS)
    plot = shown[0][PLOTLY]
    assert len(plot["data"]) == 3 + 1
    for i, b in enumerate([1, 2, 3]):
        points, (x, y) = frame(plot, i)
        np.testing.assert_allclose(points, [[1.5, 2.5], [2, 4]], rtol=1e-6)
        np.testing.assert_allclose(y, x**b, rtol=1e-5)
        np.testing.assert_allclose(np.interp(q, x, y), q**b, rtol=0.01, atol=0.03)
    top = plot["layout"]["yaxis"]["range"][1]
    assert (10**top if scale == "log" else top) >= 27


@pytest.mark.parametrize("method", ["bar", "stairs"])
def test_bars_and_steps_keep_their_area(shown, method):
    def draw(ax, name):
        if method == "bar":
            ax.bar([0, 2], [0.1, 0.4], 2, align="edge")
        else:
            ax.stairs([0.1, 0.4], [0, 2, 4])

    book.slider(draw, ["only"], **WORDS)
    [(x, y)] = frame(shown[0][PLOTLY], 0)
    assert abs(np.trapezoid(y, x)) == pytest.approx(1)


def test_a_contour_lands_on_its_own_panel(shown):
    u, v = np.meshgrid(*2 * [np.linspace(-2, 2, 60)])
    book.slider(lambda ax, r: ax[1].contour(u, v, np.hypot(u, v), [r]), [1, 1.5], panels=2, **WORDS)
    assert {trace["xaxis"] for trace in shown[0][PLOTLY]["data"]} == {"x2"}
    np.testing.assert_allclose(np.hypot(*frame(shown[0][PLOTLY], 1)[0]), 1.5, rtol=1e-3)


@pytest.mark.parametrize(("panel", "n"), [(0, ""), (1, "2")])
def test_a_legend_stands_over_the_panel_that_it_describes(shown, panel, n):
    book.slider(lambda ax, b: ax[panel].plot([0, b], label="line"), [1], panels=2, **WORDS)
    [trace], layout = shown[0][PLOTLY]["data"], shown[0][PLOTLY]["layout"]
    assert layout[trace["legend"]]["x"] == layout[f"xaxis{n}"]["domain"][0]


@pytest.mark.parametrize(
    "draw", [lambda ax, b: ax.imshow([[b]]), lambda ax, b: ax.annotate("b", (0, b))]
)
def test_a_slider_refuses_what_it_would_lose(shown, draw):
    with pytest.raises(ValueError, match="cannot show"):
        book.slider(draw, [1, 2], **WORDS)


def test_show_refuses_no_figure_and_one_too_wide_for_a_phone(shown):
    plt.close("all")
    with pytest.raises(ValueError, match="no figure"):
        book.show("A caption.", alt="A picture.")
    plt.subplots(figsize=(9, 3))
    with pytest.raises(ValueError, match="phone"):
        book.show("A caption.", alt="A picture.")


@pytest.mark.parametrize(
    ("value", "reply"),
    [
        (None, "Replace"),
        (0.123, "Correct"),
        (np.float32(0.1234), "Correct"),
        (np.array([0.1234]), "Correct"),
        (pd.Series([0.1234], index=[7]), "Correct"),
        (Fraction(10, 81), "Correct"),
        (0.124, "Divide."),
        (0.12, "3 significant figures"),
        ((0, 123), "one number"),
        ([[1], [2, 3]], "one number"),
        (np.nan, "Divide."),
        ("2/(5×3)", "no quotes"),
    ],
)
def test_a_check_replies_without_giving_the_answer(shown, value, reply):
    exercise = book.Exercise(0.1234, "Divide.")
    exercise.check(value)
    assert reply in shown[0]["text/markdown"]
    assert "123" not in f"{shown}{exercise}"


@pytest.mark.parametrize(
    ("answer", "precision", "right", "wrong"),
    [
        (0.2967, {}, [0.297, 0.2967], [0.296, 0.298, 0.3]),
        (-0.004786, {}, [-0.00479], [-0.00478, 0.00479]),
        (0.125, {"figures": 2}, [0.13, 0.125], [0.12]),
        (1500.9, {"decimals": 0}, [1501, 1500.9], [1500, 1502, 1494]),
        (43, {"tolerance": 0}, [43], [43.01]),
        (53, {"tolerance": 0.04}, [51, 55], [50, 56]),
    ],
)
def test_a_check_is_as_strict_as_its_question(answer, precision, right, wrong):
    exercise = book.Exercise(answer, "Divide.", **precision)
    assert [value for value in right + wrong if exercise.accepts(value)] == right


def test_a_decimal_comma_is_explained(shown):
    book.Exercise(0.133, "Divide.").check(0, 133)
    assert "no comma" in shown[0]["text/markdown"]


def test_a_solution_must_reach_the_answer():
    with pytest.raises(AssertionError, match="expects"):
        book.Exercise(0.25, "Divide.").verify(0.255)


def test_in_korean_a_check_gives_its_hint_and_a_readers_own_text_stays(shown):
    own = "My @text, 3rd of\n27 | 28"
    with language("ko"):
        book.use_language("ko", "00-introduction")
        book.Exercise(0.4, "What remains to solve").check(24)
        book.say(own)
        book.slider(lambda ax, b: ax.set_title(own), [1], **WORDS)
    assert shown[0]["text/markdown"].endswith("** 남는 문제")
    assert HANGUL.search(shown[0]["text/markdown"].split("**")[1])
    assert shown[1]["text/markdown"] == own
    assert shown[2][PLOTLY]["layout"]["annotations"][0]["text"] == own


@pytest.mark.parametrize("installed", [True, False])
def test_korean_in_a_title_is_drawn_if_there_is_a_font_and_never_warns(
    shown, installed, monkeypatch, caplog
):
    def picture(title):
        figure = plt.figure(figsize=(1, 1))
        figure.suptitle(title)
        figure.savefig(file := io.BytesIO(), format="raw")
        plt.close(figure)
        return file.getvalue()

    if not installed:
        monkeypatch.setattr(fonts, "_korean_fonts", list)
    elif not fonts._korean_fonts():  # noqa: SLF001
        pytest.skip("No Korean font is installed.")
    with plt.rc_context(), warnings.catch_warnings(action="error"):
        book.style()
        assert (picture("한") != picture("글")) == installed  # Missing letters are the same box.
    assert caplog.records == []
