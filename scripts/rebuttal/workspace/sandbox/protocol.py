"""What every kind of sandbox offers."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from rebuttal.errors import RebuttalError
from rebuttal.workspace.sandbox.reach import Reach

SCRIPT = "probe.sh"


class NoSandbox(RebuttalError):
    """No probe can run here. The message says why, and what to do."""


@dataclass(frozen=True, kw_only=True)
class Cell:
    """One sandbox, ready to start. Its paths are those that a script inside it sees."""

    launcher: list[str]  # confines the command that is put after it
    launcher_env: Mapping[str, str]
    pristine: Path  # the tree to copy, read-only
    script: Path
    top: Path  # where the copy goes
    home: Path
    tmp: Path
    written: Callable[[list[psutil.Process]], int]  # the bytes that these processes keep in files


class Sandbox(Protocol):
    """A program that confines other programs."""

    name: str
    program: str

    def cell(self, reach: Reach, tree: Path, folder: Path) -> AbstractContextManager[Cell]:
        """A sandbox for one run on `tree`. `folder` is its own, and will hold the script."""

    def remedy(self) -> str:
        """What to try when this sandbox does not start."""
