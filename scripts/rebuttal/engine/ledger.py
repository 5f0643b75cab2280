"""The rules of the ledger: which markers change an objection, and who may use them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rebuttal.engine.markers import same_words
from rebuttal.request.model import STRATEGIST
from rebuttal.runs.records import SETTLES, Marker, Move, Objection, Turn, apply_move
from rebuttal.text.prose import count

ANSWERS = ("concede", "defend", "escalate")
PAST = SETTLES | {"defend": "defended", "maintain": "maintained"}


class Ledger:
    """The objections as they stand at this point of the format, which in a replay is not yet the journal's end."""

    def __init__(self, roles: Iterable[str]) -> None:
        self.objections: dict[str, Objection] = {}
        self._has_strategist = STRATEGIST in roles

    def is_target(self, role: str, objection: Objection) -> bool:
        return role == STRATEGIST if self._has_strategist else role != objection.owner

    def where(self, test: Callable[[Objection], bool]) -> list[Objection]:
        return [objection for objection in self.objections.values() if test(objection)]

    def owed_by(self, role: str) -> list[Objection]:
        return self.where(lambda objection: objection.awaits_answer and self.is_target(role, objection))

    @property
    def all_settled(self) -> bool:
        return bool(self.objections) and not self.where(lambda objection: objection.status == "open")

    def apply(self, moves: Iterable[Move]) -> None:
        for move in moves:
            apply_move(self.objections, move)

    def moves(self, turns: Sequence[Turn]) -> list[Move]:
        """What a batch of turns changes. Its speakers saw the same ledger, and nothing of each other."""
        moves: list[Move] = []
        settled: set[str] = set()
        raised = {(each.raised_by, same_words(each.title)) for each in self.objections.values()}
        number = len(self.objections)
        for turn in turns:
            answered: dict[str, Move] = {}  # a speaker's last word on an objection counts
            for marker in turn.markers:
                if marker.kind == "objection" and turn.role != STRATEGIST:
                    if (claim := (turn.role, same_words(marker.text))) not in raised:
                        raised.add(claim)
                        number += 1
                        moves.append(
                            Move(f"O{number}", "raise", turn.role, turn.key, marker.note, marker.text, marker.severity)
                        )
                elif marker.target not in settled and self._allows(turn.role, marker):
                    answered[marker.target] = Move(marker.target, marker.kind, turn.role, turn.key, marker.note)
            moves += answered.values()
            settled |= {move.id for move in answered.values() if move.action in SETTLES}
        heard = settled | {move.id for move in moves if move.action in ANSWERS}
        silent = {each.id: turn for turn in turns for each in self.owed_by(turn.role) if each.id not in heard}
        return moves + [Move(id, "ignore", turn.role, turn.key) for id, turn in silent.items()]

    def _allows(self, role: str, marker: Marker) -> bool:
        objection = self.objections.get(marker.target)
        if objection is None:
            return False
        # The user's answer can still settle an escalated one.
        if objection.status != "open" and (objection.status, marker.kind) not in (
            ("escalated", "concede"),
            ("escalated", "withdraw"),
        ):
            return False
        if marker.kind in ANSWERS:
            return self.is_target(role, objection)
        inherited = objection.owner != objection.raised_by
        return role == objection.owner and (marker.kind == "maintain" or not inherited or objection.defended)

    def hand_over(self, role: str) -> list[Move]:
        return [Move(each.id, "inherit", role) for each in self.where(lambda each: each.owner != role)]

    def described(self, turn: Turn) -> Turn:
        """The turn with its moves in a few words. New objections have no ids until its whole batch is in."""
        moves = self.moves([turn])
        raised = sum(move.action == "raise" for move in moves)
        parts = [f"raised {count(raised, 'objection')}"] if raised else []
        for action, past in PAST.items():
            if ids := [move.id for move in moves if move.action == action]:
                parts.append(f"{past} {', '.join(ids) if len(ids) <= 4 else len(ids)}")
        return replace(turn, did="; ".join(parts + (["converged"] if turn.converged else [])))
