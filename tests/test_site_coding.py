"""The "Write it yourself" box, with real Python in the browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from nplearn.book.case_runner import judge_source
from tests.conftest import PHONE, missing_browser, parsed
from tests.test_coding import SOLUTIONS, cases
from tests.test_site import SCROLLS_SIDEWAYS

NAME, (CHAPTER, SOLUTION) = next(iter(SOLUTIONS.items()))
PAGE = f"chapters/{CHAPTER}.html"
NOTE = "Do it in the notebook"
LOADING = 120_000  # Milliseconds that a busy machine may need.


@pytest.fixture(scope="module")
def page(browser, site, site_url):
    """One page for all tests, so that they share a loaded Python."""
    if not any(site.glob("pyodide-*")):
        missing_browser("The build could not fetch Python for the browser. It needs npm and pip.")
    with browser.new_context(viewport=PHONE, reduced_motion="reduce") as context:
        page, errors = context.new_page(), []
        page.asked = []
        context.on("request", lambda request: page.asked.append(request.url))  # Workers too.
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(site_url + PAGE)
        yield page
    assert errors == []
    assert [url for url in page.asked if not url.startswith((site_url, "data:", "blob:"))] == []


def editor(page):
    return page.get_by_label("Your Python code")


def button(page, name):
    return page.locator("form.coding").get_by_role("button", name=name)


def start(page, code):
    editor(page).fill(code)
    button(page, "Run").click()
    return page.locator("form.coding output")


def report(page, code):
    output = start(page, code)
    expect(button(page, "Stop")).to_be_disabled(timeout=LOADING)
    return output.inner_text()


def test_the_keyboard_indents_and_can_always_leave(page):
    editor(page).focus()
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()
    editor(page).fill("")
    page.keyboard.type("if x:\ny\nz")
    assert editor(page).input_value() == "if x:\n    y\n    z"
    for key, last_line in [("Tab", 8), ("ControlOrMeta+z", 4), ("Shift+Tab", 0)]:
        page.keyboard.press(key)
        assert editor(page).input_value() == f"if x:\n    y\n{' ' * last_line}z"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()


def test_code_survives_a_reload_until_the_reader_starts_again(page):
    editor(page).fill("# 내 코드 </textarea>")
    page.reload()
    expect(editor(page)).to_have_value("# 내 코드 </textarea>")
    expect(page.get_by_text(NOTE)).to_be_hidden()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Start again").click()
    expect(editor(page)).to_have_value(re.compile(f"import numpy as np\n\ndef {NAME}"))


def test_nothing_loads_before_run_and_a_failed_download_is_reported(page):
    assert [url for url in page.asked if re.search("pyodide|worker", url)] == []
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=503))
    assert "Python did not load" in report(page, SOLUTION)
    page.context.unroute("**/*.wasm")


def test_each_solution_passes_and_a_mistake_gets_the_notebooks_report(page, site):
    output = start(page, SOLUTION)
    expect(output).to_contain_text("Loading Python")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(output).to_contain_text("Correct.", timeout=LOADING)
    assert any(url.endswith(".whl") for url in page.asked)
    for name, (chapter, solution) in SOLUTIONS.items():
        built = parsed(site / f"chapters/{chapter}.html")
        exercise = json.loads(built.select_one("form.coding")["data-exercise"])
        for source in [solution, solution.replace("return ", "return 2 * "), exercise["starter"]]:
            found = page.evaluate("(given) => Python.run(...given)", [exercise, source])
            assert found == judge_source(source, name, cases(name))._asdict()
            assert found["passed"] == (source == solution)


def test_an_error_has_its_line_and_output_stays_text(page):
    text = report(page, f"print('<b>한</b>', end='')\n\nraise ValueError('<i>{'x' * 200}</i>')")
    assert text.startswith("Error on line 3:")
    assert "ValueError: <i>xxx" in text
    expect(page.get_by_label("Printed text")).to_have_text("<b>한</b>")
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    assert "EOFError" in report(page, "input()")


def test_a_verdict_belongs_to_the_code_beside_it(page):
    output = start(page, f"import time\ntime.sleep(1)\n{SOLUTION}")
    editor(page).fill("pass")
    expect(output).to_contain_text("The code has changed since it ran", timeout=LOADING)
    assert "must define" in report(page, "pass")
    old = page.get_by_text("about your earlier code")
    expect(old).to_be_hidden()
    editor(page).fill(SOLUTION)
    expect(old).to_be_visible()
    assert "TypeError" in report(page, f"{SOLUTION}\nnp.sum = 3")
    assert report(page, SOLUTION).startswith("Correct.")
    expect(old).to_be_hidden()


def test_code_that_the_first_site_saved_opens_and_a_second_tab_loses_none(page):
    other = page.context.new_page()
    # As version 0.2.0 stored it.
    page.evaluate("localStorage.setItem('nplearn-code-histogram_pdf', '# 예전\\nx = 1')")
    other.goto(page.url)
    expect(editor(other)).to_have_value("# 예전\nx = 1")
    editor(other).fill("newer = 2")
    expect(editor(page)).to_have_value("newer = 2")
    expect(page.locator("form.coding output")).not_to_contain_text("Correct")
    other.close()


def test_a_server_that_calls_scripts_plain_text_is_named_as_the_cause(browser, no_maths_url):
    with browser.new_context() as context:
        context.route("**/coding-worker.js", lambda route: route.fulfill(content_type="text/plain"))
        (page := context.new_page()).goto(no_maths_url + PAGE)
        assert "does not send scripts" in report(page, SOLUTION)


def test_an_endless_loop_can_be_stopped_and_python_starts_again(page):
    page.clock.install()
    output = start(page, f"def {NAME}(*given):\n    while True:\n        print('again')")
    expect(page.get_by_label("Printed text")).to_contain_text("not shown", timeout=LOADING)
    page.clock.fast_forward(5000)  # The page's patience.
    expect(output).to_contain_text("may have an endless loop", timeout=LOADING)
    button(page, "Stop").press("Enter")
    expect(output).to_contain_text(re.compile(r"Stopped\..*Case 1 of \d did not finish", re.S))
    expect(button(page, "Run")).to_be_focused()
    editor(page).fill(SOLUTION)
    editor(page).press("Control+Enter")
    expect(output).to_contain_text("Correct.", timeout=LOADING)


def test_no_solution_has_a_verdict_of_its_own(site):
    for chapter, _solution in SOLUTIONS.values():
        exercise = parsed(site / f"chapters/{chapter}.html").select_one("form.coding").parent
        assert "return" in (solution := exercise.select_one("details.solution").text)
        assert "cases pass" not in solution


def test_from_disk_the_box_sends_the_reader_to_the_notebook(visit):
    page = visit(PAGE, from_disk=True, maths=False)
    expect(page.get_by_text(NOTE)).to_contain_text(f"{CHAPTER}.ipynb")
    expect(page.get_by_text(NOTE)).to_be_visible()
    expect(editor(page)).to_be_hidden()
