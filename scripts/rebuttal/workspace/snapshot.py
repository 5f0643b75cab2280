"""Freezes the working tree as a git tree, by way of a copy of the index."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rebuttal.workspace.git import Git, nul_separated
from rebuttal.workspace.limits import past_the_limit
from rebuttal.workspace.screening import BINARY, LOCK, SECRET, Screen

SUBMODULE = "160000"
UNREADABLE = "unreadable"
# Files that stay out of the diff are still frozen, for the copies of the tree, up to this much.
MOST_CARRIED_FILES = 2000
MOST_CARRIED_BYTES = 32 * 2**20
# New files may be old ones that moved, which only the diff can tell. Past this many times the
# limit we do not wait for it.
HOPELESS = 8
HEADER = 200  # about what a new file costs in a diff, in bytes, beyond its text
SNIFFED = 8000  # bytes, in which git too looks for a NUL


@dataclass(frozen=True)
class Snapshot:
    """The working tree at one moment."""

    tree: str
    missing: dict[str, str]  # edits that the tree lacks, and why


@dataclass(frozen=True)
class Edits:
    """How the working tree differs from the index."""

    changed: list[str]
    deleted: list[str]
    new: list[str]


def take_snapshot(git: Git, screen: Screen, limit: int, runs: Path | None = None) -> Snapshot:
    """Freezes staged, unstaged and untracked files, but not `runs`. New objects go to `git`."""
    with _copy_of_index(git) as scratch:
        edits = _edits(scratch, runs)
        shown, spare, missing = _sort_out(git.top, edits, screen, limit)
        carried = _worth_carrying(git.top, spare)
        missing |= {path: why for path, why in spare.items() if path not in carried}
        # An unmerged entry that stayed would keep git from writing the tree.
        unmerged = scratch.names("diff-files", "-z", "--name-only", "--diff-filter=U")
        gone = [*edits.deleted, *missing.keys() & unmerged]
        scratch.run("update-index", "-z", "--force-remove", "--stdin", stdin=nul_separated(gone))
        adding = ("update-index", "-z", "--add", "--remove", "--replace", "--stdin")
        scratch.run(*adding, stdin=nul_separated([*shown, *carried]))
        tree = scratch.text("write-tree")
    missing |= dict.fromkeys(_edited_submodules(git), "edits inside a submodule")
    return Snapshot(tree, missing)


def staged_paths(git: Git, base: str) -> list[str]:
    """The files that the index has otherwise than `base`."""
    return git.names("diff-index", "--cached", "-z", "--name-only", base, "--")


def submodules(git: Git) -> Iterator[tuple[str, str]]:
    """The path and commit of each submodule in the index that is checked out."""
    for entry in git.names("ls-files", "-z", "--stage"):
        if entry.startswith(SUBMODULE):
            details, _, path = entry.partition("\t")
            folder = git.top / path
            if (folder / ".git").exists() and not folder.is_symlink():
                yield path, details.split()[1]


@contextmanager
def _copy_of_index(git: Git) -> Iterator[Git]:
    with git.scratch_index() as scratch:
        with suppress(FileNotFoundError):  # a new repository has none
            # With its time, by which git knows which entries it must not trust.
            shutil.copy2(git.own_file("index"), scratch.own_file("index"))
        scratch.run("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
        yield scratch


def _edits(git: Git, runs: Path | None) -> Edits:
    rows = git.names("diff-files", "-z", "--name-status", "--ignore-submodules=dirty")
    status = dict(zip(rows[1::2], rows[::2], strict=True))
    ours = [":(exclude,glob)**/.debate/**"]
    if runs and git.top in runs.resolve().parents:
        ours.append(f":(exclude,literal){runs.resolve().relative_to(git.top)}")
    return Edits(
        changed=[path for path in status if status[path] != "D"],
        deleted=[path for path in status if status[path] == "D"],
        new=git.names("ls-files", "-z", "--others", "--exclude-standard", "--", ".", *ours),
    )


def _sort_out(
    top: Path, edits: Edits, screen: Screen, limit: int
) -> tuple[list[str], dict[str, str], dict[str, str]]:
    """The edits to show; those that only a copy needs; and those that cannot be frozen."""
    shown, spare, unfit = [], {}, {}
    new, cost = set(edits.new), 0
    for path in (*edits.changed, *edits.new):
        why = screen.why(path) or _why_not_text(f"{top}/{path}")
        if path.endswith("/"):
            unfit[path] = "another repository"
        elif why in (SECRET, UNREADABLE):
            unfit[path] = why
        elif why:
            spare[path] = why
        else:
            shown.append(path)
            if path in new:
                cost += HEADER + _size(f"{top}/{path}")
        if cost > HOPELESS * limit:
            rest = [each for each in edits.new if each not in spare and not screen.excludes(each)]
            raise past_the_limit({each: HEADER + _size(f"{top}/{each}") for each in rest}, limit)
    return shown, spare, unfit


def _worth_carrying(top: Path, spare: dict[str, str]) -> set[str]:
    carried, room = set(), MOST_CARRIED_BYTES
    locks_first = sorted(spare, key=lambda path: spare[path] != LOCK)
    for path in locks_first[:MOST_CARRIED_FILES]:
        size = _size(f"{top}/{path}")
        if size <= room and _why_not_text(f"{top}/{path}") != UNREADABLE:
            carried.add(path)
            room -= size
    return carried


def _size(path: str) -> int:
    try:
        return os.lstat(path).st_size
    except OSError:  # it went away since git listed it
        return 0


def _why_not_text(path: str) -> str | None:
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode) or stat.S_ISDIR(mode):  # git shows a link or submodule as a line
            return None
        if not stat.S_ISREG(mode):
            return UNREADABLE
        with open(path, "rb", buffering=0) as file:
            return BINARY if b"\0" in file.read(SNIFFED) else None
    except OSError:
        return UNREADABLE


def _edited_submodules(git: Git) -> list[str]:
    """Each is asked by itself, since git would run the filters in a submodule's own config."""
    edited = []
    for path, _ in submodules(git):
        inner = Git.at(git.top / path)
        if inner.top == git.top:  # its .git is damaged
            continue
        status = inner.run("status", "--porcelain", "--ignore-submodules=dirty")
        if status or _edited_submodules(inner):
            edited.append(f"{path}/")
    return edited
