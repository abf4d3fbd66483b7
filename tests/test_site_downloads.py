"""A reader can take the chapters from the site, and run them by the note at their top."""

import io
import json
import os
import re
import shlex
import subprocess
import venv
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
    page = visit(f"chapters/{CHAPTER.stem}.html", DESKTOP)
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
    page = visit(f"chapters/{CHAPTER.stem}.html", DESKTOP, from_disk=True)
    expect(page.locator(".dropdown-download-buttons a[href$='.ipynb']")).to_have_count(0)
    expect(page.locator(".btn-download-pdf-button")).to_have_text("Print this page")
    assert download(page, ".zip") == (ARCHIVE, (site / ARCHIVE).read_bytes())


def test_the_archive_has_each_page_ready_to_read(site):
    with ZipFile(site / ARCHIVE) as archive:
        files = {Path(name).name: archive.read(name) for name in archive.namelist()}
    assert set(files) == {"LICENSE", next(site.glob("*.whl")).name, *(p.name for p in PAGES)}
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


@pytest.mark.install
def test_the_notes_command_lets_every_notebook_run_in_an_empty_environment(site, tmp_path):
    with ZipFile(site / ARCHIVE) as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / Path(ARCHIVE).stem
    venv.create(folder / ".venv", with_pip=True)
    scripts = folder / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    # As after activation, and with none of this user's own kernels.
    path = f"{scripts}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "JUPYTER_DATA_DIR": str(tmp_path)}

    def python(*arguments):
        subprocess.run([scripts / "python", *arguments], cwd=folder, env=env, check=True)

    note = nbformat.read(folder / CHAPTER.name, 4).cells[0].source
    install, start = (shlex.split(line) for line in re.findall(r"^python (.*)", note, re.M))
    python(*install)
    python(*start, "--version")
    python("-m", "jupyter", "execute", *sorted(folder.glob("*.ipynb")))
