"""The command that prints sheets."""

import csv
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from nplearn import book
from nplearn.__main__ import main
from nplearn.book.practice import ALL_KINDS, CHAPTERS
from tests import by_hand


def practice(capsys, *arguments):
    assert main(["practice", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def questions(sheet):
    return [
        part.split("**Solution**")[0].strip() for part in re.split(r"## Problem \d+", sheet)[1:]
    ]


def headings(sheet):
    return re.findall(r"## Problem \d+: (.*) \((\d+) marks\)", sheet)


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["practice", *map(str, arguments)])
    out, err = capsys.readouterr()
    assert out == ""
    return err


def test_solutions_belong_to_the_same_questions_and_their_marks_add_up(capsys):
    plain, solved = practice(capsys, "--seed", "5"), practice(capsys, "--seed", "5", "--solutions")
    assert questions(plain) == questions(solved)
    assert "Answer" not in plain
    assert solved.isascii()  # Any terminal and any encoding can take it.
    header, *parts = solved.split("## Problem")
    marks = [list(map(int, re.findall(r"\((\d+) marks?\)", part))) for part in parts]
    assert all(total == sum(steps) for total, *steps in marks)
    assert f"{len(ALL_KINDS)} problems, {sum(total for total, *_ in marks)} marks" in header


@pytest.mark.parametrize("typed", [["1-2", "8"], ["8,1,2"], ["1,", "2,", "8", "8"], ["1–2, 8"]])
def test_chapters_select_from_the_whole_sheet(capsys, typed):
    whole = questions(practice(capsys, "--seed", "5"))
    wanted = [
        text for text, kind in zip(whole, ALL_KINDS, strict=True) if kind.chapter in (1, 2, 8)
    ]
    assert questions(practice(capsys, "--seed", "5", "--chapters", *typed)) == wanted


def test_a_short_sheet_covers_every_chapter(capsys):
    sheet = practice(capsys, "--problems", str(len(CHAPTERS)))
    assert [kind.chapter for kind in ALL_KINDS if f": {kind.title} (" in sheet] == CHAPTERS


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        *((["--chapters", text], "from 1 to 9") for text in ["-1", "10", "3-1", "1-999999999", ""]),
        (["--chapters", "parzen"], "'parzen': Give a chapter"),
        (["--problems", "0"], "from 1 to 200"),
        (["--problems", "201"], "from 1 to 200"),
        (["--sead", "1"], "no option --sead"),
        (["--seed", "1.5"], "not a whole number"),
        (["--kinds", "parzan"], "Did you mean parzen?"),
        (["--kinds", "bic", "--core"], "leaves it out"),
        (["--chapters", "8", "--core"], "leaves nothing"),
        (["--kinds", "why_2", "--problems", "99"], "has only"),
        (["--kinds", *["why_2"] * 99], "has only"),
        (["--students", "3"], "--output"),
        (["--students", "0"], "from 1 to 500"),
        (["--students", "500", "--problems", "200"], "Set fewer"),
        (["--students", "absent.txt"], "no file absent.txt"),
        (["--output", "sheet.pdf"], ".html or .md"),
        (["--output", "absent/sheet.html"], "no folder absent"),
    ],
)
def test_bad_arguments(capsys, arguments, words):
    assert words in refusal(capsys, *arguments)
    korean = refusal(capsys, *arguments, "--language", "ko").splitlines()[-1]
    assert re.search("[가-힣]", korean) and not re.search(r" (is|a|the|has|no) ", korean)


def test_the_base_install_prints_the_same_sheet_in_another_process(capsys):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['IPython', 'plotly', 'sklearn']));"
        "sys.modules.update(dict.fromkeys(['charset_normalizer', 'latex2mathml']));"
        "from nplearn.__main__ import main; main(['practice', '--seed', '3', '--solutions'])"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert printed.stdout == practice(capsys, "--seed", "3", "--solutions"), printed.stderr


def test_the_list_names_the_questions_folder(capsys):
    main(["practice", "--list", "--chapters", "1"])
    folder = Path(capsys.readouterr().err.strip().partition(" are in ")[2])
    assert "[empty-bin]" in (folder / "01-histogram.toml").read_text(encoding="utf-8")


def test_the_book_still_offers_its_names():
    assert all(hasattr(book, name) and name in dir(book) for name in book.__all__)
    assert not hasattr(book, "missing")


def test_chapters_take_turns_and_the_seed_changes_no_kind_and_no_mark(capsys):
    chapter = {kind.title: kind.chapter for kind in ALL_KINDS}
    sheet = practice(capsys, "--chapters", 2, 6, 7, "--problems", 12)
    assert Counter(chapter[title] for title, _ in headings(sheet)) == {2: 4, 6: 4, 7: 4}
    tens = {
        tuple(headings(practice(capsys, "--chapters", "1-7", "--problems", 10, "--seed", seed)))
        for seed in range(5)
    }
    assert len(tens) == 1 and "A naive Bayes decision" in dict(*tens)


