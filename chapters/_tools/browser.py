"""Find and start the browser that prints the PDF and tests the site."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]
MISSING = (
    "No browser was found. Put Chromium on PATH, or set NPLEARN_BROWSER to the path of "
    "Chromium, Chrome or Edge."
)


def find_browser() -> str | None:
    names = [chosen] if (chosen := os.environ.get("NPLEARN_BROWSER")) else NAMES
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright: Playwright, *flags: str) -> Browser:
    """Start it with scrollbars, as a reader has them, and with no way to reach another host."""
    return playwright.chromium.launch(
        executable_path=find_browser(),
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu", *flags],
        ignore_default_args=["--hide-scrollbars"],
    )
