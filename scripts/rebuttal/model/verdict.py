"""How a run ends."""

from dataclasses import dataclass, field
from typing import Literal

from rebuttal.model.findings import Finding

Outcome = Literal["APPROVED", "CONDITIONAL", "BLOCKED"]
OUTCOMES: tuple[Outcome, ...] = ("APPROVED", "CONDITIONAL", "BLOCKED")  # the best first


@dataclass(frozen=True)
class Position:
    """Where one side stands on a point."""

    side: str  # a role
    position: str


@dataclass(frozen=True)
class Disagreement:
    """A point on which the sides still differ."""

    point: str
    positions: list[Position]


@dataclass(frozen=True)
class Decision:
    """Something that only the user can decide."""

    question: str
    options: list[str]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What a format concludes. It fills the fields that apply to it."""

    recommendation: str
    final_judgment: str
    reasoning: str = ""
    winner: str | None = None  # a role
    agreed: bool = False  # the sides ended on the same course, so nobody is crowned
    order_stable: bool | None = None  # whether the ruling held with the cases swapped
    outcome: Outcome | None = None
    confidence: float | None = None
    findings: list[Finding] = field(default_factory=list)  # in a change; the worst first
    criteria: list[str] = field(default_factory=list)
    quality: dict[str, str] | None = None
    agreements: list[str] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)
    unresolved: list[str] = field(default_factory=list)
    would_change_if: list[str] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    experiment: str | None = None  # what would settle a close call
    notes: list[str] = field(default_factory=list)  # what code changed or found
    sections: dict[str, list[str]] = field(default_factory=dict)  # the format's own, by heading
    details: dict[str, object] = field(default_factory=dict)  # the same, for the JSON
    files: dict[str, str] = field(default_factory=dict)  # to be saved in the run's folder


def is_worse(outcome: Outcome, other: Outcome) -> bool:
    """Whether `outcome` is further from approval than `other`."""
    return OUTCOMES.index(outcome) > OUTCOMES.index(other)
