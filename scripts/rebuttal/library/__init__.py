"""The Python library. It prints nothing and never exits the process."""

from rebuttal.library.orchestrator import DebateOrchestrator
from rebuttal.library.records import DebateInput, DebateMessage, DebateQuestion, DebateResult

__all__ = ["DebateInput", "DebateMessage", "DebateOrchestrator", "DebateQuestion", "DebateResult"]