def test_the_core_alone_and_kinds_by_name(capsys):
    core = practice(capsys, "--core", "--solutions")
    assert [title for title, _ in headings(core)] == [kind.title for kind in ALL_KINDS if kind.core]
    assert not re.search(r"\bEM\b|KS statistic|[AB]IC|[Mm]aximum likelihood|[Ll]og loss", core)
    sheet = practice(capsys, "--kinds", "Naive-Bayes,knn", "empty-bin")
    titles = ["A naive Bayes decision", "The k-NN estimate", "Reasons, from chapter 1"]
    assert [title for title, _ in headings(sheet)] == titles
    assert "a bin that was empty" in sheet
    listed = [line.split()[0] for line in practice(capsys, "--list").splitlines()[1:]]
    assert len(questions(practice(capsys, "--kinds", *listed[1::9]))) == len(listed[1::9])


def read_key(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")  # Excel needs it to read Hangul.
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_class_has_equal_sheets_with_other_numbers_and_a_true_key(capsys, tmp_path):
    kinds = ["histogram", "knn", "empty-bin"]
    arguments = "--students", 20, "--seed", 987654321, "--output", tmp_path / "quiz.md"
    practice(capsys, "--kinds", *kinds, *arguments)
    plain, solved = (
        (tmp_path / name).read_text("utf-8") for name in ("quiz.md", "quiz-solutions.md")
    )
    assert "987654321" in solved and "987654321" not in plain and "Answer" not in plain
    sheets = plain.split("# Practice sheet")[1:]
    assert len(sheets) == 20 and len({tuple(headings(sheet)) for sheet in sheets}) == 1
    asked = [questions(sheet) for sheet in sheets]
    assert asked == [questions(sheet) for sheet in solved.split("# Practice sheet")[1:]]
    assert len({own[0] for own in asked}) == len({own[1] for own in asked}) == 20

    key = read_key(tmp_path / "quiz-key.csv")
    assert [row["kind"] for row in key] == kinds * 20
    assert {row["answer"] for row in key[2::3]} == set("ABCD")
    for row in key:
        text = asked[int(row["sheet"]) - 1][int(row["problem"]) - 1].partition("\n\n")[2]
        if row["kind"] == "empty-bin":
            assert f"**{row['answer']}.** It gives the density 0" in text
        else:
            right, *wrong = getattr(by_hand, row["kind"])(text)
            low, high = float(row["lowest"]), float(row["highest"])
            assert low <= float(f"{right:.3g}") <= high
            assert not any(low <= value <= high for value in wrong)


def test_a_printed_class_has_typeset_maths_a_page_each_and_names_as_text(capsys, tmp_path, browser):
    names = ["김민수", "<b>$x$ *y* _z_", "=A1+1", "@home", "Mar 1", "O'Neil"]
    listed = "\n".join(f'"{name}"' for name in ["Name", *names])
    (tmp_path / "names.txt").write_text(listed, encoding="utf-8")
    arguments = "--students", tmp_path / "names.txt", "--output", tmp_path / "quiz.html"
    practice(capsys, "--kinds", "mahalanobis", "fat-tails", "--title", "<i>Quiz", *arguments)
    in_key = [row["name"] for row in read_key(tmp_path / "quiz-key.csv")[::2]]
    assert in_key == [names[0], *(f"'{name}" for name in names[1:-1]), names[-1]]

    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "quiz.html").as_uri())
        lines = page.locator("h1 + p").all_inner_texts()
        assert [line.partition("Name: ")[2] for line in lines] == names
        assert page.title() == page.locator("h1").first.inner_text() == "<i>Quiz"
        assert page.locator("math mtable").count() == page.locator("img").count() == len(names)
        assert len(re.findall(rb"/Type /Page\b", page.pdf())) == len(names)

        practice(capsys, "--solutions", "--output", tmp_path / "all.html")
        page.goto((tmp_path / "all.html").as_uri())
        assert page.locator("h2").count() == len(ALL_KINDS)
        assert not re.search(r"[$\\*]|---", page.locator("body").inner_text())


def test_a_missing_library_names_the_extra(capsys, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    assert "[sheets]" in refusal(capsys, "--students", "names.csv", "--output", tmp_path / "a.md")
    monkeypatch.delitem(sys.modules, "nplearn.book.practice.page", raising=False)
    monkeypatch.setitem(sys.modules, "latex2mathml.converter", None)
    assert "[sheets]" in refusal(capsys, "--output", tmp_path / "sheet.html")
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe in another way.")
@pytest.mark.parametrize("command", ["verify", "practice --kinds knn --solutions"])
def test_a_closed_pipe_ends_quietly_and_verify_imports_no_problems(command):
    code = (
        f"import sys; from nplearn.__main__ import main; main({command.split()});"
        "sys.exit('nplearn.book.practice' in sys.modules)"
    )
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([sys.executable, "-c", code], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.stderr, ended.returncode) == (b"", command != "verify")
