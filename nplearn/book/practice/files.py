"""Write several files, or leave all of them as they were."""

import os
import shutil
from pathlib import Path

from ..language import _


def differing(texts: dict[Path, str]) -> list[Path]:
    """Return the files that exist and have another text."""
    return [path for path, text in texts.items() if path.exists() and not holds(path, text)]


def holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def beside(path: Path, ending: str) -> Path:
    return path.resolve().with_name(f".{path.name}.{os.getpid()}.{ending}")


def write_all(texts: dict[Path, str]) -> None:
    """Write each text beside its file, and move them into place only when all are whole."""
    paths = [path for path, text in texts.items() if not holds(path, text)]
    try:
        for path in paths:
            prepare(path, texts[path])
        try:
            for path in paths:
                beside(path, "new").replace(path.resolve())
        except BaseException:
            for one in paths:
                restore(one)
            raise
    except OSError as error:
        raise ValueError(
            _(
                "@path cannot be written (@cause), so no file was changed. Close any program that "
                "has it open, check that it is not read-only and that the disk has room, and run "
                "the command again.",
                path=path,
                cause=error.strerror,
            )
        ) from None
    finally:
        for one in paths:
            for ending in "new", "old":
                if beside(one, ending).exists():
                    beside(one, ending).unlink()


def prepare(path: Path, text: str) -> None:
    beside(path, "new").write_bytes(text.encode())
    if path.exists():
        path.open("r+b").close()  # A move would replace even a read-only file.
        shutil.copy2(path, beside(path, "old"))
        shutil.copymode(path, beside(path, "new"))


def restore(path: Path) -> None:
    if beside(path, "new").exists():  # It was never moved.
        return
    if beside(path, "old").exists():
        beside(path, "old").replace(path.resolve())
    else:
        path.unlink()
