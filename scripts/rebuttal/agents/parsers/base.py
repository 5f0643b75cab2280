"""What all parsers share: bounded buffers, line framing, and the ruling on whether a reply arrived."""

import codecs
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from rebuttal.agents.failures import classify, too_long
from rebuttal.agents.protocol import Failure, OnProgress, Reply, Spent
from rebuttal.text.redact import plain

Event = dict[str, Any]
KEPT = 16_000  # characters of the output that is no reply
STACK_FRAME = re.compile(r"^\s+at .*\n?", re.MULTILINE)


def total(*figures: object) -> Any:
    """The sum of those figures that are numbers, or None if none is."""
    numbers = [each for each in figures if isinstance(each, int | float) and 0 <= each < 1e12]
    return sum(numbers) if numbers else None


class Parser:
    def __init__(self, progress: OnProgress, limit: int, scratch: Path) -> None:
        self.progress = progress
        self.limit = limit
        self.scratch = scratch
        self.pieces: list[str] = []
        self.size = 0
        self.model: str | None = None
        self.spent = Spent()
        self.notes: list[str] = []
        self.error: Failure | None = None
        self.retries = 0
        self.finished = False  # the final event has come
        self.noise = ""
        self.printed = 0
        self._decoders = [codecs.getincrementaldecoder("utf-8")("replace") for _ in range(2)]

    def encode(self, prompt: str) -> bytes:
        return prompt.encode()

    def stdout(self, data: bytes) -> None:
        self._count(data)
        self.read(self._decoders[0].decode(data))

    def stderr(self, data: bytes) -> None:
        self._count(data)
        self.aside(self._decoders[1].decode(data))

    def _count(self, data: bytes) -> None:
        # Events repeat the reply and carry what the tool reads, so they get far more room than the reply.
        self.printed += len(data)
        if self.printed > 64 * max(self.limit, 2**20):
            raise too_long(self.limit)

    def read(self, text: str) -> None:
        self.say(text)

    def aside(self, text: str) -> None:
        self.noise = (self.noise + text)[-KEPT:]
        self.progress("raw", text)

    def say(self, text: str) -> None:
        self.size += len(text.encode("utf-8", "replace"))
        if self.size > self.limit:
            raise too_long(self.limit)
        self.pieces.append(text)
        self.progress("text", text)

    def restart(self, text: str = "") -> None:
        """What came so far was commentary, or a broken stream."""
        self.pieces, self.size = [], 0
        self.progress("restart", "")
        self.say(text)

    def using(self, tool: object, arguments: object) -> None:
        self.restart()
        named = arguments.items() if isinstance(arguments, dict) else ()
        subjects = [value for key, value in named if re.search("(?i)path|pattern|command|query|url", key)]
        self.progress("activity", f"{tool} {subjects[0] if subjects else ''}".strip())

    def fail(self, message: object, status: object = None) -> None:
        self.error = Failure(classify(str(message)[:KEPT], status if isinstance(status, int) else None), str(message))

    def screen(self) -> str:
        """What a person would see, while that is short enough to be a question rather than a reply."""
        return plain(self.noise + self.text).strip() if self.size < 2000 else ""

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def answered(self) -> bool:
        return self.finished and not self.error and bool(self.text.strip())

    def close(self, status: int | None) -> None:
        """The output has ended."""
        self.finished = status == 0
        if status and not self.noise.strip():
            self.aside(self.text)

    def result(self, status: int | None) -> Reply:
        """The reply, given the exit status; None where we ended the tool ourselves."""
        self.close(status)
        if self.answered and not status:
            return Reply(self.text, self.model if isinstance(self.model, str) else None, self.spent, self.notes)
        noise = STACK_FRAME.sub("", plain(self.noise)).strip()
        failure = self.error
        if failure is None and status:
            how = f"exit status {status}" if status > 0 else f"signal {-status}"
            failure = Failure(classify(noise), f"{how}: {noise}" if noise else how)
        if failure is None:
            cause = "its answer was empty" if self.finished else "its output ended before the final event"
            failure = Failure("empty", f"{cause}: {noise}" if noise else cause)
        if failure.kind == "other":
            failure.kind = classify(noise)
        failure.spent, failure.retries = self.spent, self.retries
        raise failure


class EventParser(Parser):
    """Reads one JSON event a line. Other lines, and events of an unknown kind or shape, are passed over."""

    def __init__(self, progress: OnProgress, limit: int, scratch: Path) -> None:
        super().__init__(progress, limit, scratch)
        self.line: list[str] = []
        self.line_size = 0
        self.began = False

    def handle(self, event: Event) -> None:
        raise NotImplementedError

    def is_fragment(self, event: Event) -> bool:
        """Streamed pieces stay out of the log: a key that is split between two could not be redacted."""
        return False

    def read(self, text: str) -> None:
        *ends, rest = text.split("\n")  # not splitlines(): a reply may hold U+2028
        for end in ends:
            line = "".join([*self.line, end])
            self.line, self.line_size = [], 0
            self._read_line(line)
        self.line.append(rest)
        self.line_size += len(rest)
        if self.line_size > 8 * max(self.limit, 2**20):
            raise too_long(self.limit)

    def _read_line(self, line: str) -> None:
        event = None
        if "{" in line:
            with suppress(ValueError, RecursionError):
                event = json.loads(line[line.index("{") :], strict=False)
        if not isinstance(event, dict) or not ("type" in event or "event" in event):
            return self.aside(line + "\n")
        self.began = True
        with suppress(LookupError, TypeError, AttributeError, ValueError):
            if not self.is_fragment(event):
                self.progress("raw", line + "\n")
            self.handle(event)
        return None

    def screen(self) -> str:
        return "" if self.began or self.line_size > KEPT else plain(self.noise + "".join(self.line)).strip()

    def close(self, status: int | None) -> None:
        self.read("\n")
