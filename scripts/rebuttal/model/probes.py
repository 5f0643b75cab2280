"""A probe: a script that a model wrote and code ran, and what came of it."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

Shows = Literal["regression", "fails", "passes", "broken", "not_run"]

MEGABYTE = 2**20
PROBES_A_TURN = 12
SCRIPT_BYTES = 64 * 1024
OUTPUT_BYTES = 4 * 1024


@dataclass(frozen=True, kw_only=True)
class ProbeLimits:
    """What one run of a script may use."""

    timeout: float = 60  # seconds
    memory: int = 2048  # megabytes of memory, and as many again of files
    processes: int = 256
    printed: int = 8 * MEGABYTE  # bytes
    read: tuple[str, ...] = ()  # further folders that it may read


@dataclass(frozen=True, kw_only=True)
class Side:
    """How a script ended on one side of a change."""

    exit: int | None  # None if it was stopped
    seconds: float
    output: str  # the end of what it printed, on both streams

    @property
    def passed(self) -> bool:
        """Whether the script found the behaviour right."""
        return self.exit == 0


@dataclass(frozen=True, kw_only=True)
class Probe:
    """A script, written as a test, with its result before and after the change."""

    id: str
    turn: str
    objection: str | None = None
    script: str
    shows: Shows = "not_run"
    why: str = ""  # why it is broken or was not run
    before: Side | None = None
    after: Side | None = None
    mends: str | None = None  # the broken probe that it replaces
    at_first: Side | None = None  # how it first failed, once a recheck has run it again

    @property
    def file(self) -> str:
        """Where its script is saved, in the run's folder."""
        return f"probes/{PurePath(self.id).name}.sh"  # the id may come from someone else's journal

    @property
    def failure(self) -> Side | None:
        """How it failed when it was written; None if it passed, was broken or was not run."""
        if self.at_first is None and self.shows in ("regression", "fails"):
            return self.after
        return self.at_first

    @property
    def needs_mending(self) -> bool:
        """Whether its author's next turn is asked for a better script. That is done only once."""
        return self.shows == "broken" and self.mends is None and self.at_first is None
