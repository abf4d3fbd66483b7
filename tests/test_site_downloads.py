"""A reader can take the chapters from the site, and run them by the steps that it gives."""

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
from nbclient import NotebookClient
from playwright.sync_api import expect

from nplearn.book.plot_words import PLOTLY, plot_messages
from nplearn.book.prose import HANGUL
from serve import Handler
from tests.conftest import DESKTOP, GITHUB, parsed

ROOT = Path(__file__).parents[1]
PAGES = sorted(path for path in (ROOT / "chapters").iterdir() if path.suffix in {".ipynb", ".md"})
CHAPTER = PAGES[1]
LABS = [f"{page.stem}-lab.ipynb" for page in PAGES if re.match("0[0-7]", page.name)]
ARCHIVE, KOREAN_ARCHIVE = "nplearn-chapters.zip", "ko/nplearn-chapters-ko.zip"


def download(page, text):
    page.locator(".dropdown-download-buttons > button").hover()
    with page.expect_download() as started:
        page.locator(".dropdown-download-buttons a", has_text=text).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def without_addresses(text):
    return re.sub(r"\]\(\S+\)", "]", text)


def test_the_menu_gives_a_notebook_and_the_wheel_that_it_names(visit):
    page = visit(f"chapters/{CHAPTER.stem}.html", DESKTOP, maths=False)
    name, content = download(page, "This page (.ipynb)")
    _note, set_up, *cells = nbformat.reads(content.decode(), 4).cells
    assert name == CHAPTER.name
    for ours, source in zip(cells, nbformat.read(CHAPTER, 4).cells, strict=True):
        assert without_addresses(ours.source) == without_addresses(source.source)
    name, content = download(page, ".whl")
    assert repr(name) in set_up.source
    wheel = ZipFile(io.BytesIO(content))
    assert wheel.read("nplearn/__init__.py") == (ROOT / "nplearn" / "__init__.py").read_bytes()
    assert "nplearn/data/fraud.csv" in wheel.namelist()


def test_a_korean_page_offers_its_korean_lab_first_under_course_notes_only(visit):
    page = visit(f"ko/chapters/{CHAPTER.stem}.html", DESKTOP, maths=False)
    first = page.locator(".dropdown-download-buttons a").first
    for scope, ending in [("core", "-lab.ipynb"), ("all", ".ipynb")]:
        page.locator(f"form.scope label.scope-{scope}").click()
        name, content = download(page, first.text_content().strip())
        assert name == CHAPTER.stem + ending
        assert nbformat.reads(content.decode(), 4).cells[2].source.startswith("# 히스토그램")
    assert download(page, ".zip")[0] == Path(KOREAN_ARCHIVE).name


def test_each_command_that_installs_names_the_sites_wheel(site):
    pages = [*site.glob("chapters/*.html"), *site.glob("ko/chapters/*.html")]
    pages = [page for page in pages if re.search(rb"\bpip\b", page.read_bytes())]
    named = [re.findall(r'pip\s+install\s+"?([^["\s]+)', parsed(page).text) for page in pages]
    assert {name for names in named for name in names} == {f"./{next(site.glob('*.whl')).name}"}


def test_from_disk_the_menu_offers_only_what_can_be_saved(visit, site):
    page = visit(f"chapters/{CHAPTER.stem}.html", DESKTOP, from_disk=True, maths=False)
    expect(page.locator(".dropdown-download-buttons a[href*='_sources']")).to_have_count(0)
    expect(page.locator(".btn-download-pdf-button")).to_have_text("Print this page")
    assert download(page, ".zip") == (ARCHIVE, (site / ARCHIVE).read_bytes())


@pytest.mark.parametrize("edition", [ARCHIVE, KOREAN_ARCHIVE])
def test_the_archive_has_each_page_ready_to_read(site, edition):
    with ZipFile(site / edition) as archive:
        files = {Path(name).name: archive.read(name) for name in archive.namelist()}
    others = {"README.md", "LICENSE", "overrides.json", *LABS, next(site.glob("*.whl")).name}
    assert set(files) == others | {page.name for page in PAGES}
    assert bool(HANGUL.search(files["README.md"].decode())) == (edition == KOREAN_ARCHIVE)
    for name in (name for name in files if name.endswith(".ipynb")):
        notebook = nbformat.reads(files[name].decode(), 4)
        nbformat.validate(notebook)
        assert notebook.cells[1].id == "set-up"
        code = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        assert name not in LABS or not re.search(r"assert|\.verify\(", code), name
    (api,) = (text.decode() for name, text in files.items() if name.endswith("-api.md"))
    assert "nplearn.Parzen(bandwidth=" in api
    assert not re.search(r'^help\("', api, re.M)
    assert not re.search(r"\.\. math::|:math:", api)


