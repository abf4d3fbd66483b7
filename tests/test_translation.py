"""A translation keeps what its English has, and follows the English when that changes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from catalogues import updated, write
from faithful import all_catalogues, faults, report
from messages import PROBLEMS, catalogues
from nplearn.book.catalogue import read_catalogue, translations
from nplearn.book.language import _, language
from nplearn.book.plot_words import plot_messages
from nplearn.book.practice import KINDS
from nplearn.book.practice.command import main
from nplearn.book.practice.page import page
from nplearn.book.practice.solution import solution
from passages import MARKDOWN, passages

PAGE, GLOSSARY = Path("01-histogram.po"), Path("c-glossary.po")
ENGLISH = "The **density** $p(x)$ of five waits is −0.25, as `pdf` and [chapter 3](03.ipynb#a) say."
KOREAN = "`pdf`와 [3장](03.ipynb#a)에 따르면 대기 시간 5개의 **밀도(density)**는 $p(x)$, −0.25이다."
TRANSLATORS_FILE = f'''# A remark on the whole file.
msgid ""
msgstr ""
"Language: ko\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"X-Generator: an editor\\n"

# A remark on one entry.
#, no-wrap
msgid "Kept {{x}} 5%s"
msgstr "그대로"

msgid "{ENGLISH}"
msgstr "{KOREAN}"
'''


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


@pytest.fixture
def po(tmp_path):
    path = tmp_path / PAGE
    path.write_text(TRANSLATORS_FILE, encoding="utf-8")
    return path


def follow(path, *english):
    write(path, updated(read_catalogue(path), dict.fromkeys(english, "")))
    return path.read_text(encoding="utf-8")


def test_a_catalogue_whose_english_stands_is_written_as_it_was(po):
    assert follow(po, "Kept {x} 5%s", ENGLISH) == TRANSLATORS_FILE


def test_a_changed_passage_shows_in_english_and_nothing_that_was_written_is_lost(po):
    changed = ENGLISH.replace("0.25", "0.35")
    text = follow(po, changed, "Quite new")
    assert f'#, fuzzy\nmsgid "{changed}"\nmsgstr "{KOREAN}"' in text
    assert translations(po) == {}
    assert '# A remark on one entry.\n#~ msgid "Kept {x} 5%s"\n#~ msgstr "그대로"' in text
    assert follow(po, changed, "Quite new") == text


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('"그대로"', '"그대로', 11),
        ('"그대로"', '그대로"', 11),
        ("그대로", '"그"대로', 11),
        ("그대로", r"$\times$ $\frac12$", 11),
        ('msgstr "그대로"', 'msgst "그대로"', 11),
        ('msgstr "그대로"', "", 10),
        (ENGLISH, "Kept {x} 5%s", 13),
    ],
)
def test_a_broken_catalogue_is_an_error_with_its_line(po, right, wrong, line):
    po.write_text(TRANSLATORS_FILE.replace(right, wrong), encoding="utf-8")
    with pytest.raises(ValueError, match=f"01-histogram.po, line {line}: "):
        read_catalogue(po)


def test_the_layouts_of_gettexts_tools_are_read(po):
    indented = '#| msgid "Old"\nmsgid   "A "\n        "bin"\nmsgstr  ""\n        "구간"\n\n'
    po.write_text(f'{indented}#~| msgid "A"\n#~ msgid   "B"\n#~ msgstr  "나"\n', encoding="utf-8")
    assert translations(po) == {"A bin": "구간"}


def test_bold_ends_before_a_particle(po):
    assert "**" in MARKDOWN.render(KOREAN)
    assert "</strong>는" in MARKDOWN.render(translations(po)[ENGLISH])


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
