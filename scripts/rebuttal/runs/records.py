"""What a journal's events hold. A field added later needs a default, so that old runs open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rebuttal.request.model import Context, Request, Seat

Json = dict[str, Any]
T = TypeVar("T")

SETTLES = {"concede": "conceded", "withdraw": "withdrawn", "escalate": "escalated"}
SEVERITIES = ("blocker", "high", "medium", "low")
DECLINED = "declined"


def load(kind: type[T], data: Mapping[str, Any]) -> T:
    """A record from those keys of `data` that are its fields."""
    return kind(**{name: data[name] for name in getattr(kind, "__dataclass_fields__", ()) if name in data})


def load_request(data: Json) -> Request:
    nested = {
        name: tuple(load(kind, item) for item in data.get(name, ()))
        for name, kind in (("seats", Seat), ("spare_judges", Seat), ("context", Context))
    }
    return load(Request, data | nested | {name: tuple(data.get(name, ())) for name in ("notices", "warnings")})


@dataclass(frozen=True)
class Marker:
    kind: str  # objection, concede, defend, escalate, maintain, withdraw, ask_user, converged, agreed, confirm, object
    text: str = ""  # a title, a question or a conclusion
    target: str = ""  # an objection's id
    severity: str = ""
    note: str = ""  # the argument that follows it
    options: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Turn:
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
    data: Json | None = None  # the validated object, for a turn with a schema
    seconds: float | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None
    at: str = ""

    def marker(self, kind: str) -> Marker | None:
        return next((marker for marker in reversed(self.markers) if marker.kind == kind), None)

    @property
    def converged(self) -> bool:
        return self.marker("converged") is not None


@dataclass(frozen=True)
class Move:
    """One change to the ledger."""

    id: str
    action: str  # raise, concede, defend, escalate, maintain, withdraw, ignore, inherit
    role: str
    turn: str = ""
    note: str = ""
    title: str = ""
    severity: str = ""


@dataclass
class Objection:
    id: str
    severity: str
    title: str
    raised_by: str
    owner: str
    status: str = "open"
    history: list[Move] = field(default_factory=list)

    @property
    def last(self) -> Move:
        """The latest thing that was said about it."""
        return next(move for move in reversed(self.history) if move.action not in ("ignore", "inherit"))

    @property
    def awaits_answer(self) -> bool:
        return self.status == "open" and self.last.action != "defend"

    @property
    def ignored(self) -> bool:
        """Whether its target has spoken past it."""
        return next(move for move in reversed(self.history) if move.action != "inherit").action == "ignore"

    @property
    def defended(self) -> bool:
        return any(move.action == "defend" for move in self.history)


def apply_move(ledger: dict[str, Objection], move: Move) -> None:
    if move.action == "raise":
        ledger[move.id] = Objection(move.id, move.severity, move.title, move.role, move.role)
    objection = ledger[move.id]
    objection.history.append(move)
    objection.status = SETTLES.get(move.action, objection.status)
    if move.action == "inherit":
        objection.owner = move.role


@dataclass(frozen=True)
class Citation:
    turn: str
    path: str
    line: int
    status: str  # found, moved, not_found, unchecked
    end_line: int | None = None
    quote: str = ""
    note: str = ""
    found_at: int | None = None
    excerpt: str = ""  # the real lines, numbered

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" + (f"-{self.end_line}" if self.end_line else "")


@dataclass
class Question:
    id: int
    key: str
    question: str
    options: list[str] = field(default_factory=list)
    role: str | None = None  # None where the format itself asks
    answer: str | None = None
    answered_at: str = ""


@dataclass(frozen=True)
class Verdict:
    recommendation: str
    final_judgment: str
    reasoning: str = ""
    winner: str | None = None
    order_stable: bool | None = None
    outcome: str | None = None
    confidence: float | None = None
    criteria: list[str] = field(default_factory=list)
    quality: dict[str, str] | None = None
    agreements: list[str] = field(default_factory=list)
    disagreements: list[Json] = field(default_factory=list)  # point, positions[side, position]
    unresolved: list[str] = field(default_factory=list)
    would_change_if: list[str] = field(default_factory=list)
    decisions: list[Json] = field(default_factory=list)  # question, options[]
    experiment: str | None = None  # what would settle a close call
    notes: list[str] = field(default_factory=list)  # what code changed or found
    sections: dict[str, list[str]] = field(default_factory=dict)  # a format's own headings
    details: Json = field(default_factory=dict)  # the same, as data
    files: dict[str, str] = field(default_factory=dict)  # to be saved in the run folder


@dataclass
class Usage:
    """Totals over every call. A figure that no tool reported is None."""

    calls: int = 0
    seconds: float = 0.0
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None

    def add(self, event: Json) -> None:
        for name in ("tokens_in", "tokens_out", "cost_usd"):
            if event.get(name) is not None:
                setattr(self, name, round((getattr(self, name) or 0) + event[name], 6))
