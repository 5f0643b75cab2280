"""What a call in flight has sent so far."""

import time
from collections import deque
from dataclasses import replace

from rebuttal.model.progress import Speaking
from rebuttal.text.redact import Redactor
from rebuttal.text.words import clip

TEXT_KEPT = 16_000  # characters of the reply, for the live view
LOG_KEPT = 2**20  # characters of the tool's own output


class Stream:
    """A call's `OnProgress`. It keeps only the end of what it is sent."""

    def __init__(self, role: str, stage: str) -> None:
        self._speaking = Speaking(role, stage, time.time())
        self._text = ""
        self._activity = ""
        self._log: deque[str] = deque()
        self._log_size = 0

    def __call__(self, kind: str, text: str) -> None:
        """Takes in one piece."""
        if kind == "text":
            self._text = self._text[-TEXT_KEPT:] + text
        elif kind == "restart":
            self._text = ""
        elif kind == "activity":
            self._activity = text
        else:
            self._log.append(text)
            self._log_size += len(text)
            while self._log_size > LOG_KEPT:
                self._log_size -= len(self._log.popleft())

    @property
    def log(self) -> str:
        """The tool's own output, not yet redacted."""
        return "".join(self._log)

    def snapshot(self, redact: Redactor) -> Speaking:
        """What may be shown now."""
        # Whole lines only: half a key would pass the redactor.
        whole_lines, _, _ = self._text[-TEXT_KEPT:].rpartition("\n")
        activity = clip(redact(self._activity[:2000]), 200)
        return replace(self._speaking, text=redact(whole_lines)[-2000:], activity=activity)
