"""A class's three files change together or not at all, and printed sheets keep their key."""

import errno
import html
import os
import re
import shlex
from pathlib import Path

import pytest

from nplearn.__main__ import main
from tests.test_sheets import questions, read_key, refusal

CLASS = "--kinds knn why_1 --students names.csv --output quiz.md"
NAMES = ["Ann Lee", "Cy Park", "Di Cho"]
KEY = Path("quiz-key.csv")
posix_quotes = pytest.mark.skipif(os.name == "nt", reason="shlex does not read Windows's quotes.")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """Run the command, with `lines` as the class list, and return what it says."""

    def run(typed, lines=None):
        if lines:
            save(lines)
        assert main(["practice", *shlex.split(typed)]) == 0
        return capsys.readouterr().err

    return run


def save(lines):
    Path("names.csv").write_text("\n".join(lines), encoding="utf-8")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def handouts():
    """Map each label to its sheet's number, its questions, and its answers in the key."""
    found = {}
    for sheet in Path("quiz.md").read_text(encoding="utf-8").split("# Practice sheet")[1:]:
        number, label = re.search(r"Sheet (\d+)\.\*\* Name: (.*)", sheet).groups()
        rows = [row for row in read_key(KEY) if row["sheet"] == number]
        assert {f"{row['id']} {row['name']}".strip() for row in rows} == {label}
        found[label] = number, questions(sheet), [row["answer"] for row in rows]
    return found


def commands(text):
    return re.findall(r"nplearn practice (--seed[^\n<]*)", text)


@pytest.mark.parametrize(
    ("before", "after", "renamed"),
    [
        (NAMES, [*NAMES, "Bo Kim"], {}),
        (NAMES, ["Bo Kim", *reversed(NAMES)], {}),
        (NAMES, ["Ann Lee", "Bo Kim", "Cy Park"], {}),
        (NAMES, ["Ann Lee", "Cy Pak", "Di Cho", "Bo Kim"], {"Cy Park": "Cy Pak"}),
        (NAMES, ["ID,Name", "7,Di Cho", "8,Di Cho"], {"Di Cho": "7 Di Cho"}),
        (["ID,Name", "1,Al", "2,Cy"], ["ID,Name", "3,Bo", "2,Ab"], {"2 Cy": "2 Ab"}),
        (["ID,Name", "1,Al", "2,Al"], ["ID,Name", "3,Al", "2,Al", "1,Al"], {}),
    ],
)
def test_a_changed_list_leaves_each_sheet_as_it_was(run, capsys, before, after, renamed):
    run(CLASS, before)
    printed = handouts()
    save(after)
    assert "Add --force" in refusal(capsys, *CLASS.split())
    said = run(f"{CLASS} --force")
    now = handouts()
    assert {label: now[renamed.get(label, label)] for label in printed} == printed
    assert len({own[1][0] for own in now.values()}) == len(now) == len(printed) + 1
    assert f"Sheet {len(now)} is new" in said and all(f'"{old}"' in said for old in renamed)


def test_a_numbered_class_can_grow_and_loses_no_sheet(run):
    run("--kinds knn --students 3 --output quiz.html")
    before = read_key(KEY)
    for size in 4, 2:
        run(f"--kinds knn --students {size} --output quiz.html --force")
        assert read_key(KEY)[:-1] == before


@posix_quotes
@pytest.mark.parametrize("output", ["quiz.md", "my quiz.html"])
def test_the_terminal_and_the_solutions_give_the_whole_command(run, output):
    typed = (
        f"--core --chapters 1-2 5 --problems 2 --title='-퀴즈 `1` & $x' --language ko --force "
        f"--students names.csv --name-column 응시자 --output '{output}'"
    )
    run(typed, ["응시자", *NAMES])
    (again,) = commands(run(typed, ["응시자", "Ann Lee", "Bo Kim", *NAMES[1:]]))
    made = files()
    (solutions,) = Path().glob("*-solutions.*")
    assert commands(html.unescape(solutions.read_text(encoding="utf-8"))) == [again]
    assert again.split()[1].encode() not in made[output]
    for lost in "nothing", "*-key.csv", "*quiz*":
        for path in list(Path().glob(lost)):
            path.unlink()
        run(again)
        assert files() == made


@posix_quotes
@pytest.mark.parametrize("output", ["", "--output sheet.html"])
def test_the_hint_for_one_sheet_gives_its_solutions_as_a_file_to_print(run, capsys, output):
    again, solving = commands(run(f"--kinds knn why knn --title 'Quiz 1' {output}"))
    made = files()
    main(["practice", *shlex.split(again.removesuffix(output))])
    sheet = capsys.readouterr().out
    run(again)
    assert files() == made and again.split()[1] not in sheet
    run(solving)
    (page,) = (path.read_text(encoding="utf-8") for path in Path().glob("*-solutions.html"))
    samples = re.findall(r"A sample is [\d, ]+\. Find the k-n", sheet)
    assert len(samples) == 2 and all(text in page for text in [*samples, "Quiz 1: solutions"])


