"""The "Write it yourself" exercises: their cases, their reports, and the fetch of the runtime."""

import io
import math
import re
import runpy
import subprocess
import tarfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from site_coding import copy_runtime

from nplearn.book import coding_cases
from nplearn.book.case_runner import judge, judge_source
from nplearn.book.coding import run_cases
from nplearn.book.coding_exercises import EXERCISES
from tests.mutants import mutants

CHAPTERS = Path(__file__).parents[1] / "chapters"
cases = cache(coding_cases.cases)


def model_solutions():
    """Map each function's name to its chapter, and to the solution that the chapter prints."""
    found = {}
    for path in sorted(CHAPTERS.glob("*.ipynb")):
        code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        for i, cell in enumerate(code):
            if "write-it-yourself" in cell.metadata.get("tags", []):
                name = re.search(r"def (\w+)", cell.source)[1]
                found[name] = path.stem, code[i + 1].source
    return found


SOLUTIONS = model_solutions()
# Mistakes that no single small change makes: an exercise, and a replacement in its solution.
MISTAKES = [
    ("histogram_pdf", " - origin", ""),
    ("histogram_pdf", " - origin", " + origin"),
    ("histogram_pdf", "np.floor", "np.ceil"),
    ("histogram_pdf", "np.floor", "np.trunc"),
    ("histogram_pdf", "bins == bin_of_x", "abs(sample - origin - (bin_of_x + 0.5) * b) <= b / 2"),
    ("histogram_pdf", "np.floor((x - origin) / b)", "np.ceil((x - origin) / b) - 1"),
    ("naive_pdf", "b / 2", "b"),
    ("joint_pdf", "x - sample", "np.abs(x - sample)"),
    ("joint_pdf", "np.linalg.inv(S)", "np.diag(1 / np.diag(S))"),
    ("joint_pdf", "N * b", "sample.size * b"),
    ("knn_pdf", "np.abs(sample - x)", "np.abs(sample - x)[sample != x]"),
    ("knn_pdf", "return k", "return np.sum(distances <= d_k)"),
    ("ks_exponential", "F - (i - 1) / N", "(F - (i - 1) / N)[:-1]"),
    ("posterior", "len(rows) / len(X)", "(len(rows) + k) / (len(X) + 2 * k)"),
    ("posterior", "len(np.unique(X[:, j]))", "X[:, j].max() + 1"),
    ("log_loss", "P[np.arange(len(y)), y]", "P.max(axis=1)"),
    ("kernel_regression", "return ", "return y.max() if exponents.max() < -745 else "),
    ("kernel_regression", "return ", "return y[w.argmax()] if exponents.max() < -745 else "),
]


def changed(name, right, wrong):
    assert right in SOLUTIONS[name][1]
    return judge_source(SOLUTIONS[name][1].replace(right, wrong), name, cases(name))


def defined(source, name):
    exec(source, names := {"np": np})
    return names[name]


def test_each_chapter_has_its_own_exercise():
    chapters = [path.stem for path in sorted(CHAPTERS.glob("0[1-9]*.ipynb"))]
    assert [chapter for chapter, _ in SOLUTIONS.values()] == chapters
    assert list(SOLUTIONS) == list(EXERCISES)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_plain_solution_agrees_with_the_package(name):
    assert judge_source(SOLUTIONS[name][1], name, cases(name)).passed


@pytest.mark.parametrize(("name", "right", "wrong"), MISTAKES)
def test_a_usual_mistake_fails(name, right, wrong):
    assert not changed(name, right, wrong).passed


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_mutant_passes_only_if_it_is_right_on_other_arguments_too(name):
    solution = defined(SOLUTIONS[name][1], name)
    functions = {source: defined(source, name) for source in mutants(SOLUTIONS[name][1])}
    passed = [source for source, mutant in functions.items() if judge(mutant, cases(name)).passed]
    assert len(functions) > 3 * len(passed) + 100
    for given in coding_cases.random_arguments(name, seed=1, count=120):
        arguments = [np.array(value) if isinstance(value, list) else value for value in given]
        right = solution(*arguments)
        for source in passed:
            value = np.ravel(functions[source](*arguments))[0]
            assert math.isclose(value, right, rel_tol=1e-6, abs_tol=1e-12), source


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        ("knn_pdf", " * len(sample)", "", "times N."),
        ("knn_pdf", "2 * len", "len", "times 2."),
        ("knn_pdf", "return k", "return 1", "divided by k."),
        ("histogram_pdf", "len(sample) * b", "len(sample)", "times b."),
        ("parzen_pdf", " / np.sqrt(2 * np.pi)", "", "times sqrt(2 pi)."),
        ("log_loss", "-np.mean", "np.mean", "times -1."),
    ],
)
def test_a_factor_that_is_off_in_every_case_is_named(name, right, wrong, words):
    assert f"In every case, yours is the expected value {words}" in changed(name, right, wrong).text


