"""Make AI coding tools debate a decision before you build on it."""

from typing import TYPE_CHECKING, Any

from rebuttal.errors import DebateFailed, RebuttalError, StorageError, UsageError

if TYPE_CHECKING:
    from rebuttal.library import DebateInput, DebateMessage, DebateOrchestrator, DebateQuestion, DebateResult

__version__ = "0.1.0"
__all__ = [
    "DebateFailed",
    "DebateInput",
    "DebateMessage",
    "DebateOrchestrator",
    "DebateQuestion",
    "DebateResult",
    "RebuttalError",
    "StorageError",
    "UsageError",
]


def __getattr__(name: str) -> Any:
    # The library loads on first use, so that `debate --help` does not pay for the engine.
    if name not in __all__:
        raise AttributeError(f"module 'rebuttal' has no attribute {name!r}")
    from rebuttal.surroundings import refuse_windows

    refuse_windows()
    from rebuttal import library

    return getattr(library, name)
