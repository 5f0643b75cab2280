"""The errors that a caller may see. Each message says what happened and what to do."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches


class RebuttalError(Exception):
    """The base of every error that this package raises on purpose."""


class UsageError(RebuttalError):
    """Bad usage, input or set-up. No model was called."""


class StorageError(RebuttalError):
    """A run could not be written. Every turn saved before it still opens."""


class RunLost(StorageError):
    """A run's journal was deleted or cut short while it was in use."""


class RunBusy(UsageError):
    """Another process holds the run."""


class NoRuns(UsageError):
    """No run was started in this project."""


class DebateFailed(RebuttalError):
    """A run stopped short of its verdict. Its turns are saved, and `run_id` resumes it."""

    def __init__(self, message: str, run_id: str = "", kind: str = "other") -> None:
        super().__init__(message)
        self.run_id = run_id
        self.kind = kind


def refuse_windows() -> None:
    """Called before the rest is imported, which there would fail for want of POSIX modules."""
    if sys.platform.startswith("win"):
        raise UsageError(
            'Native Windows is not supported. Run Rebuttal in WSL: "wsl --install" sets it up.'
        )


def nearest(word: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that `word` most likely misspells."""
    matches = get_close_matches(word.lower(), list(names), 1, cutoff)
    return matches[0] if matches else None


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest name, or lists them all."""
    names = list(names)
    match = nearest(word, names)
    return f'Did you mean "{match}"?' if match else f"Choose from: {', '.join(names)}."
