"""The Python library. It prints nothing and never exits the process."""

from rebuttal.library.history import DebateHistory
from rebuttal.library.orchestrator import DebateOrchestrator
from rebuttal.library.records import (
    ChangeInput,
    DebateInput,
    DebateMessage,
    DebateQuestion,
    DebateResult,
    RecheckInput,
    ReopenInput,
    SavedRun,
)
from rebuttal.model.change import Change
from rebuttal.model.findings import Finding
from rebuttal.model.probes import Probe

__all__ = [
    "Change",
    "ChangeInput",
    "DebateHistory",
    "DebateInput",
    "DebateMessage",
    "DebateOrchestrator",
    "DebateQuestion",
    "DebateResult",
    "Finding",
    "Probe",
    "RecheckInput",
    "ReopenInput",
    "SavedRun",
]
