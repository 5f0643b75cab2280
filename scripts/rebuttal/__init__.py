"""Make AI coding tools debate a decision before you build on it."""

from importlib import import_module
from typing import TYPE_CHECKING

from rebuttal.errors import DebateFailed, RebuttalError, StorageError, UsageError, refuse_windows

if TYPE_CHECKING:
    from rebuttal.library import (
        Change,
        ChangeInput,
        DebateHistory,
        DebateInput,
        DebateMessage,
        DebateOrchestrator,
        DebateQuestion,
        DebateResult,
        Finding,
        Probe,
        RecheckInput,
        ReopenInput,
        SavedRun,
    )

__version__ = "0.2.0"
__all__ = [
    "Change",
    "ChangeInput",
    "DebateFailed",
    "DebateHistory",
    "DebateInput",
    "DebateMessage",
    "DebateOrchestrator",
    "DebateQuestion",
    "DebateResult",
    "Finding",
    "Probe",
    "RebuttalError",
    "RecheckInput",
    "ReopenInput",
    "SavedRun",
    "StorageError",
    "UsageError",
]


def _load(name: str) -> object:
    # The library is a door like a command, and like one it is loaded only when it is used.
    if name not in __all__:
        raise AttributeError(f"module 'rebuttal' has no attribute {name!r}")
    refuse_windows()
    return getattr(import_module("rebuttal.library"), name)


if not TYPE_CHECKING:  # a type checker would take it to mean that any name exists
    __getattr__ = _load
