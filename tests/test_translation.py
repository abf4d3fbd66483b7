"""A translation keeps what its English has, and follows the English when that changes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from catalogues import updated, write
from faithful import all_catalogues, faults, report
from messages import PROBLEMS, catalogues
from nplearn.book.catalogue import Entry, read_entries, translations
from nplearn.book.language import _, language
from nplearn.book.practice import KINDS
from nplearn.book.practice.command import main
from nplearn.book.practice.page import page
from nplearn.book.practice.solution import solution
from passages import MARKDOWN, passages
from plot_words import plot_messages

PAGE, GLOSSARY = Path("01-histogram.po"), Path("c-glossary.po")
ENGLISH = "The **density** $p(x)$ of five waits is −0.25, as `pdf` and [chapter 3](03.ipynb#a) say."
KOREAN = "`pdf`와 [3장](03.ipynb#a)에 따르면 대기 시간 5개의 **밀도(density)**는 $p(x)$, −0.25이다."


@pytest.mark.parametrize("catalogue", all_catalogues(), ids=lambda path: path.stem)
def test_each_translation_is_faithful(catalogue):
    assert report(catalogue) == []


@pytest.mark.parametrize(
    ("english", "korean"),
    [
        (ENGLISH, KOREAN),
        ("$b^*$ has **consistency**.", "$b^*$는 **일치성(consistency)**이 있다."),
        ("It is **$b^*$**.", "**$b^*$**이다."),
        ("Chapter @chapter", "@{chapter}장"),
        (r"$\{x^t \text{ in the bin of } x\}$", r"$\{x\text{의 구간에 있는 } x^t\}$"),
    ],
)
def test_korean_word_order_and_particles_are_no_faults(english, korean):
    assert list(faults(english, korean, PAGE)) == []


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("$p(x)$", "$p(y)$", "formula p(x) is missing"),
        ("0.25", "0.52", "number -0.52 is not"),
        ("−0.25", "0.25", "number -0.25 is missing"),
        ("5개", "6개", "number 6 is not"),
        ("#a", "#가", "link 03.ipynb#a is missing"),
        ("`pdf`", "`cdf`", "code pdf is missing"),
        ("**밀도", "** 밀도", "* would be printed"),
    ],
)
def test_a_change_of_substance_is_a_fault(right, wrong, fault):
    assert fault in " ".join(faults(ENGLISH, KOREAN.replace(right, wrong), PAGE))


@pytest.mark.parametrize(
    ("english", "korean", "catalogue", "fault"),
    [
        ("Find it at @x.", "@y에서 구하라.", PROBLEMS, "place x is missing"),
        ("{count} solved", "{수} 맞힘", PAGE, "place {count} is missing"),
        ("Add $@x$.", "$@x$를 더한다.", PROBLEMS, "particle depends"),
        (r"$\text{bias} = x / b$", r"$\text{편향} = b / x$", PAGE, "is missing"),
        ("First, sort.", "1. 정렬한다.", PROBLEMS, "is a list"),
        ("A. The example", "가. 예제", PAGE, "Start with 'A. '"),
        ("A bin ([here](a.md)). Also: box.", "[여기](a.md)의 구간", GLOSSARY, "The search reads"),
    ],
)
def test_what_would_break_a_page_is_a_fault(english, korean, catalogue, fault):
    assert fault in " ".join(faults(english, korean, catalogue))


def test_a_changed_passage_shows_in_english_and_keeps_its_korean_as_a_hint(tmp_path):
    changed, path = ENGLISH.replace("0.25", "0.35"), tmp_path / PAGE
    old = [Entry(ENGLISH, KOREAN), Entry("Kept", "그대로"), Entry("Cut out", "삭제")]
    write(path, updated(old, ["Kept", changed, "Quite new"]), {})
    hint = Entry(changed, KOREAN, fuzzy=True, previous=ENGLISH)
    assert read_entries(path) == [Entry("Kept", "그대로"), hint, Entry("Quite new")]
    assert translations(path) == {"Kept": "그대로"}
    assert updated([hint], [ENGLISH])[0].done  # The change was taken back.


def test_bold_ends_before_a_particle(tmp_path):
    write(path := tmp_path / PAGE, [Entry(ENGLISH, KOREAN)], {})
    assert "**" in MARKDOWN.render(KOREAN)
    assert "</strong>는" in MARKDOWN.render(translations(path)[ENGLISH])


def test_babel_reads_the_same_from_a_catalogue():
    with PROBLEMS.open("rb") as file:
        theirs = [(message.id, message.string) for message in read_po(file) if message.id]
    assert [entry[:2] for entry in read_entries(PROBLEMS)] == theirs


def test_only_english_words_are_offered_for_translation():
    page = "| Term | Korean | Why |\n|-|-|-|\n| bin | 구간 | $b$ |\n\n"
    page += "$$\\text{bias}$$\n\n$$x$$\n\n`pdf`"
    assert [text for text, _kind in passages(page)] == ["Term", "Korean", "Why", r"$$\text{bias}$$"]


def test_a_plot_offers_the_words_that_it_shows_with_places_for_numbers():
    traces = [{"name": "truth", "showlegend": True, "mode": "lines"}, {"name": "hidden"}]
    notes = [{"text": "errors: 3 of 1,000"}, {"text": "ν &gt; 2.5"}]
    plot = {"data": traces, "layout": {"annotations": notes, "xaxis": {"ticktext": ["low", "2"]}}}
    assert plot_messages(plot) == ["truth", "errors: @a of @b", "low"]


def test_the_messages_of_each_sort_of_file_are_found():
    notes = {note for messages in catalogues().values() for note in messages.values()}
    assert notes >= {"caption", "heading", "sheet.py", "calculator.js", "scope.html", "_toc.yml"}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_a_problem_has_the_same_numbers_in_korean(kind):
    def drawn():
        problems = [kind.problem(seed) for seed in range(3)]
        texts = [f"{problem.question} {solution(problem)}" for problem in problems]
        decimals = [set(re.findall(r"\d+\.\d+", text)) for text in texts]
        return decimals, [(one.answer, one.marks, [*one.mistakes.values()]) for one in problems]

    english = drawn()
    with language("ko"):
        assert drawn() == english


def test_a_korean_sheet_goes_through_a_pipe_that_has_no_hangul():
    command = [sys.executable, "-m", "nplearn", "practice", "--language", "ko", "--problems", "2"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, capture_output=True, check=True, env=windows)
    assert re.search("[가-힣]", run.stdout.decode("utf-8"))
    assert b"--language ko --solutions" in run.stderr


def test_a_korean_page_names_its_language(tmp_path):
    page = tmp_path / "sheet.html"
    main(["--language", "ko", "--problems", "2", "--output", str(page)])
    with language("ko"):
        assert f"<title>{_('Practice sheet')}</title>" in page.read_text(encoding="utf-8")
    assert '<html lang="ko">' in page.read_text(encoding="utf-8")


def test_a_korean_sheet_keeps_each_particle_with_its_formula():
    sheet = page("", [["$x = 4$에서 $b$ 값"]], blanks=False)
    assert re.findall(r'<span class="unbroken">.*?</span>(.*?)</span>', sheet) == ["에서"]
