"""The package works outside the checkout, installed from a wheel or from a git URL."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
LOAD = "import nplearn.datasets as d; print(d.__file__); print(d.load('penguins').shape)"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")
    # A repository of the working files, so that the test sees changes that are not committed yet.
    for name in ("nplearn", "data", "chapters/_locale"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    # Inside a git hook, these variables would point the commands at the real repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]):
        run(*git, *command, cwd=folder, env=env)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_has_the_command_and_the_data(source, tmp_path):
    site = tmp_path / "site"
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, source(tmp_path / "source"))
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    module, shape = run(sys.executable, "-c", LOAD, **outside).splitlines()
    assert Path(module).is_relative_to(site)
    assert shape == "(344, 8)"
    assert sorted(os.listdir(site / "nplearn" / "data")) == sorted(os.listdir(ROOT / "data"))
    script = shutil.which("nplearn", path=os.pathsep.join(map(str, site.iterdir())))
    command = [script] if source is wheel else [sys.executable, "-m", "nplearn"]
    assert "All 18 printed results are reproduced" in run(*command, "verify", **outside)
    korean = ["practice", "--language", "ko", "--problems", "1"]
    assert re.search("[가-힣]", run(*command, *korean, encoding="utf-8", **outside))


def test_binder_keeps_its_own_jupyter():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (extra,) = re.findall(r"\.\[(\w+)\]", (ROOT / ".binder" / "postBuild").read_text())
    assert not re.search("jupyter|nplearn", " ".join(project["optional-dependencies"][extra]))
