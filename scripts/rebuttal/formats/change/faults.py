"""Reads the ledger as faults: the objections that are one, and what the reviewers made of them."""

from dataclasses import dataclass

from rebuttal.engine.permissions import ANSWERS
from rebuttal.model.objections import DISPUTES, Action, Move, Objection, standing_for, worst
from rebuttal.model.probes import Probe
from rebuttal.model.replies import Citation
from rebuttal.model.run import Run


@dataclass(frozen=True)
class Fault:
    """One alleged fault, however many reviewers raised it."""

    objections: list[Objection]  # the first stands for them all
    probes: list[Probe]
    appealed: bool = False  # the user has asked for a new ruling

    @property
    def id(self) -> str:
        """That of its first objection."""
        return self.objections[0].id

    def moves(self, *actions: Action | str) -> list[Move]:
        """What was said about any of its objections. A reviewer's later answer replaces its own."""
        moves = []
        for objection in self.objections:
            answers = {move.role: move for move in objection.history if move.action in ANSWERS}
            for move in objection.history:
                if move.action not in ANSWERS or move is answers[move.role]:
                    moves.append(move)
        return [move for move in moves if move.action in actions]

    @property
    def has_news(self) -> bool:
        """Whether a reviewer has spoken of it in this run."""
        return any(not move.inherited for move in self.moves("raise", "withdraw", *ANSWERS))

    @property
    def standing(self) -> list[Move]:
        """How it was raised, by those who have not withdrawn it."""
        withdrawn = {move.id for move in self.moves("withdraw")}
        return [move for move in self.moves("raise") if move.id not in withdrawn]

    @property
    def raised(self) -> list[Move]:
        """The same or, once all have withdrawn it, how they had raised it."""
        return self.standing or self.moves("raise")

    @property
    def found_by(self) -> tuple[str, ...]:
        """The roles that raised it."""
        return tuple(dict.fromkeys(move.role for move in self.raised))

    @property
    def severity(self) -> str:
        """The highest that any of them gave it."""
        return worst(*(move.severity for move in self.raised))

    @property
    def dispute(self) -> str | None:
        """Why the judge must rule on it; None where the reviewers have settled it."""
        if self.standing and self.appealed:
            return "the author has asked for a new ruling"
        if not self.standing or self.moves("escalate"):
            return None
        if self.moves(*DISPUTES):
            return "a reviewer disputes it"
        if self.moves("withdraw"):
            return "one of those who raised it has withdrawn it"
        if len(self.found_by) == 1 and not self.moves("concede"):
            return "no other reviewer answered it"
        results = {probe.shows for probe in self.probes if self._is_its_own(probe)}
        if "passes" in results and not results & {"regression", "fails"}:
            return "the reviewers agree on it, but its own probe passed"
        return None

    def _is_its_own(self, probe: Probe) -> bool:
        """A rival's probe is meant to pass."""
        _, _, role = probe.turn.partition("/")
        return role in self.found_by


def faults_in(run: Run) -> list[Fault]:
    """In the order of their ids."""
    groups: dict[str, list[Objection]] = {}
    for objection in run.objections.values():
        first = standing_for(run.objections, objection.id)
        groups.setdefault(first.id, []).append(objection)
    faults = []
    for objections in groups.values():
        probes = run.probes_about(*(objection.id for objection in objections))
        faults.append(Fault(objections, probes))
    return faults


def citations_of(run: Run, move: Move) -> list[Citation]:
    """The checks of what a move cites, in its own order."""
    by_place = {each.place: each for each in reversed(run.citations.get(move.turn, []))}
    return [by_place[place] for place in move.cites if place in by_place]
