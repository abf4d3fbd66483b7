"""The questions that ask why, and the mock exam that sets some of them."""

import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from mock_exam import exam, pages
from nplearn.book.practice import KINDS
from nplearn.book.practice.question_figures import FIGURES
from nplearn.book.practice.questions import QUESTION_KINDS, Question, read

CHAPTERS = Path(__file__).parents[1] / "chapters"
QUESTIONS = [question for kind in QUESTION_KINDS for question in kind.questions]
ENTRY = """[an-id]
section = "Binning"
question = 'Why @ 5%?'
right = ['a', 'yes']
wrong = [['b', 'no'], ['c', 'no'], ['d', 'no']]
"""


def core_headings(page):
    cells = nbformat.read(CHAPTERS / f"{page}.ipynb", 4).cells
    text = "\n\n".join(
        cell.source
        for cell in cells
        if cell.cell_type == "markdown" and "optional" not in cell.metadata.get("tags", [])
    )
    parent = ""
    for level, heading, optional in re.findall(r"(?m)^(###?) (.*)\s*(\*Optional:)?", text):
        parent = optional if level == "##" else parent
        if not (optional or parent):
            yield heading


def test_they_cover_the_core_and_each_names_a_core_section():
    assert [kind.chapter for kind in QUESTION_KINDS] == list(range(8))
    assert len({question.name for question in QUESTIONS}) == len(QUESTIONS) >= 44
    for kind in QUESTION_KINDS:
        assert len(kind.questions) >= 5
        assert {question.section for question in kind.questions} <= set(core_headings(kind.page))
    assert {question.figure[0] for question in QUESTIONS if question.figure} == set(FIGURES)
    assert all(len({option.reply for option in one.options}) == 4 for one in QUESTIONS)


def is_even(counts):
    """Each of the four outcomes has about a quarter, so guessing by it gains little."""
    return len(counts) == 4 and all(0.15 < n / counts.total() < 0.35 for n in counts.values())


def test_length_does_not_give_the_answer_away():
    ranks = Counter()
    for question in QUESTIONS:
        options = sorted(question.options, key=lambda option: (len(option.text), option.text))
        ranks[[option.right for option in options].index(True)] += 1
        assert len(options[-1].text) < 1.7 * len(options[0].text), question.name
    assert is_even(ranks), ranks


def test_place_does_not_give_the_answer_away():
    assert is_even(Counter(question.shuffled("site").answer for question in QUESTIONS))
    assert is_even(Counter(QUESTIONS[0].shuffled(seed).answer for seed in range(200)))
    in_exam = Counter(task.answer for *_, task in exam() if isinstance(task, Question))
    assert is_even(in_exam), in_exam


def test_the_mock_exam_examines_the_core_with_a_third_of_its_marks_for_reasons():
    items = exam()
    assert not {item.name for item in items} & {kind.name for kind in KINDS if not kind.core}
    marks = Counter()
    for item in items:
        marks[isinstance(item.task, Question)] += item.task.marks
    assert marks[True] / marks.total() == pytest.approx(1 / 3, abs=0.04)
    for _, text in pages():
        assert not re.search(r"seed|\bEM\b|KS statistic|[AB]IC|[Mm]aximum likelihood", text)


def test_the_mock_exam_has_a_line_for_a_name_and_no_two_mistakes_with_one_value():
    assert ["Name: " in text for _, text in pages()] == [True, False]
    for *_, task in exam():
        if not isinstance(task, Question):
            assert len({f"{value:.3g}" for value in task.mistakes.values()}) == len(task.mistakes)


@pytest.mark.parametrize(
    ("word", "chapter"),
    [("Parzen|Gaussian", 3), ("Mahalanobis", 4), ("k-NN", 5), ("Laplace", 7), ("slider", 99)],
)
def test_no_question_uses_a_word_before_its_chapter_or_needs_a_screen(word, chapter):
    for question in QUESTIONS:
        if 0 < question.kind.chapter < chapter:  # The introduction names what is to come.
            texts = [question.text, *(text for one in question.options for text in one[:2])]
            assert not re.search(word, " ".join(texts)), question.name


def test_an_entry_saved_by_notepad_is_read(tmp_path):
    (path := tmp_path / "07-naive-bayes.toml").write_text(ENTRY, "utf-8-sig", newline="\r\n")
    (question,) = read(path)
    assert (question.markdown(pictures=False), question.answer) == ("Why @ 5%?", "A")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[an-id]", "[An id]", "line 1"),
        ("[an-id]", "[an-id]\n[an-id]", "its own \\[id\\]"),
        ("[an-id]", "", "start with an id"),
        ("[an-id]", "[knn]", "start with an id"),
        ("section", "sectoin", "an-id.*no field 'sectoin'"),
        ('section = "Binning"', "", "an-id.*'section' must be"),
        ("['a', 'yes']", "'a'", "an-id.*'right' must be"),
        (", ['d', 'no']", "", "an-id.*three options"),
        ("['d', 'no']", "['d', ' ']", "an-id.*its reply"),
        ("'d'", "'a'", "two options are the same"),
        ("'d'", r'"2 \times 3"', "single quotes"),
        ("'d'", r'"\lambda"', "single quotes"),
        ("right =", "figure = ['pie', 'A pie.']\nright =", "no figure 'pie'"),
        (ENTRY, "", "no question"),
    ],
)
def test_a_malformed_entry_gets_its_file_and_its_cause(tmp_path, old, new, words):
    (path := tmp_path / "07-naive-bayes.toml").write_text(ENTRY.replace(old, new))
    with pytest.raises(ValueError, match=f"07-naive-bayes.toml.*{words}"):
        read(path)
