"""Fetches a release with pip or npm, and lays it out as a project. None of its code is run."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from rebuttal.errors import RebuttalError
from trials.cases import Case

INSTALLED = (".venv", "node_modules")
CHANGELOG = re.compile(r"(change(s|log)|history|news|release.?notes)(\.(md|rst|txt))?", re.I)


def call(*command: str | Path, **options) -> str:
    """What a program prints."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, **options)
    except FileNotFoundError:
        raise RebuttalError(f"{command[0]} is not on PATH. Install it.") from None
    if done.returncode:
        raise RebuttalError(f"`{' '.join(map(str, command))}` failed:\n{done.stderr[-1000:]}")
    return done.stdout


def lay_out(case: Case, version: str, project: Path) -> None:
    """Leaves in `project` that release, its dependencies, and nothing else but any `.git`."""
    project.mkdir(parents=True, exist_ok=True)
    for entry in project.iterdir():
        if entry.is_file():
            entry.unlink()
        elif entry.name != ".git":
            shutil.rmtree(entry)

    fetch = {"pypi": _from_pypi, "npm": _from_npm}[case.registry]
    with tempfile.TemporaryDirectory() as stage:
        fetch(case, version, Path(stage), project)
    for entry in project.iterdir():
        if entry.is_file() and CHANGELOG.fullmatch(entry.name):
            entry.unlink()
    (project / ".gitignore").write_text("".join(f"/{name}\n" for name in INSTALLED))


def _from_pypi(case: Case, version: str, stage: Path, project: Path) -> None:
    """The wheel's metadata is left behind, since it may hold a changelog."""
    pip = [sys.executable, "-m", "pip", "install", "--only-binary", ":all:", "--no-compile"]
    call(*pip, "--target", stage, f"{case.package}=={version}", *case.also)
    (wheel,) = importlib.metadata.distributions(name=case.package, path=[str(stage)])
    for top in {file.parts[0] for file in wheel.files} - {".."}:
        if top.endswith(".dist-info"):
            shutil.rmtree(stage / top)
        else:
            shutil.move(stage / top, project)

    environment = project / ".venv"
    venv.create(environment, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    shutil.copytree(stage, site, ignore=shutil.ignore_patterns("bin"), dirs_exist_ok=True)
    (site / "project.pth").write_text(f"{project}\n")  # as an editable install does


def _from_npm(case: Case, version: str, stage: Path, project: Path) -> None:
    npm = ["npm", "install", "--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund"]
    call(*npm, "--prefix", stage, f"{case.package}@{version}", *case.also, cwd=stage)
    (stage / "node_modules/.package-lock.json").unlink(missing_ok=True)
    package = Path("node_modules", case.package)
    shutil.copytree(stage / package, project, dirs_exist_ok=True)
    shutil.rmtree(stage / package)
    shutil.copytree(stage / "node_modules", project / "node_modules", dirs_exist_ok=True)
    # As in a workspace, so that the package's own name leads to the code under review.
    (project / package).symlink_to("../" * (len(package.parts) - 1))
