"""The built site, a server for it and a browser, for the tests that need them."""

import functools
import gc
import http.server
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from browser import MISSING, find_browser, launch

ROOT = Path(__file__).parents[1]
# Sphinx needs a relative path to the sources, and Windows's temp folder may be on another drive.
OUTPUT = ROOT / "_build" / "test"
GITHUB = {  # The tests build the site as GitHub Actions does.
    "GITHUB_SERVER_URL": "https://github.example",
    "GITHUB_REPOSITORY": "owner/book",
    "GITHUB_SHA": "0" * 40,
    "NPLEARN_SITE_URL": "https://owner.example/book",
}
WITHDRAWN = [
    "chapters/withdrawn.html",
    "_sources/chapters/withdrawn.md",
    "ko/chapters/withdrawn.html",
]
PHONE, DESKTOP = {"width": 360, "height": 780}, {"width": 1280, "height": 900}
NO_MATHS = "/no-maths"  # Under this path the server has the same site, with MathJax empty.
# Every new window would load the address bar's menus and start a spare process. This list replaces
# Playwright's own, so from its second line it repeats the part that concerns these tests.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "PaintHolding,AimEnabled,LensOverlay,MediaRouter,OptimizationHints"
)
BROWSER_FLAGS = [
    f"--disable-features={UNUSED_FEATURES}",
    "--js-flags=--no-turbofan",  # No page stays open long enough to repay optimising its scripts.
]

# The workers and the notebooks' kernels inherit these. More threads only compete for the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# glibc then keeps the memory of freed arrays, and need not ask the system again for each new one.
os.environ.setdefault("MALLOC_TOP_PAD_", str(2**28))
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
gc.set_threshold(100_000)  # Modules, tests and parsed pages stay to the end, so search them seldom.

# The benchmarks import peers that the test extra does not install.
collect_ignore = ["benchmarks"]


def pytest_collection_modifyitems(items):
    # This file builds the site and takes longest. The other worker must not wait for the build.
    items.sort(key=lambda item: item.path.name != "test_site.py")


def build_site():
    """Build afresh, with warnings as errors, and return what went wrong."""
    shutil.rmtree(OUTPUT, ignore_errors=True)
    for name in [*(f"html/{name}" for name in WITHDRAWN), "ko/html/chapters/withdrawn.html"]:
        (left := OUTPUT / "_build" / name).parent.mkdir(parents=True, exist_ok=True)
        left.touch()  # As an earlier build would have left it.
    command = [sys.executable, ROOT / "chapters" / "_tools" / "build.py", OUTPUT / "_build"]
    env = os.environ | GITHUB
    build = subprocess.run(command, capture_output=True, text=True, errors="replace", env=env)
    return f"The site does not build:\n{build.stderr}" if build.returncode else ""


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of a fresh build. The first worker to ask builds it, and the others wait."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    # An exclusive transaction is the standard library's one lock between processes on any system.
    with closing(sqlite3.connect(shared / "site.lock", timeout=900)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        report = shared / "site.txt"
        if not report.exists():
            report.write_text(build_site(), encoding="utf-8")
    if failure := report.read_text(encoding="utf-8"):
        pytest.fail(failure, pytrace=False)
    return OUTPUT / "_build" / "html"


@functools.cache
def parsed(path):
    """A built page. The tests share it, so none may change it."""
    return BeautifulSoup(path.read_bytes(), "html.parser")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Keeps connections open between a page's many files.
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.path.startswith(NO_MATHS) and "/mathjax/" in self.path:
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript")
            self.send_header("Content-Length", "0")
            self.end_headers()
        else:
            self.path = self.path.removeprefix(NO_MATHS)
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")  # The pages share most of their files.
        super().end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site_url(site):
    """The site's address, under a sub-path as on GitHub Pages."""
    handler = functools.partial(QuietHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="session")
def no_maths_url(site, site_url):
    """For a test that looks at neither maths nor layout: typesetting is half of a page's cost."""
    return urljoin(site_url, f"{NO_MATHS}/{site.name}/")


def missing_browser(message):
    if os.environ.get("NPLEARN_REQUIRE_BROWSER"):
        pytest.fail(message, pytrace=False)
    pytest.skip(f"The site was not tested in a browser. {message}")


@pytest.fixture(scope="session")
def browser():
    if find_browser() is None:
        missing_browser(MISSING)
    with sync_playwright() as playwright:
        yield launch(playwright, *BROWSER_FLAGS)


@pytest.fixture(scope="session")
def tab(browser, site, site_url, no_maths_url):
    """One tab for most tests, because a new one costs a second, and the faults seen in it."""
    page, faults = browser.new_page(viewport=PHONE, has_touch=True, reduced_motion="reduce"), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    ours = (site_url, no_maths_url, site.as_uri(), "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(ours) or faults.append(request.url))
    return page, faults


@pytest.fixture
def visit(tab, site, site_url, no_maths_url):
    """Open a page; fail afterwards if it logged an error or asked anything of another host.

    Each file whose address matches `without` arrives empty, as does MathJax if `maths` is false.
    """
    page, faults = tab
    faults.clear()

    def visit(path, viewport=PHONE, *, from_disk=False, maths=True, without=None):
        page.set_viewport_size(viewport)
        page.emulate_media(media="null", color_scheme="light")
        if without:
            page.route(re.compile(without), lambda route: route.fulfill(body=""))
        if from_disk and not maths:
            page.route("**/mathjax/**", lambda route: route.fulfill(body=""))
        served = (site_url if maths else no_maths_url) + path
        page.goto((site / path).as_uri() if from_disk else served)
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    yield visit
    page.unroute_all()
    assert faults == []
