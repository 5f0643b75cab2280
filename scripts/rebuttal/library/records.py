"""What a program gives the library, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from pathlib import Path

from rebuttal.formats import USUAL_IN_THE_LIBRARY
from rebuttal.model.change import Change, Kind, Target
from rebuttal.model.findings import Finding
from rebuttal.model.gate import fails_its_gate
from rebuttal.model.probes import Probe
from rebuttal.model.run import Run
from rebuttal.request.targets import one_target
from rebuttal.views.result import Json, result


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
    _: KW_ONLY
    stances: Sequence[str] = ()  # a position for each seat to argue
    files: Sequence[str | Path] = ()  # as for --context: files, folders, globs or "a.py:10-20"
    exclude: Sequence[str] = ()  # patterns to leave out of those
    system_prompt_file: str | Path | None = None
    without: Sequence[str] = ()  # tools or vendors that take no seat
    options: Mapping[str, object] | None = None  # the format's own, such as "lenses"
    no_repo: bool = False
    web: bool = False
    fail_on: str | None = None  # these two set a review's `fails_its_gate`
    fail_at: str | None = None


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
    context: str | Path = ""  # a text, or a file to read
    comment: bool = False  # post the review to the pull request
    tools: Sequence[str] | None = None
    judge: str | None = None
    effort: str | None = None
    probes: bool | None = None  # on, except for a pull request
    files: Sequence[str | Path] = ()  # as for --context: files, folders, globs or "a.py:10-20"
    without: Sequence[str] = ()  # tools or vendors that take no seat
    options: Mapping[str, object] | None = None  # the format's own, such as "lenses"
    no_repo: bool = False
    web: bool = False
    fail_on: str | None = None  # these two set a review's `fails_its_gate`
    fail_at: str | None = None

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
class ReopenInput:
    """How a finished debate goes on. With a `judge` and no message, it only gets a new ruling."""

    message: str = ""
    _: KW_ONLY
    rounds: int | None = None
    revise: bool = False  # only the revision, for a plan review
    dismiss: Mapping[str, str] | None = None  # your reason, by the id of an objection
    tools: Sequence[str] | None = None
    judge: str | None = None
    fail_on: str | None = None
    fail_at: str | None = None


@dataclass(frozen=True, kw_only=True)
class RecheckInput:
    """How a reviewed change or plan is looked at again."""

    probes_only: bool = False  # call no model
    plan: str | Path | None = None  # where the plan is now, if it has moved
    dismiss: Mapping[str, str] | None = None  # your reason, by the id of a finding
    tools: Sequence[str] | None = None
    judge: str | None = None
    fail_on: str | None = None
    fail_at: str | None = None


@dataclass(frozen=True, kw_only=True)
class SavedRun:
    """A run as `debate list` shows it."""

    id: str
    created: str  # in ISO 8601
    folder: str  # where it began
    format: str
    topic: str
    tools: list[str]
    state: str | None
    outcome: str | None
    decision: str | None
    parent: str | None
    calls: int
    cost_usd: float | None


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
    winner: str | None = None  # a role
    outcome: str | None = None  # a review's: APPROVED, CONDITIONAL or BLOCKED
    fails_its_gate: bool = False  # where the command line would exit 3
    parent: str | None = None  # the id of the run that this one follows on from

    def to_dict(self) -> Json:
        """All of the JSON."""
        return self._json


def result_from(run: Run, more_warnings: Sequence[str] = ()) -> DebateResult:
    """The result of a finished run."""
    data = result(run)
    data["warnings"] = [*data["warnings"], *more_warnings]
    values: Json = data | {
        "_json": data,
        "debate_log": [DebateMessage(**turn) for turn in data["debate_log"]],
        "change": run.request.change,
        "findings": list(run.verdict.findings) if run.verdict else [],
        "probes": list(run.probes.values()),
        "winner": data["verdict"]["winner"],
        "outcome": data["verdict"]["outcome"],
        "fails_its_gate": fails_its_gate(run),
    }
    return DebateResult(**{each.name: values[each.name] for each in fields(DebateResult)})
