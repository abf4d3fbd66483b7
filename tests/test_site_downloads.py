"""A reader can take the chapters from the site, and run them by the note at their top."""

import io
import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import time
import venv
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from serve import Handler
from tests.conftest import DESKTOP

ROOT = Path(__file__).parents[1]
PAGES = sorted(path for path in (ROOT / "chapters").iterdir() if path.suffix in {".ipynb", ".md"})
CHAPTER = PAGES[1]
ARCHIVE = "nplearn-chapters.zip"


def download(page, text):
    page.locator(".dropdown-download-buttons > button").hover()
    with page.expect_download() as started:
        page.locator(".dropdown-download-buttons a", has_text=text).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def without_anchors(cells):
    return re.sub(r"#[^\s)]+\)", ")", json.dumps(cells, ensure_ascii=False, sort_keys=True))


def test_the_menu_gives_a_notebook_and_the_wheel_that_its_note_names(visit):
    page = visit(f"chapters/{CHAPTER.stem}.html", DESKTOP, maths=False)
    name, content = download(page, ".ipynb")
    note, *cells = nbformat.reads(content.decode(), 4).cells
    assert name == CHAPTER.name
    assert without_anchors(cells) == without_anchors(nbformat.read(CHAPTER, 4).cells)
    name, content = download(page, ".whl")
    assert f'pip install "./{name}[notebooks]"' in note.source
    wheel = ZipFile(io.BytesIO(content))
    assert wheel.read("nplearn/__init__.py") == (ROOT / "nplearn" / "__init__.py").read_bytes()
    assert "nplearn/data/fraud.csv" in wheel.namelist()


def test_from_disk_the_menu_offers_only_what_can_be_saved(visit, site):
    page = visit(f"chapters/{CHAPTER.stem}.html", DESKTOP, from_disk=True, maths=False)
    expect(page.locator(".dropdown-download-buttons a[href*='_sources']")).to_have_count(0)
    expect(page.locator(".btn-download-pdf-button")).to_have_text("Print this page")
    assert download(page, ".zip") == (ARCHIVE, (site / ARCHIVE).read_bytes())


def test_the_archive_has_each_page_ready_to_read(site):
    with ZipFile(site / ARCHIVE) as archive:
        files = {Path(name).name: archive.read(name) for name in archive.namelist()}
    others = {"LICENSE", "overrides.json", next(site.glob("*.whl")).name}
    assert set(files) == others | {page.name for page in PAGES}
    for name in (page.name for page in PAGES if page.suffix == ".ipynb"):
        notebook = nbformat.reads(files[name].decode(), 4)
        nbformat.validate(notebook)
        assert "pip install" in notebook.cells[0].source
    (api,) = (text.decode() for name, text in files.items() if name.endswith("-api.md"))
    assert "nplearn.Parzen(bandwidth=" in api
    assert not re.search(r'^help\("', api, re.M)
    assert not re.search(r"\.\. math::|:math:", api)


def test_each_link_between_downloaded_pages_has_jupyterlabs_anchor(site):
    def markdown(page):
        if page.suffix == ".md":
            return page.read_text(encoding="utf-8")
        cells = nbformat.read(page, 4).cells
        return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")

    pages = {
        page.name: BeautifulSoup(MarkdownIt().render(markdown(page)), "html.parser")
        for page in (site / "_sources" / "chapters").iterdir()
    }
    # JupyterLab's anchor is the heading's text, with hyphens for its spaces.
    headings = {
        f"{name}#{heading.text.replace(' ', '-')}"
        for name, page in pages.items()
        for heading in page.select("h1, h2, h3, h4")
    }
    links = {
        name * link["href"].startswith("#") + unquote(link["href"])
        for name, page in pages.items()
        for link in page.select("a[href*='#']:not([href*='//'], [href*=bibliography])")
    }
    assert len(links) > 50
    assert links - headings == set()


def test_the_server_sends_scripts_as_scripts_whatever_the_system_says(monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda path: ("text/plain", None))
    for name in ["search.js", "pyodide.mjs"]:
        assert Handler.guess_type(Handler, name) == "text/javascript"


