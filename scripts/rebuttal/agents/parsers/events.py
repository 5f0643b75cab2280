"""The base of the parsers for tools that print one JSON event a line."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from rebuttal.agents.failures import too_long
from rebuttal.agents.parsers.base import NOISE_KEPT, Parser
from rebuttal.agents.protocol import OnProgress
from rebuttal.text.redact import plain

Event = dict[str, Any]


def dig(value: object, *keys: str) -> object:
    """What nested objects hold under `keys`, or None where their shape is another."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


class EventParser(Parser):
    """Splits output into events. Other lines, and events that no case matches, are only logged.

    Nothing catches an exception from `handle`, so it must take a field of any type: it reads
    events with `match` and `dig`.
    """

    event_keys = frozenset({"type", "event"})  # a JSON object with none of these is no event

    def __init__(
        self, progress: OnProgress, limit: int, scratch: Path, schema: dict[str, Any] | None = None
    ) -> None:
        super().__init__(progress, limit, scratch, schema)
        self._line: list[str] = []
        self._line_size = 0
        self._began = False

    def handle(self, event: Event) -> None:
        """Takes the next event."""
        raise NotImplementedError

    def is_fragment(self, event: Event) -> bool:
        """Streamed pieces stay out of the log: a key split between two could not be redacted."""
        return False

    def read(self, text: str) -> None:
        """Handles each line that `text` completes, and holds the rest back."""
        *ends, rest = text.split("\n")  # not splitlines(): a reply may hold U+2028
        for end in ends:
            line = "".join([*self._line, end])
            self._line, self._line_size = [], 0
            self._read_line(line)
        self._line.append(rest)
        self._line_size += len(rest)
        if self._line_size > 8 * max(self.limit, 2**20):
            raise too_long(self.limit)

    def _read_line(self, line: str) -> None:
        event = _object_in(line)
        if self.event_keys.isdisjoint(event):
            self.aside(line + "\n")
            return
        self._began = True
        if not self.is_fragment(event):
            self.progress("raw", line + "\n")
        self.handle(event)

    def screen(self) -> str:
        """A tool that has begun its events asks nobody anything."""
        if self._began or self._line_size > NOISE_KEPT:
            return ""
        return plain(self.noise + "".join(self._line)).strip()

    def close(self, status: int | None) -> None:
        """Reads a last line that has no line break."""
        self.read("\n")


def _object_in(line: str) -> Event:
    """The JSON object that ends a line. A terminal escape or a warning may come before it."""
    event: Event = {}
    with suppress(ValueError, RecursionError):
        event = json.loads(line[line.index("{") :], strict=False)
    return event