@pytest.mark.parametrize(
    ("name", "right", "wrong", "step"),
    [
        ("joint_pdf", "(2 * b**2)", "b**2", "exp(-D**2 / (2 b**2)) = [0.5353, 0.3247, 0.5353]"),
        ("posterior", "(len(rows) + k", "(len(X) + k", "P(x_j | C=0) = [0.3333]"),
        # In the first case that fails, this is b times too large, but it is not in the others.
        ("naive_pdf", "* b)", "* min(b, 1))", "N b = 21."),
    ],
)
def test_any_other_mistake_gets_the_right_steps_and_no_cause(name, right, wrong, step):
    text = changed(name, right, wrong).text
    assert step in text
    assert "In every case" not in text


def test_one_run_cannot_break_the_next():
    solution = SOLUTIONS["histogram_pdf"][1]
    for slip in ["np.sum = 3", "del np.floor"]:
        assert not judge_source(
            f"{solution}\n{slip}", "histogram_pdf", cases("histogram_pdf")
        ).passed
        assert judge_source(solution, "histogram_pdf", cases("histogram_pdf")).passed


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("pass", "returned None"),
        ("return sample * np.ones(3)", "one number, not an array of shape (3,)"),
        ("return '0.4'", "one number, not '0.4'"),
        ("return np.nan", "Expected 0.3989423, but your function returned nan."),
        ("return np.array([0.39894228])", "Case 2 of 5"),
        ("return 0.3989", "Case 1 of 5"),
        ("return (1 +", "Error on line 3:\n  return (1 +\nSyntaxError"),
        ("u = 1\n      return u", "Error on line 4:\n  return u\nIndentationError"),
        ("u = 1\n    return sampel", "Error on line 4:\n  return sampel\nNameError"),
        ("return np.linalg.inv(sample)", "Error on line 3:\n  return np.linalg.inv(sample)\n"),
        ("return parzen_pdf(x, sample, b)", "RecursionError"),
        ("raise SystemExit", "Error on line 3"),
        ("sample += 5\n    return 1", "sample = [0.]"),
        ("pass\ndel parzen_pdf", "must define a function named parzen_pdf"),
        ("pass\nparzen_pdf = lambda x: 1", "takes 1 positional argument but 3 were given"),
    ],
)
def test_reports(body, words):
    source = f"import numpy as np\ndef parzen_pdf(x, sample, b):\n    {body}\n"
    report = judge_source(source, "parzen_pdf", cases("parzen_pdf"))
    assert not report.passed
    assert words in report.text


def test_the_notebooks_check_names_the_line_and_refuses_another_name(capsys):
    def knn_pdf(x, sample, k):
        return sample[99]

    run_cases(knn_pdf)
    line = knn_pdf.__code__.co_firstlineno + 1
    assert f"Error on line {line}:\n  return sample[99]\nIndexError" in capsys.readouterr().out
    with pytest.raises(ValueError, match="the function itself"):
        run_cases(0.25)


@pytest.mark.parametrize(
    ("first_result", "words"),
    [(0.3989423, "Case 2 of 5 did not finish: one observation"), (1, "Case 1 of 5 fails")],
)
def test_an_interrupted_run_names_its_case_or_the_failure_before_it(capsys, first_result, words):
    def parzen_pdf(x, sample, b):
        if x:
            raise KeyboardInterrupt
        return first_result

    with pytest.raises(KeyboardInterrupt):
        run_cases(parzen_pdf)
    assert words in capsys.readouterr().out


@pytest.fixture
def runtime(monkeypatch):
    """The names in python_runtime.py, with stand-ins for npm and pip that note each call."""
    names = runpy.run_path(CHAPTERS / "_ext" / "python_runtime.py")
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as package:
        for name in names["FILES"]:
            package.addfile(tarfile.TarInfo(f"package/{name}"))
    content, calls = archive.getvalue(), []

    def save(command, cwd, **options):
        calls.append(command)
        (cwd / ("a.tgz" if "pack" in command else "a.whl")).write_bytes(content)

    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr("subprocess.run", save)
    return names | {"calls": calls, "digest": names["hashlib"].sha256(content).hexdigest()}


def test_the_runtime_is_fetched_once(runtime, tmp_path):
    runtime["SHA256"].update(dict.fromkeys(runtime["SHA256"], runtime["digest"]))
    folder = runtime["fetch"](tmp_path)
    assert runtime["fetch"](tmp_path) == folder
    assert len(runtime["calls"]) == 2
    assert {file.name for file in folder.iterdir()} == {*runtime["FILES"], "a.whl", "NOTICE.txt"}


def test_a_build_without_npm_says_what_it_left_out(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.delenv("NPLEARN_REQUIRE_BROWSER", raising=False)
    builder, config = SimpleNamespace(name="html"), SimpleNamespace(language="en")
    copy_runtime(SimpleNamespace(builder=builder, config=config, srcdir=tmp_path))
    assert "without its Python editors, because npm is not on PATH" in capsys.readouterr().err


def offline(command, **options):
    raise subprocess.CalledProcessError(1, command, stderr=b"no network")


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        (None, "pinned SHA-256"),
        (("shutil.which", lambda name: None), "npm is not on PATH"),
        (("subprocess.run", offline), "no network"),
    ],
)
def test_a_failed_fetch_says_why_and_leaves_nothing(runtime, tmp_path, monkeypatch, patch, words):
    if patch:
        monkeypatch.setattr(*patch)
    with pytest.raises(runtime["FetchError"], match=words):
        runtime["fetch"](tmp_path)
    assert list(tmp_path.iterdir()) == []
