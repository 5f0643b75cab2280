"""What all parsers share: bounded buffers, and the decision on whether a reply arrived."""

import codecs
import re
from pathlib import Path
from typing import Any

from rebuttal.agents.answer import Answer
from rebuttal.agents.failures import classify, too_long
from rebuttal.agents.protocol import Failure, OnProgress, Reply, Spent
from rebuttal.text.redact import plain

NOISE_KEPT = 16_000  # characters of the output that is no reply
LONGEST_QUESTION = 2000  # bytes
STACK_FRAME = re.compile(r"^[ \t]+at .*\n?", re.MULTILINE)
# The arguments of a model's tool that say what it is used on.
SUBJECT = re.compile("path|pattern|command|query|url", re.IGNORECASE)


def total(*figures: object) -> Any:
    """The sum of those figures that are numbers, or None if none is."""
    numbers = [each for each in figures if isinstance(each, int | float) and 0 <= each < 1e12]
    return sum(numbers) if numbers else None


class Parser:
    """Reads one call's output. As it stands, it takes all of standard output for the reply."""

    linger = 1.0  # the seconds that a tool may stay after its final event

    def __init__(
        self, progress: OnProgress, limit: int, scratch: Path, schema: dict[str, Any] | None = None
    ) -> None:
        self.progress = progress
        self.limit = limit
        self.scratch = scratch
        self.answer = Answer(progress, limit, schema)
        self.model: object = None
        self.spent = Spent()
        self.error: Failure | None = None
        self.retries = 0
        self.finished = False  # the final event has come
        self.noise = ""  # the end of all output that is no part of the reply
        self._printed = 0
        self._stdout_decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._stderr_decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def encode(self, prompt: str) -> bytes:
        """The prompt as the tool wants it on standard input."""
        return prompt.encode()

    def stdout(self, data: bytes) -> None:
        """Takes the next bytes of standard output."""
        self._count(data)
        self.read(self._stdout_decoder.decode(data))

    def stderr(self, data: bytes) -> None:
        """Takes the next bytes of standard error."""
        self._count(data)
        self.aside(self._stderr_decoder.decode(data))

    def _count(self, data: bytes) -> None:
        # Events repeat the reply and carry what the tool reads, so they get far more room.
        self._printed += len(data)
        if self._printed > 64 * max(self.limit, 2**20):
            raise too_long(self.limit)

    def read(self, text: str) -> None:
        """Takes the next text of standard output."""
        self.answer.say(text)

    def aside(self, text: str) -> None:
        """Takes output that is no part of the reply, but may explain a failure."""
        self.noise = (self.noise + text)[-NOISE_KEPT:]
        self.progress("raw", text)

    def using(self, tool: object, arguments: object) -> None:
        """The model has ended a message in order to use one of its tools."""
        self.answer.end_before_a_tool()
        self.progress("activity", f"{tool} {_subject_of(arguments)}".strip())

    def fail(self, message: object, status: object = None) -> None:
        """Notes the tool's own error message, and the HTTP status behind it."""
        if not isinstance(status, int):
            status = None
        self.error = Failure(classify(str(message)[:NOISE_KEPT], status), str(message))

    def screen(self) -> str:
        """What a person would see, while that is short enough to be a question."""
        if self.answer.size >= LONGEST_QUESTION:
            return ""
        return plain(self.noise + self.answer.current).strip()

    @property
    def answered(self) -> bool:
        """Whether a whole reply is here already."""
        return self.finished and not self.error and bool(self.answer.text())

    def close(self, status: int | None) -> None:
        """The output has ended."""
        self.finished = status == 0
        if status and not self.noise.strip():
            self.aside(self.answer.current)

    def result(self, status: int | None) -> Reply:
        """The reply, given the exit status, which is None where we ended the tool ourselves."""
        self.close(status)
        # Some tools exit with an error at the output limit, though what they wrote is good.
        if self.answered and (not status or self.answer.ending == "cut"):
            return self.reply()
        failure = self.error or self._unreported_failure(status)
        kind = failure.kind
        if kind == "other":
            kind = classify(self._complaints())
        raise Failure(kind, failure.detail, self.spent, self.retries)

    def reply(self) -> Reply:
        """The reply of a call that succeeded."""
        model = self.model if isinstance(self.model, str) else None
        return Reply(self.answer.text(), model, self.spent, ending=self.answer.ending)

    def _complaints(self) -> str:
        return STACK_FRAME.sub("", plain(self.noise)).strip()

    def _unreported_failure(self, status: int | None) -> Failure:
        """Why there is no reply, where no event of the tool says so."""
        complaints = self._complaints()
        said = f": {complaints}" if complaints else ""
        if self.finished and self.answer.ending == "cut":
            return Failure("empty", self.answer.why_empty())
        if status and status < 0:
            return Failure("other", f"signal {-status}{said}")
        if status:
            return Failure("other", f"exit status {status}{said}")
        if self.finished:
            return Failure("empty", self.answer.why_empty() + said)
        return Failure("empty", f"its output ended before the final event{said}")


def _subject_of(arguments: object) -> object:
    if isinstance(arguments, dict):
        for name, value in arguments.items():
            if SUBJECT.search(name):
                return value
    return ""
