"""Finds a project's installed dependencies, and the ways in which they lead back to its code."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

NODE_MODULES = "node_modules"
# Test runners write here, and what the user's own runs left is of neither side.
NODE_CACHES = (".cache", ".vite", ".vite-temp")
# From a venv, an installation's lib, the user's own lib/python3.x, and a version manager's root.
SITE_PACKAGES = (
    "lib/python*/site-packages",
    "python*/site-packages",
    "site-packages",
    "versions/*/lib/python*/site-packages",
)


def find(project: Path, trees: Sequence[Path], named: Sequence[Path]) -> dict[Path, Path]:
    """The dependencies that the project has and its copies lack, by their place in it.

    Whatever the user has `named` counts as one, as for generated code that git ignores.
    """
    found = {}
    for folder, subfolders, files in os.walk(trees[-1]):
        within = Path(folder).relative_to(trees[-1])
        try:
            left_out = set(os.listdir(project / within)).difference(subfolders, files)
        except OSError:
            continue  # the copy is of a commit, and this folder has since gone
        for name in sorted(left_out):
            place = within / name
            real = Path(os.path.realpath(project / place))
            if any(os.path.lexists(tree / place) for tree in trees) or project.is_relative_to(real):
                continue
            if project / place in named or _holds_dependencies(real):
                found[place] = real
    return found


def _holds_dependencies(folder: Path) -> bool:
    if folder.name in (NODE_MODULES, "vendor"):
        return os.path.isdir(folder)
    return _is_python_environment(folder)


def _is_python_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg") or os.path.isdir(folder / "conda-meta")


def program_folders(project: Path, installed: Mapping[Path, Path]) -> list[Path]:
    """What activating the project's environments would put on PATH, the active one first."""
    folders = []
    for place, real in installed.items():
        if _is_python_environment(real):
            folders.append(project / place / "bin")
        elif place == Path(NODE_MODULES):
            folders.append(project / place / ".bin")
    on_path = os.get_exec_path()
    return sorted(folders, key=lambda folder: (str(folder) not in on_path, len(folder.parts)))


def python_roots(project: Path, environments: Iterable[Path]) -> tuple[Path, ...]:
    """The folders of the project that hold a package which is installed from it.

    They go on PYTHONPATH. Otherwise a plain install would run the code of the day it was made, and
    an editable one would look for the user's own folder.
    """
    roots = []
    for environment in environments:
        for pattern in SITE_PACKAGES:
            for site in environment.glob(pattern):
                roots += _named_in_pth_files(site) + _installed_from(site)
    real = [Path(os.path.realpath(root)) for root in roots]
    return tuple(dict.fromkeys(root for root in real if root.is_relative_to(project)))


def _named_in_pth_files(site: Path) -> list[Path]:
    lines = [line for file in site.glob("*.pth") for line in _text_of(file).splitlines()]
    return [Path(line) for line in lines if line.startswith("/")]


def _installed_from(site: Path) -> list[Path]:
    roots = []
    for record in site.glob("*.dist-info/direct_url.json"):
        try:
            url = urlsplit(json.loads(_text_of(record))["url"])
        except (ValueError, KeyError, TypeError):
            continue
        source = Path(unquote(url.path))
        if url.scheme == "file" and os.path.isdir(source):
            roots.append(source / "src" if os.path.isdir(source / "src") else source)
    return roots


def _text_of(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""


def link_packages(real: Path, place: Path, project: Path, top: Path) -> None:
    """Fills `place` with links to a node_modules, so that a workspace's own lead into `top`."""
    place.mkdir(parents=True)
    for entry in real.iterdir():
        link = place / entry.name
        if entry.is_symlink():
            link.symlink_to(moved(entry.readlink(), project, top))
        elif entry.is_dir() and entry.name.startswith(("@", ".bin")):
            link_packages(entry, link, project, top)
        elif entry.name not in NODE_CACHES:
            link.symlink_to(entry)


def moved(path: Path, project: Path, top: Path) -> Path:
    """The same place in a copy of the project. A path outside the project stays as it is."""
    if path.is_relative_to(project):
        return top / path.relative_to(project)
    return path
