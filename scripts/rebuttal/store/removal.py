"""Removes a run's files, and nothing else. No link is followed."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from rebuttal.errors import RunBusy
from rebuttal.store import layout
from rebuttal.store.reader import is_held
from rebuttal.store.writer import locked

OWN_FILES = (
    ".*.tmp",
    "calls/*.prompt.md",
    "calls/*.log",
    "probes/*.sh",
    layout.CANCEL,
    layout.CHAT,
    layout.PARENT,
    layout.PROGRESS,
    layout.RELAYED,
    layout.SUMMARY,
    layout.WORKER_LOG,
    layout.CHAT_LOCK,
    layout.LOCK,
)
OWN_FOLDERS = ("calls", "probes")


def started_at(folder: Path) -> str | None:
    """When a run began; None where the folder is a link, or holds no journal of ours."""
    journal = folder / layout.JOURNAL
    if folder.is_symlink() or journal.is_symlink() or not os.path.isfile(journal):
        return None
    with suppress(OSError, ValueError), open(journal, "rb") as file:
        match json.loads(file.readline()):
            case {"type": "start", "version": int(), "request": dict(), "at": str(at)}:
                return at
    return None


def is_live(folder: Path) -> bool:
    """Whether a process is working on the run, or on a chat about it."""
    return is_held(folder) or is_held(folder, layout.CHAT_LOCK)


def remove(folder: Path, run_id: str, formats_files: Iterable[str]) -> list[Path]:
    """Deletes a run, or raises RunBusy. Returns what it kept, because we did not write it."""
    if is_live(folder):
        raise RunBusy(f"{folder.name} is running. Wait for it, or cancel it first.")
    with locked(folder / layout.LOCK), locked(folder / layout.CHAT_LOCK):
        kept = _remove_the_transcript(Path(f"{folder}.md"), run_id)
        by_name = set(formats_files)
        for path in _contents(folder):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink() or (path.is_file() and (name in by_name or _is_ours(name))):
                path.unlink()
            elif name != layout.JOURNAL:
                kept.append(path)
        (folder / layout.JOURNAL).unlink()  # last, so that a failed deletion can be repeated
    for emptied in (*OWN_FOLDERS, ""):
        with suppress(OSError):
            (folder / emptied).rmdir()
    return kept


def _contents(folder: Path) -> list[Path]:
    """Its entries, with those of our own folders in place of the folders."""
    paths = []
    for path in sorted(folder.iterdir()):
        if path.name in OWN_FOLDERS and path.is_dir() and not path.is_symlink():
            paths += sorted(path.iterdir())
        else:
            paths.append(path)
    return paths


def _is_ours(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in OWN_FILES)


def _remove_the_transcript(path: Path, run_id: str) -> list[Path]:
    if not os.path.lexists(path):
        return []
    is_plain = path.is_file() and not path.is_symlink()
    if not is_plain or f"Run: {run_id}".encode() not in path.read_bytes():
        return [path]
    path.unlink()
    return []
