"""A smoke test in WebKitGTK, which has Safari's engine. Its driver speaks plain WebDriver."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection

import pytest

from tests.conftest import missing_browser
from tests.test_coding import SOLUTIONS
from tests.test_site import BROKEN_MATHS, SCROLLS_SIDEWAYS

pytestmark = pytest.mark.webkit
END = "\ue010"  # WebDriver's code for this key.


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            if result := condition():
                return result
        time.sleep(0.2)
    pytest.fail(f"Nothing came in {seconds} seconds.")


@pytest.fixture
def send():
    """A function that sends WebKit one WebDriver command and returns its result."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        missing_browser("WebKit was not found. Install webkit2gtk-driver, xvfb and xauth.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def post(path, **body):
        connection = HTTPConnection("127.0.0.1", port, timeout=90)
        connection.request("POST", path, json.dumps(body))
        reply = connection.getresponse()
        value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True) as driver:
        try:
            session = wait_for(lambda: post("/session", capabilities={}))["sessionId"]
            yield lambda path, **body: post(f"/session/{session}/{path}", **body)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_maths_a_slider_the_switch_an_editor_and_the_search(send, site_url):
    def evaluate(function, *arguments):
        return send("execute/sync", script=f"return ({function})(...arguments)", args=arguments)

    def act(selector, action, **body):
        centre = "{ block: 'center', behavior: 'instant' }"
        evaluate(f"(s) => document.querySelector(s).scrollIntoView({centre})", selector)
        (found,) = send("element", using="css selector", value=selector).values()
        send(f"element/{found}/{action}", **body)

    def shown(selector):
        return evaluate("(s) => document.querySelector(s)?.getClientRects().length > 0", selector)

    chapter, solution = SOLUTIONS["histogram_pdf"]
    send("url", url=f"{site_url}chapters/{chapter}.html")
    evaluate("() => MathJax.startup.promise.then(() => {})")
    assert evaluate(BROKEN_MATHS) == []
    assert not evaluate(SCROLLS_SIDEWAYS)

    drawing = "() => document.querySelector('.plot').innerHTML"
    before = evaluate(drawing)
    act("input[type=range]", "value", text=END)
    assert evaluate(drawing) != before

    evaluate("(code) => (document.querySelector('.coding textarea').value = code)", solution)
    act(".coding [name=run]", "click")
    wait_for(lambda: shown(".coding[data-verdict=right]"))

    assert shown("#bias-and-variance")
    act("form.scope [value=core]", "click")
    assert not shown("#bias-and-variance")

    send("url", url=f"{site_url}search.html?q=Freedman")
    link = "#search-results > li > a[href*='01-histogram']"
    wait_for(lambda: shown(link))
    act(link, "click")
    wait_for(lambda: shown(".beyond-notes mark.found"))
    assert evaluate("() => document.documentElement.dataset.scope") == "core"
