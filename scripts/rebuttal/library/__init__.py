"""The Python library. It prints nothing and never exits the process."""

from rebuttal.library.orchestrator import DebateOrchestrator
from rebuttal.library.records import (
    ChangeInput,
    DebateInput,
    DebateMessage,
    DebateQuestion,
    DebateResult,
)
from rebuttal.model.change import Change
from rebuttal.model.findings import Finding
from rebuttal.model.probes import Probe

__all__ = [
    "Change",
    "ChangeInput",
    "DebateInput",
    "DebateMessage",
    "DebateOrchestrator",
    "DebateQuestion",
    "DebateResult",
    "Finding",
    "Probe",
]
