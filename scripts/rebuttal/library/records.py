"""What a program gives the library, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from rebuttal.formats import USUAL_IN_THE_LIBRARY
from rebuttal.views.result import Json


@dataclass(frozen=True)
class DebateInput:
    """What to debate, and how. Whatever is left out comes from the config and the defaults."""

    question: str
    context: str | None = ""
    format: str = USUAL_IN_THE_LIBRARY
    tools: Sequence[str] | None = None  # each TOOL or TOOL:MODEL
    judge: str | None = None
    rounds: int | None = None
    effort: str | None = None


@dataclass(frozen=True)
class DebateMessage:
    """One debater's turn."""

    key: str
    round: int
    role: str
    agent: str  # the role again
    tool: str
    message: str
    seconds: float | None
    tokens_in: int | None
    tokens_out: int | None
    cost_usd: float | None


@dataclass(frozen=True)
class DebateQuestion:
    """A question that waits for an answer."""

    id: int
    question: str
    options: list[str]

    def __str__(self) -> str:
        return self.question


@dataclass(frozen=True)
class DebateResult:
    """A finished debate, with the main fields of `debate --json`."""

    id: str
    state: str
    partial: bool
    format: str
    topic: str
    transcript: str
    final_judgment: str
    reasoning: str
    confidence: float | None
    debate_log: list[DebateMessage]
    verdict: Json
    seats: list[Json]
    questions: list[Json]
    objections: list[Json]
    citations: list[Json]
    usage: Json
    warnings: list[str]
    _json: Json = field(repr=False)

    def to_dict(self) -> Json:
        """All of the JSON."""
        return self._json


def result_from(data: Json) -> DebateResult:
    """The result whose JSON is `data`."""
    log = [DebateMessage(**turn) for turn in data["debate_log"]]
    values: Json = data | {"debate_log": log, "_json": data}
    return DebateResult(**{each.name: values[each.name] for each in fields(DebateResult)})