@pytest.fixture
def folder(site, tmp_path):
    """The archive, unpacked."""
    with ZipFile(site / ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return tmp_path / Path(ARCHIVE).stem


def commands_in_note(folder):
    note = nbformat.read(folder / CHAPTER.name, 4).cells[0].source
    return [shlex.split(line) for line in re.findall(r"^python (.*)", note, re.M)]


@pytest.mark.install
def test_the_notes_command_lets_every_notebook_run_in_an_empty_environment(folder, tmp_path):
    venv.create(folder / ".venv", with_pip=True)
    scripts = folder / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    # As after activation, and with none of this user's own kernels.
    path = f"{scripts}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "JUPYTER_DATA_DIR": str(tmp_path)}

    def python(*arguments):
        subprocess.run([scripts / "python", *arguments], cwd=folder, env=env, check=True)

    install, start = commands_in_note(folder)
    python(*install)
    python(*start, "--version")
    python("-m", "jupyter", "execute", *sorted(folder.glob("*.ipynb")))


@contextmanager
def jupyterlab(browser, arguments, folder, path):
    """Start JupyterLab in the folder, with none of this user's settings, and open a file."""
    own, token = folder / ".jupyter", secrets.token_hex()
    env = os.environ | {f"JUPYTER_{kind}_DIR": str(own) for kind in ["CONFIG", "DATA", "RUNTIME"]}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--LabApp.extension_manager=readonly"]  # The other one asks PyPI.
    command = [sys.executable, *arguments, *options]
    with (
        subprocess.Popen(command, cwd=folder, env=env | {"JUPYTER_TOKEN": token}) as server,
        browser.new_page(viewport=DESKTOP) as page,
    ):
        try:
            while not any(own.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            address = json.loads(next(own.glob("jpserver-*.json")).read_bytes())["url"]
            page.goto(f"{address}lab/tree/{path}?token={token}")
            yield page
        finally:
            server.terminate()


def step_into_a_solution(page, exercise):
    heading = page.get_by_role("heading", name=exercise)
    solution = heading.locator("xpath=following::h4[1]")
    solution.click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active h4")).to_have_count(0)
    page.wait_for_timeout(1000)  # The jump would come now.
    expect(solution).to_be_in_viewport()


@pytest.mark.install
def test_in_jupyterlab_a_link_reaches_an_exercise_and_its_solution_stays_in_view(browser, folder):
    link = re.search(r"\[2\.6\]\(.+?\)", (folder / "i-teachers.md").read_text(encoding="utf-8"))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(link[0])])
    notebook.metadata = nbformat.read(CHAPTER, 4).metadata
    nbformat.write(notebook, folder / "link.ipynb")
    _, start = commands_in_note(folder)
    with jupyterlab(browser, start, folder, "link.ipynb") as page:
        page.locator("a[href*='/files/']", has_text="2.6").click()
        # JupyterLab shows the top until it has laid out every earlier cell.
        expect(page.get_by_role("heading", name="Exercise 2.6")).to_be_in_viewport(timeout=60_000)
        step_into_a_solution(page, "Exercise 2.6")


@pytest.mark.install
def test_under_make_lab_a_solution_stays_in_view(browser, tmp_path):
    shutil.copytree(ROOT / "chapters", tmp_path / "chapters")
    recipe = re.search(r"/jupyter-lab (.+)", (ROOT / "Makefile").read_text(encoding="utf-8"))
    start = ["-m", "jupyterlab", *shlex.split(recipe[1])]
    with jupyterlab(browser, start, tmp_path, "02-naive-estimator.ipynb") as page:
        page.get_by_role("heading", name="The naive estimator", level=1).wait_for()
        page.evaluate("location.hash = 'Exercises'")
        expect(page.get_by_role("heading", name="Exercise 2.1")).to_be_in_viewport(timeout=60_000)
        step_into_a_solution(page, "Exercise 2.1")
