"""Makes a small repository with uncommitted work in it, for the demo to review."""

import os
import tempfile
from pathlib import Path

from rebuttal.workspace.git import Git


def sample_repository(before: Path, after: Path, place: Path) -> None:
    """Commits the files of `before` at `place`, and leaves those of `after` on top of them."""
    if not place.exists():
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=place.parent, prefix=".") as folder:
            draft = Path(folder, "draft")
            _commit(before, draft)
            draft.rename(place)
    _copy(after, place)


def _commit(files: Path, folder: Path) -> None:
    _copy(files, folder)
    author = ("user.name=demo", "user.email=demo@example.invalid")
    git = Git(folder).using(*author, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    git.run("init", "--initial-branch=main")
    git.run("add", ".")
    git.run("commit", "--message", "Open the shop")


def _copy(files: Path, folder: Path) -> None:
    """Not with their modes, which in an installed package may be read-only."""
    folder.mkdir(exist_ok=True)
    for file in files.iterdir():
        if file.is_file():
            (folder / file.name).write_bytes(file.read_bytes())
