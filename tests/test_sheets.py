"""The command that prints sheets."""

import csv
import os
import re
import subprocess
import sys
from collections import Counter

import pytest

import nplearn
from nplearn import book
from nplearn.__main__ import main
from nplearn.book.practice import ALL_KINDS, CHAPTERS
from nplearn.book.practice.students import read_names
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


@pytest.mark.parametrize("typed", ["--chapters 2-3,7 --problems 7", "--core --kinds knn why knn"])
def test_the_terminal_and_the_solutions_have_the_seed_and_the_sheet_does_not(capsys, typed):
    main(["practice", *typed.split()])
    sheet, note = capsys.readouterr()
    assert questions(sheet) != questions(practice(capsys, *typed.split()))
    assert len(set(questions(sheet))) == len(questions(sheet)) >= 7
    command, seed = re.search(r"nplearn practice (--seed (\d+) .*)", note).groups()
    assert seed not in sheet and "seed" not in sheet
    solved = practice(capsys, *command.split())
    assert questions(solved) == questions(sheet)
    assert f"nplearn {nplearn.__version__} with `nplearn practice {command}`" in solved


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
        (["--chapters", "parzen"], "'parzen' is not a chapter"),
        (["--problems", "0"], "from 1 to 200"),
        (["--problems", "201"], "from 1 to 200"),
        (["--seed", "1.5"], "invalid int"),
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
    names = ["김민수", "<b>$x$ *y* _z_", "=1+1", "00123", "@home", "Mar 1", "O'Neil"]
    (tmp_path / "names.txt").write_text("\n".join(names), encoding="utf-8")
    arguments = "--students", tmp_path / "names.txt", "--output", tmp_path / "quiz.html"
    practice(capsys, "--kinds", "mahalanobis", "fat-tails", "--title", "<i>Quiz", *arguments)
    in_key = [row["student"] for row in read_key(tmp_path / "quiz-key.csv")[::2]]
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


def test_no_file_is_replaced_without_a_word(capsys, tmp_path):
    (marked := tmp_path / "quiz-key.csv").write_text("marks")
    arguments = "--kinds", "knn", "--students", 2, "--output", tmp_path / "quiz.md"
    assert "quiz-key.csv exists" in refusal(capsys, *arguments)
    assert list(tmp_path.iterdir()) == [marked] and marked.read_text() == "marks"
    practice(capsys, *arguments, "--force")
    assert len(read_key(marked)) == 2


def test_a_missing_library_names_the_extra(capsys, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "nplearn.book.practice.page", raising=False)
    monkeypatch.setitem(sys.modules, "latex2mathml.converter", None)
    assert "[sheets]" in refusal(capsys, "--output", tmp_path / "sheet.html")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("\ufeff김민수\r\n\r\n  Ann  Lee \r\n김민수", ["김민수", "Ann Lee", "김민수"]),
        ('Kim, Minsu\n"Lee, Ann"\n,,\n', ["Kim, Minsu", "Lee, Ann"]),
        ("Class list\n\nNAME\nKim, Minsu\nAnn\n", ["Kim, Minsu", "Ann"]),
        ("명단;;\n학번;이름;성적\n007;김민수;F\n;;\n", ["007 김민수"]),
        ("No.\tFirst name\tSurname\tEmail\n1\tAnn\tLee\tal\n", ["Ann Lee"]),
        ('Student ID,Name,Grade\n01,"Lee, Ann",3\n', ["01 Lee, Ann"]),
    ],
)
def test_names_as_people_save_them(tmp_path, text, names):
    (path := tmp_path / "names.csv").write_bytes(text.encode())
    assert read_names(path) == names


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("김민수".encode("cp949"), "CSV UTF-8"),
        ("Ann".encode("utf-16"), "CSV UTF-8"),
        ("Ann".encode("utf-16-le"), "CSV UTF-8"),
        (b"Name\n\n", "no names"),
        (b"Ann, Bo, Cy", "one name on each line"),
        (b"ID,Name\n1,Lee, Ann", "does not match"),
        (b"A" * 101, "too long"),
        (b'Name\n"Ann\nLee"', "line 2.*line break"),
    ],
)
def test_an_unusable_list_of_names_gets_its_cause(tmp_path, saved, words):
    (path := tmp_path / "names.csv").write_bytes(saved)
    with pytest.raises(ValueError, match=words):
        read_names(path)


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
