"""Everything that can happen in a run. A journal is a list of these, told apart by `type`.

Types and field names are part of the saved format, so never rename one. A new field needs a
default.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from rebuttal.model.doubts import Doubt
from rebuttal.model.objections import Move
from rebuttal.model.probes import Probe
from rebuttal.model.replies import Citation, Marker, MarkerKind, Question
from rebuttal.model.request import Request, Seat
from rebuttal.model.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Stamped:
    """What every event has. The journal sets `at`, and the session `elapsed`."""

    at: str = ""
    elapsed: float | None = None  # the seconds that the run has worked
    warning: str | None = None  # for the user and the report


@dataclass(frozen=True, kw_only=True)
class Paid(Stamped):
    """An event that ends a call. A figure that the tool did not report is None."""

    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None
    subscription: bool = False  # the cost is what the API would have charged, and was not billed


@dataclass(frozen=True, kw_only=True)
class Opened(Stamped):
    """A process began a session of work on the run."""

    type: Literal["opened"] = "opened"
    session: str  # marks the processes and folders that it makes
    pid: int
    since: float  # Unix time
    timeout: float | None = None


@dataclass(frozen=True, kw_only=True)
class Called(Stamped):
    """A tool is about to be called."""

    type: Literal["call"] = "call"
    key: str
    role: str
    tool: str
    stage: str


@dataclass(frozen=True, kw_only=True)
class Attempt(Paid):
    """A call gave no turn."""

    type: Literal["attempt"] = "attempt"
    key: str
    role: str
    kind: str
    message: str
    retry_in: float | None = None  # seconds; None where it is not tried again


@dataclass(frozen=True)
class Turn(Paid):
    """A finished reply, with what code read out of it."""

    key: str
    role: str
    tool: str
    text: str
    model: str | None = None
    order: int = 0  # its place in the format, whoever finished first
    round: int = 0
    stage: str = ""
    answers: list[str] = field(default_factory=list)  # the keys of the turns that it replies to
    markers: list[Marker] = field(default_factory=list)
    gist: str = ""
    did: str = ""  # its moves, in a few words
    data: dict[str, object] | None = None  # the checked object, for a turn with a schema
    seconds: float | None = None
    doubts: list[Doubt] = field(default_factory=list)
    blind: bool = False  # its tool's own sandbox kept it from the files
    inherited: bool = False  # an earlier run took it, and paid for it
    type: Literal["turn"] = "turn"

    @property
    def argues(self) -> bool:
        """Whether it is a debater's prose rather than an object."""
        return self.data is None

    @property
    def converged(self) -> bool:
        """Whether its speaker has nothing further to add."""
        return self.marker("converged") is not None

    def marker(self, kind: MarkerKind) -> Marker | None:
        """Its last marker of a kind."""
        for marker in reversed(self.markers):
            if marker.kind == kind:
                return marker
        return None


@dataclass(frozen=True, kw_only=True)
class Skipped(Stamped):
    """A seat failed, and the debate went on without it."""

    type: Literal["skipped"] = "skipped"
    key: str
    role: str


@dataclass(frozen=True, kw_only=True)
class Inheritance:
    """What a run takes over from the one that it follows on from, so that it is whole by itself."""

    turns: list[Turn] = field(default_factory=list)  # the debaters'
    skipped: list[Skipped] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # those that were answered
    steps: dict[str, object] = field(default_factory=dict)
    verdict: Verdict | None = None
    ended: str = ""
    partial: bool = False


@dataclass(frozen=True, kw_only=True)
class Started(Stamped):
    """The first event of every run."""

    type: Literal["start"] = "start"
    version: int
    id: str
    date: str
    request: Request
    rank: float | None = None  # its Unix time, raised above every earlier run's
    inheritance: Inheritance = field(default_factory=Inheritance)


@dataclass(frozen=True, kw_only=True)
class Batch(Stamped):
    """What code made of the turns that were taken side by side."""

    type: Literal["ledger"] = "ledger"
    key: str
    moves: list[Move] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    unasked: list[str] = field(default_factory=list)  # questions that are not put to the user


@dataclass(frozen=True, kw_only=True)
class Step(Stamped):
    """A format's own result, which a replay might not get again."""

    type: Literal["step"] = "step"
    key: str
    value: object


@dataclass(frozen=True, kw_only=True)
class Asked(Stamped, Question):
    """The format itself put a question to the user."""

    type: Literal["question"] = "question"


@dataclass(frozen=True, kw_only=True)
class Answered(Stamped):
    """The user answered a question."""

    type: Literal["answer"] = "answer"
    id: int
    answer: str
    by_number: bool = False  # else it was given to whatever was open


@dataclass(frozen=True, kw_only=True)
class Reseated(Stamped, Seat):
    """Another tool took a role, for the turns that remain."""

    type: Literal["seat"] = "seat"

    @classmethod
    def to(cls, seat: Seat, warning: str) -> "Reseated":
        """The event that puts `seat` in its role."""
        place = (seat.role, seat.tool, seat.model, seat.label, seat.family, seat.brief, seat.stance)
        return cls(*place, warning=warning)


@dataclass(frozen=True, kw_only=True)
class Amendment:
    """New values for the fields of a request that may change. None keeps the old one."""

    folder: str | None = None
    project: str | None = None
    spare_judges: tuple[Seat, ...] | None = None
    no_questions: bool | None = None
    on_failure: str | None = None
    max_calls: int | None = None
    max_minutes: float | None = None
    max_cost: float | None = None


@dataclass(frozen=True, kw_only=True)
class Amended(Stamped):
    """The request changed between sessions."""

    type: Literal["change"] = "change"
    options: Amendment


@dataclass(frozen=True, kw_only=True)
class CutShort(Stamped):
    """The arguing must end, and the verdict rests on the turns that exist."""

    type: Literal["stop"] = "stop"
    reason: str


@dataclass(frozen=True, kw_only=True)
class Warned(Stamped):
    """A warning that comes with no other event."""

    type: Literal["warning"] = "warning"


@dataclass(frozen=True, kw_only=True)
class Paused(Stamped):
    """The session ended at a question."""

    type: Literal["paused"] = "paused"


@dataclass(frozen=True, kw_only=True)
class Failed(Stamped):
    """The session ended in an error."""

    type: Literal["failed"] = "failed"
    kind: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Cancelled(Stamped):
    """The user ended the session."""

    type: Literal["cancelled"] = "cancelled"


@dataclass(frozen=True, kw_only=True)
class Done(Stamped):
    """The run has its verdict."""

    type: Literal["done"] = "done"
    verdict: Verdict
    ended: str  # why the arguing ended
    partial: bool


@dataclass(frozen=True, kw_only=True)
class Posted(Stamped):
    """The finished review is on its pull request."""

    type: Literal["posted"] = "posted"
    url: str
    new: bool = True  # False where it was all there already


@dataclass(frozen=True, kw_only=True)
class Exchange(Paid):
    """A follow-up and its reply. Chat has a journal of its own."""

    type: Literal["chat"] = "chat"
    role: str
    tool: str
    message: str
    reply: str


Closing = Paused | Failed | Cancelled | Done
Event = (
    Started
    | Opened
    | Called
    | Attempt
    | Turn
    | Skipped
    | Batch
    | Step
    | Asked
    | Answered
    | Reseated
    | Amended
    | CutShort
    | Warned
    | Posted
    | Exchange
    | Closing
)
Record = Callable[[Event], None]  # writes an event to a journal
