"""The command that prints sheets."""

import re
import subprocess
import sys

import pytest

import nplearn
from nplearn import book
from nplearn.__main__ import main
from nplearn.book.practice import CHAPTERS, KINDS


def practice(capsys, *arguments):
    assert main(["practice", *arguments]) == 0
    return capsys.readouterr().out


def questions(sheet):
    return [
        part.split("**Solution**")[0].strip() for part in re.split(r"## Problem \d+", sheet)[1:]
    ]


def test_a_sheet_names_the_command_that_makes_it_again(capsys):
    first, second = (practice(capsys, "--chapters", "2-3,7", "--problems", "7") for _ in range(2))
    assert questions(first) != questions(second)
    version, command = re.search(r"nplearn (\S+) with `nplearn practice (.*)`", first).groups()
    assert version == nplearn.__version__
    assert practice(capsys, *command.split()) == first
    assert len(set(questions(first))) == 7


def test_solutions_belong_to_the_same_questions_and_their_marks_add_up(capsys):
    plain, solved = practice(capsys, "--seed", "5"), practice(capsys, "--seed", "5", "--solutions")
    assert questions(plain) == questions(solved)
    assert "Answer" not in plain
    assert solved.isascii()  # Any terminal and any encoding can take it.
    header, *parts = solved.split("## Problem")
    marks = [list(map(int, re.findall(r"\((\d+) marks?\)", part))) for part in parts]
    assert all(total == sum(steps) for total, *steps in marks)
    assert f"{len(KINDS)} problems, {sum(total for total, *_ in marks)} marks" in header


@pytest.mark.parametrize("typed", [["1-2", "8"], ["8,1,2"], ["1,", "2,", "8", "8"], ["1–2, 8"]])
def test_chapters_select_from_the_whole_sheet(capsys, typed):
    whole = questions(practice(capsys, "--seed", "5"))
    wanted = [text for text, kind in zip(whole, KINDS, strict=True) if kind.chapter in (1, 2, 8)]
    assert questions(practice(capsys, "--seed", "5", "--chapters", *typed)) == wanted


def test_a_short_sheet_covers_every_chapter(capsys):
    sheet = practice(capsys, "--problems", str(len(CHAPTERS)))
    assert [kind.chapter for kind in KINDS if f": {kind.title} (" in sheet] == CHAPTERS


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        *((["--chapters", text], "from 1 to 9") for text in ["0", "10", "3-1", "1-999999999", ""]),
        (["--chapters", "parzen"], "'parzen' is not a chapter"),
        (["--problems", "0"], "from 1 to 200"),
        (["--problems", "201"], "from 1 to 200"),
        (["--seed", "1.5"], "invalid int"),
    ],
)
def test_bad_arguments(capsys, arguments, words):
    with pytest.raises(SystemExit, match="2"):
        main(["practice", *arguments])
    out, err = capsys.readouterr()
    assert out == "" and words in err


def test_the_base_install_prints_the_same_sheet_in_another_process(capsys):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['IPython', 'plotly', 'sklearn']));"
        "from nplearn.__main__ import main; main(['practice', '--seed', '3', '--solutions'])"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert printed.stdout == practice(capsys, "--seed", "3", "--solutions"), printed.stderr


def test_the_book_still_offers_its_names():
    assert all(hasattr(book, name) and name in dir(book) for name in book.__all__)
    assert not hasattr(book, "missing")
