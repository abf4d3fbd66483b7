"""Build the site in both languages: ``python chapters/_tools/build.py [FOLDER]``.

The site is FOLDER/html, with the Korean edition under ``ko/``. FOLDER is ``_build`` unless given.
"""

import gc
import re
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from jupyter_book.sphinx import build_sphinx

from messages import listed_pages

ROOT = Path(__file__).resolve().parents[2]
# The Korean pages use the English edition's copies of these large files.
SHARED = r"(?:_images/|_static/mathjax/|pyodide-|nplearn[-.](?!chapters))"
LINK_TO_SHARED = re.compile(rf'((?:href=|src=|"folder": )")((?:\.\./)*{SHARED})')


def build_edition(language: str, folder: Path) -> bool:
    """Build as `jupyter-book build --all -W --keep-going` does, and tell whether all went well."""
    gc.set_threshold(100_000)  # Sphinx keeps most of what it makes, so searching it is wasted.
    shutil.rmtree(folder / "html", ignore_errors=True)  # Sphinx never removes a withdrawn page.
    settings = {"external_toc_path": (ROOT / "_toc.yml").as_posix(), "both_editions": True}
    failure = build_sphinx(
        ROOT,
        folder / "html",
        noconfig=True,
        path_config=str(ROOT / "_config.yml"),
        confoverrides={**settings, "language": language, "latex_individualpages": False},
        force_all=True,
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    return not failure


def place_within(edition: Path, place: Path) -> None:
    for file in edition.rglob("*"):
        name = file.relative_to(edition).as_posix()
        if file.is_file() and not re.match(SHARED, name):
            (copy := place / name).parent.mkdir(parents=True, exist_ok=True)
            if file.suffix == ".html":
                page = LINK_TO_SHARED.sub(r"\1../\2", file.read_text(encoding="utf-8"))
                copy.write_text(page, encoding="utf-8", newline="\n")
            else:
                shutil.copy(file, copy)


def main(output: Path = ROOT / "_build") -> None:
    for page in listed_pages():
        if not any((ROOT / f"{page}{suffix}").exists() for suffix in (".ipynb", ".md")):
            sys.exit(f"_toc.yml lists {page}, which does not exist. Add it, or remove its line.")
    print("Building the English and the Korean edition...", flush=True)
    # A pool for each, because Sphinx keeps its language for the life of a process.
    with ProcessPoolExecutor(1) as first, ProcessPoolExecutor(1) as second:
        english = first.submit(build_edition, "en", output)
        korean = second.submit(build_edition, "ko", output / "ko")
    place_within(output / "ko" / "html", output / "html" / "ko")
    if not (english.result() and korean.result()):
        sys.exit("The site has faults. They are listed above.")
    print(f"Built {output / 'html' / 'index.html'}")
    if not (output / "nplearn.pdf").exists():
        print("It has no PDF of the book: `make pdf` adds one.")


if __name__ == "__main__":
    main(*(Path(folder).resolve() for folder in sys.argv[1:2]))
