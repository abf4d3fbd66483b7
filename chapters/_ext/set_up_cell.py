"""The note and the cell that start each downloaded notebook."""

import os
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from nplearn import __version__
from nplearn.book.language import _, current_language

WHEEL = f"nplearn-{__version__}-py3-none-any.whl"
CODE = """\
# {title}
def set_up(version, wheel, site):
    import importlib.metadata
    import subprocess
    import sys
    from pathlib import Path

    if version in [found.version for found in importlib.metadata.distributions(name="nplearn")][:1]:
        return
    download = {download!r}
    if Path(wheel).exists():
        address = Path(wheel).resolve().as_uri()
    elif site:
        address = f"{{site}}/{{wheel}}"
    else:
        raise RuntimeError(download)
    print({installing!r})
    # With the address, pip never looks the name up in an index, where it is not the book's.
    command = [sys.executable, "-m", "pip", "install", "-q", f"nplearn[chapters] @ {{address}}"]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        raise RuntimeError(pip.stderr + ({failed!r} if Path(wheel).exists() else download))
    if "nplearn" in sys.modules:
        raise RuntimeError({restart!r})
    importlib.invalidate_caches()
    print({installed!r})


set_up({version!r}, {wheel!r}, site={site!r})"""
LANGUAGE = """

from nplearn import book

book.use_language({code!r}, {page!r})"""


def site_address() -> str:
    """Return where the site will be published, if the build was told."""
    return os.environ.get("NPLEARN_SITE_URL", "").rstrip("/")


def code(page: str) -> str:
    text = CODE.format(
        title=_("Set-up: run this cell first."),
        download=_(
            'This notebook needs the file @wheel. Download "The package (.whl)" from the '
            "book's site, put it beside this notebook (in Colab, upload it to Files), and run this "
            "cell again. If the site has a newer version, download the notebook again too.",
            wheel=WHEEL,
        ),
        installing=_("Installing the book's package..."),
        failed=_('pip failed. Follow the page "Run the notebooks" on the book\'s site.'),
        restart=_("Another version was in use. Restart the kernel, and run this cell again."),
        installed=_("The package is installed."),
        version=__version__,
        wheel=WHEEL,
        site=site_address(),
    )
    if current_language() != "en":
        text += LANGUAGE.format(code=current_language(), page=page)
    return text


def opening_cells(page: str) -> list[Any]:
    note = _(
        "**Run the next cell first,** and then the others in order. It installs the book's "
        "package if that is missing. For help, see [Run the notebooks](run.md), on the book's site "
        "or in its archive of all chapters."
    )
    if current_language() != "en":
        note += " " + _("A language model translated this, and no native speaker has checked it.")
    folded = {"jupyter": {"source_hidden": True}}
    return [
        new_markdown_cell(note, id="about-set-up"),
        new_code_cell(code(page), id="set-up", metadata=folded),
    ]
