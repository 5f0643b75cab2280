"""An objection, and the moves that take it from raised to settled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Action = Literal[
    "raise",
    "concede",
    "concede_in_part",
    "defend",
    "escalate",
    "maintain",
    "withdraw",
    "same",
    "ignore",
    "inherit",
    "dismiss",
    "fix",
    "revive",
    "restore",
]
Status = Literal["open", "conceded", "withdrawn", "escalated", "merged", "dismissed", "fixed"]

SEVERITIES = ("blocker", "high", "medium", "low")  # the worst first
SETTLES: dict[str, Status] = {
    "concede": "conceded",
    "withdraw": "withdrawn",
    "escalate": "escalated",
}
# The moves that no debater makes: the user's own ruling, and what a recheck finds.
RULES: dict[str, Status] = {"dismiss": "dismissed", "fix": "fixed", "revive": "open"}
DISPUTES = ("defend", "concede_in_part")
BY_CODE: tuple[Action, ...] = ("ignore", "inherit", "restore")


@dataclass(frozen=True)
class Move:
    """One change to the ledger. A speaker makes all but the `RULES` and those `BY_CODE`."""

    id: str
    action: Action
    role: str
    turn: str = ""
    note: str = ""
    title: str = ""
    severity: str = ""
    same_as: str = ""  # the objection with a lower id that now stands for this one
    cites: tuple[str, ...] = ()  # the `place` of each citation in its title and note
    inherited: bool = False  # it was made in an earlier run


@dataclass
class Objection:
    """A fault that a debater alleges, with all that was said about it."""

    id: str
    severity: str
    title: str
    raised_by: str
    owner: str  # who presses it now
    status: Status = "open"
    history: list[Move] = field(default_factory=list)
    same_as: str = ""  # the objection that stands for it, once it is merged

    def apply(self, move: Move) -> None:
        """Adds a move to its history."""
        self.history.append(move)
        if move.action == "inherit":
            self.owner = move.role
        elif move.action == "same":
            self.status, self.same_as = "merged", move.same_as
        elif move.action in RULES:
            self.status = RULES[move.action]
        elif move.action == "restore":
            self.status, self.same_as = "open", ""
        elif move.action in DISPUTES:
            self.status = "open"  # another seat may have conceded it in the same batch
        else:
            self.status = SETTLES.get(move.action, self.status)

    @property
    def last(self) -> Move:
        """The latest thing that was said about it."""
        if self.same_as:
            return self._latest_except(*BY_CODE)
        return self._latest_except(*BY_CODE, "same")  # it may have been merged and restored

    @property
    def may_be_reconsidered(self) -> bool:
        """Whether it was granted or escalated in an earlier run, which a new fact can undo."""
        return self.history[0].inherited and self.status in ("conceded", "escalated")

    @property
    def awaits_answer(self) -> bool:
        """Whether it is its target's turn to speak."""
        return self.status == "open" and self.last.action not in DISPUTES

    @property
    def awaits_reply(self) -> bool:
        """Whether it has been answered, and it is its owner's turn to speak."""
        return self.status == "open" and self.last.action in DISPUTES

    @property
    def ignored(self) -> bool:
        """Whether its target has spoken past it."""
        return self._latest_except("inherit").action == "ignore"

    @property
    def defended(self) -> bool:
        """Whether anyone has argued against it."""
        return any(move.action in DISPUTES for move in self.history)

    def moves(self, action: Action) -> list[Move]:
        """The part of its history that is of one kind."""
        return [move for move in self.history if move.action == action]

    def _latest_except(self, *actions: Action) -> Move:
        return [move for move in self.history if move.action not in actions][-1]


def apply_move(objections: dict[str, Objection], move: Move) -> None:
    """Applies a move to the objections, which are kept by id."""
    if move.action == "raise":
        objections[move.id] = Objection(move.id, move.severity, move.title, move.role, move.role)
    stood_for_it = standing_for(objections, move.id)
    objections[move.id].apply(move)
    if move.action in ("same", "withdraw", "restore"):
        _take_the_worst_severity(objections, stood_for_it)
        _take_the_worst_severity(objections, standing_for(objections, move.id))


def _take_the_worst_severity(objections: Mapping[str, Objection], first: Objection) -> None:
    group = [first, *duplicates_of(objections, first.id)]
    first.severity = worst(*(each.history[0].severity for each in group))


def standing_for(objections: Mapping[str, Objection], id: str) -> Objection:
    """The objection with that id or, if it was merged, the one that stands for it."""
    objection = objections[id]
    while objection.same_as:
        objection = objections[objection.same_as]
    return objection


def duplicates_of(objections: Mapping[str, Objection], id: str) -> list[Objection]:
    """The objections that this one stands for, less any that their owners have withdrawn."""
    duplicates = []
    for each in objections.values():
        if each.same_as and standing_for(objections, each.id).id == id:
            duplicates.append(each)
    return [each for each in duplicates if not each.moves("withdraw")]


def worst(*severities: str) -> str:
    """The highest of some severities."""
    return min(severities, key=SEVERITIES.index)


def number_of(id: str) -> int:
    """3 for O3, which comes before O12."""
    return int(id.removeprefix("O"))
