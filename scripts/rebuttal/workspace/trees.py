"""Fills throwaway folders with the project's files: no .git, no secrets, and no link out."""

import os
import sys
from pathlib import Path, PurePath
from shutil import copytree

from rebuttal.errors import UsageError
from rebuttal.model.change import Change, Side
from rebuttal.text.files import is_secret
from rebuttal.workspace.git import Git, NoRepository
from rebuttal.workspace.screening import Screen
from rebuttal.workspace.snapshot import submodules, take_snapshot


def write_tree(project: Path, change: Change, side: Side, destination: Path) -> None:
    """Fills an empty folder with one side of a change, as it was when the review began."""
    tree = change.tree(side)
    if tree is None:
        raise UsageError(f"The patch does not fit the project, so there is no tree {side} it.")
    try:
        git = Git.at(project)
    except NoRepository as error:
        raise UsageError(f"The code under review cannot be read: {error}.") from None
    if not _has(git, tree):
        raise UsageError(f"Git no longer has the code under review, in {project}. Review it anew.")
    _check_out(git, tree, destination)
    _remove_unsafe(destination)


def write_working_tree(project: Path, destination: Path) -> None:
    """Fills an empty folder with the project as it is now, without what git ignores."""
    try:
        git = Git.at(project)
    except NoRepository:
        copytree(project, destination, symlinks=True, ignore=_not_to_copy, dirs_exist_ok=True)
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


def _not_to_copy(folder: str, names: list[str]) -> list[str]:
    """Secrets, and sockets and pipes, which cannot be copied."""
    unwanted = []
    for name in names:
        path = Path(folder, name)
        if is_secret(PurePath(name)) or not (path.is_file() or path.is_dir()):
            unwanted.append(name)
    return unwanted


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