@pytest.mark.parametrize(
    ("added", "words"),
    [
        ("--seed 1", "first delete"),
        ("--kinds parzen", "first delete"),
        ("--output quiz.html", "first delete"),  # It has the same key.
        ("--output quiz-solutions.md", "belongs to the class"),
        ("--students 3", "another class"),
        ("--students quiz-key.csv --id-column sheet", "also has"),
    ],
)
def test_force_never_replaces_a_class_s_problems(run, capsys, added, words):
    run(CLASS, NAMES)
    before = files()
    assert words in refusal(capsys, *f"{CLASS} --force {added}".split())
    assert "belongs to the class" in refusal(capsys, "--output", "quiz.md", "--force")
    assert files() == before


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (KEY.unlink, "first delete"),
        (Path("quiz-solutions.md").unlink, "first delete"),
        (lambda: KEY.write_bytes(KEY.read_bytes().replace(b"\r\n", b",9\r\n")), "not a key"),
        (lambda: KEY.write_bytes(b""), "not a key"),
    ],
)
def test_files_that_cannot_be_checked_are_left_alone(run, capsys, spoil, words):
    run(CLASS, NAMES)
    spoil()
    save(["Bo Kim", *NAMES])
    before = files()
    assert words in refusal(capsys, *CLASS.split(), "--force")
    assert files() == before


def test_the_class_list_is_never_overwritten(capsys):
    KEY.write_text("Ann")
    assert "is the class list" in refusal(capsys, *CLASS.split(), "--students", KEY, "--force")
    assert files() == {KEY.name: b"Ann"}


def test_a_name_below_a_late_student_is_corrected_on_its_own_sheet(run):
    run(CLASS, ["Ann", "Bo", "Cy"])
    run(f"{CLASS} --force", ["Ann", "Di", "Bo", "Cy"])
    said = run(f"{CLASS} --force", ["Ann", "Di", "Beau", "Cy"])
    assert 'Sheet 2 had the name "Bo", and now has "Beau"' in said and "Sheets: 4." in said


@pytest.mark.parametrize("pair", [["Di", "Beau"], ["Beau", "Di"]])
def test_a_late_student_beside_a_corrected_name_does_not_take_its_sheet(run, capsys, pair):
    run(CLASS, ["Ann", "Bo", "Cy"])
    save(["Ann", *pair, "Cy"])
    before = files()
    assert "only the corrections" in refusal(capsys, *CLASS.split(), "--force")
    assert files() == before


def test_one_sheet_replaces_a_file_only_with_force(run, capsys):
    Path("sheet.md").write_text("mine")
    assert "sheet.md exists" in refusal(capsys, "--kinds", "knn", "--output", "sheet.md")
    assert files() == {"sheet.md": b"mine"}
    run("--kinds knn --output sheet.md --force")
    assert b"Problem 1" in files()["sheet.md"]


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
@pytest.mark.parametrize("failing", [1, 2, 3])
@pytest.mark.parametrize("step", ["write_bytes", "replace"])
def test_all_three_files_or_none(run, capsys, monkeypatch, step, failing, fault, exists):
    if exists:
        run(CLASS, NAMES)
    save([*NAMES, "Bo Kim"])
    before, real, calls = files(), getattr(Path, step), []

    def fail_once(*arguments):
        calls.append(real(*arguments))
        if len(calls) == failing:
            raise fault

    monkeypatch.setattr(Path, step, fail_once)
    if isinstance(fault, OSError):
        assert "no file was changed" in refusal(capsys, *CLASS.split(), "--force")
    else:
        assert main(["practice", *CLASS.split(), "--force", "--language", "ko"]) == 130
        assert re.fullmatch("nplearn: 중단.*\n", capsys.readouterr().err)
    assert files() == before


def test_a_read_only_key_stops_everything(run, capsys):
    run(CLASS, NAMES)
    KEY.chmod(0o444)
    if os.access(KEY, os.W_OK):
        pytest.skip("This user may write to any file.")
    save([*NAMES, "Bo Kim"])
    before = files()
    assert "quiz-key.csv cannot be written" in refusal(capsys, *CLASS.split(), "--force")
    assert files() == before


def test_the_key_has_ids_as_the_gradebook_has_them_and_no_formula(run):
    lines = ["ID,Name,Mark", "00123,Ann,91", "2023-1,김민수,34", "=1+1,=Bo,5"]
    said = run(CLASS, lines)
    assert 'used: "ID", "Name"' in said and 'left out: "Mark"' in said
    expected = [("00123", "Ann"), ("2023-1", "김민수"), ("'=1+1", "'=Bo")]
    assert [(row["id"], row["name"]) for row in read_key(KEY)[::2]] == expected
    assert "Sheet " not in run(CLASS)  # Each is recognised again.