@pytest.mark.parametrize("edition", ["", "ko"])
def test_each_link_between_downloaded_pages_has_jupyterlabs_anchor(site, edition):
    def markdown(page):
        if page.suffix == ".md":
            return page.read_text(encoding="utf-8")
        cells = nbformat.read(page, 4).cells
        return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")

    pages = {
        page.name: BeautifulSoup(MarkdownIt().render(markdown(page)), "html.parser")
        for page in (site / edition / "_sources" / "chapters").iterdir()
    }
    # JupyterLab's anchor is the heading's text, with hyphens for its spaces, or its cell's id.
    headings = {
        f"{name}#{heading.text.replace(' ', '-')}"
        for name, page in pages.items()
        for heading in page.select("h1, h2, h3, h4")
    }
    headings |= {
        f"{page.name}#cell-id={cell.id}"
        for page in (site / edition / "_sources" / "chapters").glob("*.ipynb")
        for cell in nbformat.read(page, 4).cells
        if cell.cell_type == "markdown" and re.search("(?m)^#+ ", cell.source)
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
    """The Korean archive, unpacked."""
    with ZipFile(site / KOREAN_ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return tmp_path / Path(KOREAN_ARCHIVE).stem


def words_shown(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    for data in (output.data for output in outputs if "data" in output):
        yield without_addresses(data.get("text/markdown", data.get("text/plain")))
        if PLOTLY in data:
            yield data[PLOTLY]["layout"]["sliders"][0]["currentvalue"]["prefix"]
            yield from plot_messages(data[PLOTLY])


@pytest.mark.parametrize("name", [*LABS, CHAPTER.name])
def test_a_korean_notebook_runs_on_the_wheel_and_says_the_same_again(name, folder, tmp_path):
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    notebook = nbformat.read(folder / name, 4)
    stored = list(words_shown(notebook))
    client = NotebookClient(notebook)
    client.km = client.create_kernel_manager()
    client.km.kernel_spec_manager.kernel_dirs = []  # This Python's own kernel.
    env = os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "NPLEARN_QUIET": "1"}
    client.execute(cwd=folder, env=env, cleanup_kc=True)
    assert list(words_shown(notebook)) == stored
    assert any(map(HANGUL.search, stored))
    assert notebook.cells[1].outputs == []
    for cell in notebook.cells:
        assert "stderr" not in [output.get("name") for output in cell.get("outputs", [])]
        if cell.cell_type == "code" and "run_cases(" in cell.source:
            assert HANGUL.search(cell.outputs[0].text)


def written_steps(folder):
    """The README's commands: those that install, and then the one that starts JupyterLab."""
    tokens = MarkdownIt().parse((folder / "README.md").read_text(encoding="utf-8"))
    return [token.content.strip() for token in tokens if token.type == "fence"]


@pytest.mark.install
def test_the_written_steps_let_every_notebook_run_in_an_empty_environment(folder, tmp_path):
    install, start = written_steps(folder)
    notebooks = " ".join(page.name for page in PAGES if page.suffix == ".ipynb")
    checks = [f"{start} --version", "nplearn verify", f"python -m jupyter execute {notebooks}"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # For `python3`.
    env = os.environ | {"PATH": path, "JUPYTER_DATA_DIR": str(tmp_path)}  # No other kernels.
    subprocess.run(["bash", "-ec", "\n".join([install, *checks])], cwd=folder, env=env, check=True)


@pytest.mark.install
@pytest.mark.parametrize("source", ["beside", "site"])
def test_the_set_up_cell_installs_the_wheel_once_or_asks_for_it(site, site_url, tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    cell = nbformat.read(site / "_sources" / "chapters" / LABS[0], 4).cells[1].source
    wheel = next(site.glob("*.whl"))

    def run(address):
        code = cell.replace(GITHUB["NPLEARN_SITE_URL"], address)
        env = os.environ | {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
        command = [tmp_path / "venv" / "bin" / "python", "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.stdout + "".join(done.stderr.splitlines()[-1:])

    for address in ["", f"{site_url}absent"]:
        assert f"needs the file {wheel.name}. Download" in run(address)
    if source == "beside":
        shutil.copy(wheel, tmp_path)
    assert run(site_url.rstrip("/") if source == "site" else "").endswith("is installed.\n")
    assert list(tmp_path.glob("venv/lib/*/site-packages/nplearn/data/fraud.csv"))
    assert run("") == ""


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
    _python, *start = shlex.split(written_steps(folder)[1])
    with jupyterlab(browser, start, folder, "link.ipynb") as page:
        page.locator("a[href*='/files/']", has_text="2.6").click()
        # JupyterLab shows the top until it has laid out every earlier cell.
        expect(page.get_by_role("heading", name="연습문제 2.6")).to_be_in_viewport(timeout=60_000)
        step_into_a_solution(page, "연습문제 2.6")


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
