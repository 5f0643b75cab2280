"""Fills throwaway folders with the project's files: no .git, no secrets, and no link out."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path, PurePath

from rebuttal.errors import UsageError
from rebuttal.model.change import Change, Side
from rebuttal.text.paths import is_secret
from rebuttal.workspace.git import Git, NoRepository
from rebuttal.workspace.screening import Screen
from rebuttal.workspace.snapshot import submodules, take_snapshot

# For a folder outside git.
NOT_SOURCES = ("node_modules", "__pycache__", ".debate", "agent-debates")
MARKS_OF_INSTALLED = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
MOST_FILES = 100_000
MOST_BYTES = 2**30


def write_tree(project: Path, change: Change, side: Side, destination: Path) -> None:
    """Fills an empty folder with one side of a change, as it was when the review began."""
    tree = change.tree(side)
    if tree is None:
        raise UsageError(f"The patch does not fit the project, so there is no tree {side} it.")
    try:
        git = Git.at(project)
    except NoRepository as error:
        raise UsageError(f"This review needs its git repository, and {error}.") from None
    if not _has(git, tree):
        raise UsageError(f"Git no longer has the code under review, in {project}. Review it anew.")
    _check_out(git, tree, destination)
    _remove_unsafe(destination)


def write_working_tree(project: Path, destination: Path) -> None:
    """Fills an empty folder with the project as it is now, without what git ignores."""
    try:
        git = Git.at(project)
    except NoRepository:
        _copy_plain_folder(project, destination)
    else:
        with git.scratch_objects() as scratch:
            _check_out(scratch, take_snapshot(scratch, Screen(), sys.maxsize).tree, destination)
    _remove_unsafe(destination)


def is_working_tree(project: Path, change: Change, limit: int, runs: Path) -> bool:
    """Whether the project's own files are, at this moment, the code after the change."""
    if change.after is None:  # a patch that fits nowhere: there is nothing better to read
        return True
    if change.head is not None:
        return False
    try:
        with Git.at(project).scratch_objects() as scratch:
            now = take_snapshot(scratch, Screen(change.target.exclude), limit, runs)
    except UsageError:
        return False
    return now.tree == change.after


def _has(git: Git, name: str) -> bool:
    return git.ask("cat-file", "-e", name) is not None


def _check_out(git: Git, tree: str, destination: Path) -> None:
    destination.mkdir(parents=True, exist_ok=True)
    with git.scratch_index() as scratch:
        elsewhere = scratch.using(
            GIT_DIR=git.text("rev-parse", "--absolute-git-dir"),
            GIT_WORK_TREE=str(destination.resolve()),
        )
        elsewhere.run("read-tree", "--reset", "-u", tree)
        for path, commit in submodules(scratch):
            inner = Git.at(git.top / path)
            if _has(inner, commit):
                _check_out(inner, commit, destination / path)


def _copy_plain_folder(project: Path, destination: Path) -> None:
    destination.mkdir(parents=True, exist_ok=True)
    for path in _sources_in(project):
        copy = destination / path.relative_to(project)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(PermissionError):
            shutil.copy2(path, copy, follow_symlinks=False)


def _sources_in(project: Path) -> list[Path]:
    """The files and links of a folder that has no git to say which of them matter."""
    sources, size = [], 0
    for folder, subfolders, files in os.walk(project):
        subfolders[:] = [name for name in subfolders if _holds_sources(Path(folder, name))]
        for name in (*subfolders, *files):
            path = Path(folder, name)
            if (path.is_symlink() or path.is_file()) and not is_secret(PurePath(name)):
                sources.append(path)
                size += path.lstat().st_size
        if len(sources) > MOST_FILES or size > MOST_BYTES:
            raise UsageError(
                f"{project} is too large to copy: it is past {MOST_FILES:,} files or 1 GB. "
                "Work in a smaller folder, or in a git repository that ignores the rest."
            )
    return sources


def _holds_sources(folder: Path) -> bool:
    if folder.name in NOT_SOURCES or is_secret(PurePath(folder.name)):
        return False
    return not any(os.path.exists(folder / mark) for mark in MARKS_OF_INSTALLED)


def _remove_unsafe(copy: Path) -> None:
    top = copy.resolve()
    for folder, subfolders, files in os.walk(top):
        inside = Path(folder).relative_to(top)
        for name in (*subfolders, *files):
            path = os.path.join(folder, name)
            if os.path.islink(path):
                unsafe = not Path(os.path.realpath(path)).is_relative_to(top)
            else:
                unsafe = is_secret(inside / name) and not os.path.isdir(path)
            if unsafe:
                os.unlink(path)
