"""What a program gives the library, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from rebuttal.formats import USUAL_IN_THE_LIBRARY
from rebuttal.model.change import Change, Kind, Target
from rebuttal.model.findings import Finding
from rebuttal.model.probes import Probe
from rebuttal.model.run import Run
from rebuttal.request.targets import one_target
from rebuttal.views.result import Json


@dataclass(frozen=True)
class DebateInput:
    """What to debate, and how. Whatever is left out comes from the config and the defaults."""

    question: str
    context: str | Path | None = ""  # a text, or a file to read
    format: str = USUAL_IN_THE_LIBRARY
    tools: Sequence[str] | None = None  # each TOOL or TOOL:MODEL
    judge: str | None = None
    rounds: int | None = None
    effort: str | None = None
    probes: bool | None = None  # whether to run the debaters' test scripts, in a sandbox


@dataclass(frozen=True, kw_only=True)
class ChangeInput:
    """Which change to review. With none named, it is the uncommitted work, or else this branch."""

    uncommitted: bool = False
    base: str | None = None
    commit: str | None = None
    range: str | None = None  # A..B or A...B
    pr: int | str | None = None  # a number or an address
    patch: str | Path | None = None
    exclude: Sequence[str] = ()
    focus: str = ""
    context: str = ""
    comment: bool = False  # post the review to the pull request
    tools: Sequence[str] | None = None
    judge: str | None = None
    effort: str | None = None
    probes: bool | None = None  # on, except for a pull request

    @property
    def target(self) -> Target:
        """The one change that is named."""
        given: dict[Kind, str | None] = {
            "uncommitted": "" if self.uncommitted else None,
            "branch": self.base,
            "commit": self.commit,
            "range": self.range,
            "pr": None if self.pr is None else str(self.pr),
            "patch": None if self.patch is None else str(self.patch),
        }
        return one_target(given) or Target()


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
    inherited: bool = False  # it was said in a run that this one follows on from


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
    change: Change | None = None  # where a change was reviewed
    findings: list[Finding] = field(default_factory=list)  # the worst first
    probes: list[Probe] = field(default_factory=list)

    def to_dict(self) -> Json:
        """All of the JSON."""
        return self._json


def result_from(run: Run, data: Json) -> DebateResult:
    """The result of a finished run, whose JSON is `data`."""
    log = [DebateMessage(**turn) for turn in data["debate_log"]]
    findings = run.verdict.findings if run.verdict else []
    typed = {"debate_log": log, "change": run.request.change, "findings": findings}
    values: Json = data | typed | {"probes": list(run.probes.values()), "_json": data}
    return DebateResult(**{each.name: values[each.name] for each in fields(DebateResult)})
