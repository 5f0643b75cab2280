"""The ledger of objections, and how a batch of turns changes it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import cast

from rebuttal.engine.permissions import ANSWERS, REPLIES, Permissions, may_drop
from rebuttal.model.doubts import Doubt
from rebuttal.model.events import Turn
from rebuttal.model.objections import (
    SETTLES,
    SEVERITIES,
    Action,
    Move,
    Objection,
    apply_move,
    duplicates_of,
    number_of,
)
from rebuttal.model.replies import Marker
from rebuttal.text.comparing import same_words
from rebuttal.text.words import count

# Where every answer counts, each of these outweighs those before it.
WEIGHTS = ("raise", "maintain", *ANSWERS, "withdraw", "same")
PAST_TENSE = {
    "concede": "conceded",
    "withdraw": "withdrawn",
    "escalate": "escalated",
    "defend": "defended",
    "maintain": "maintained",
    "concede_in_part": "conceded in part",
    "same": "merged",
    "dismiss": "dismissed",
    "fix": "found to be fixed",
    "revive": "found to be back",
}


class Ledger:
    """The objections at this point of the format, which in a replay is not yet the journal's end.

    The first seat to settle an objection settles it, unless `every_answer_counts`: then one seat's
    defence outweighs another's concession.
    """

    def __init__(self, defender: str | None = None, every_answer_counts: bool = False) -> None:
        self.defender = defender
        self.objections: dict[str, Objection] = {}
        self._every_answer_counts = every_answer_counts
        self._closed = False

    def close(self) -> None:
        """From here on, no new objection is taken."""
        self._closed = True

    @property
    def open(self) -> list[Objection]:
        """The objections that nothing has settled."""
        return [each for each in self.objections.values() if each.status == "open"]

    @property
    def all_settled(self) -> bool:
        """Whether there were objections, and none is open."""
        return bool(self.objections) and not self.open

    def owed_by(self, role: str) -> list[Objection]:
        """The objections that await an answer from `role`."""
        waiting = [each for each in self.open if each.awaits_answer]
        return [each for each in waiting if self._permissions.is_target(role, each)]

    def pressed_by(self, role: str) -> list[Objection]:
        """The open objections that `role` owns, or of which it owns a duplicate."""
        return [each for each in self.open if self._permissions.share_of(role, each)]

    def apply(self, moves: Iterable[Move]) -> None:
        """Applies recorded moves."""
        for move in moves:
            apply_move(self.objections, move)

    def moves(self, turns: Sequence[Turn]) -> list[Move]:
        """What a batch of turns changes. All saw the same ledger, and nothing of each other."""
        merges = self._merged(turns)
        moves: list[Move] = []
        for turn in turns:
            moves += self._raised(turn, earlier=moves)
            moves += self._answered(turn, earlier=moves, merges=merges)
        moves += merges
        if self._every_answer_counts:
            moves.sort(key=lambda move: WEIGHTS.index(move.action))
        else:
            moves += self._restored(moves)
        return moves + self._ignored(turns, moves)

    def refusals(self, turn: Turn) -> list[Doubt]:
        """A turn's well-formed markers that its speaker may not use."""
        doubts = [self._permissions.refusal(turn.role, marker) for marker in turn.markers]
        return list(dict.fromkeys(filter(None, doubts)))

    def hand_over(self, role: str) -> list[Move]:
        """The moves that make `role` the owner of every objection."""
        others = [each for each in self.objections.values() if each.owner != role]
        return [Move(each.id, "inherit", role) for each in others]

    def describe(self, turn: Turn) -> str:
        """A turn's moves in a few words. New objections have no ids until its batch is in."""
        moves = self.moves([turn])
        parts = []
        raised = [move for move in moves if move.action == "raise"]
        if raised:
            parts.append(f"raised {count(len(raised), 'objection')}")
        for action, past in PAST_TENSE.items():
            ids = [move.id for move in moves if move.action == action]
            if len(ids) > 4:
                parts.append(f"{past} {len(ids)}")
            elif ids:
                parts.append(f"{past} {', '.join(ids)}")
        if turn.converged:
            parts.append("converged")
        return "; ".join(parts)

    @property
    def _permissions(self) -> Permissions:
        return Permissions(self.objections, self.defender, self._closed)

    def _allowed(self, turn: Turn, *kinds: str) -> list[Marker]:
        markers = [marker for marker in turn.markers if marker.kind in kinds]
        return [marker for marker in markers if not self._permissions.why_not(turn.role, marker)]

    def _raised(self, turn: Turn, earlier: Sequence[Move]) -> list[Move]:
        """A speaker's new objections. Repeating one of its own raises nothing, unless as graver."""
        own = [each for each in self.objections.values() if each.raised_by == turn.role]
        ranks = {same_words(each.title): SEVERITIES.index(each.severity) for each in own}
        number = len(self.objections) + sum(move.action == "raise" for move in earlier)
        moves = []
        for marker in self._allowed(turn, "objection"):
            words, rank = same_words(marker.text), SEVERITIES.index(marker.severity)
            if words in ranks and rank >= ranks[words]:
                continue
            ranks[words] = rank
            number += 1
            id, title = f"O{number}", marker.text
            moves.append(
                Move(id, "raise", turn.role, turn.key, marker.note, title, marker.severity)
            )
        return moves

    def _answered(self, turn: Turn, earlier: Sequence[Move], merges: Sequence[Move]) -> list[Move]:
        """A speaker's last word on each objection, unless an earlier seat has just settled it."""
        said = []
        for marker in self._allowed(turn, *ANSWERS, *REPLIES):
            id = self._permissions.meant_by(turn.role, marker)
            said.append(Move(id, cast(Action, marker.kind), turn.role, turn.key, marker.note))
        if not self._every_answer_counts:
            settled = {move.id for move in earlier if move.action in SETTLES}
            said = [move for move in self._redirected(said, merges) if move.id not in settled]
        return list({move.id: move for move in said}.values())

    def _redirected(self, said: Sequence[Move], merges: Sequence[Move]) -> list[Move]:
        """What is said of an objection that this batch merges goes to the one standing for it."""
        moves = []
        for move in said:
            if move.action == "withdraw":
                # Whoever calls its own a duplicate and withdraws it is tidying, not giving up.
                if not any((each.id, each.turn) == (move.id, move.turn) for each in merges):
                    moves.append(move)
                continue
            standing = self.objections[move.id]
            for merge in merges:
                if merge.id == standing.id:
                    standing = self.objections[merge.same_as]
            if move.action in REPLIES or self._permissions.is_target(move.role, standing):
                moves.append(replace(move, id=standing.id))
        return moves

    def _restored(self, moves: Sequence[Move]) -> list[Move]:
        """When an objection is withdrawn, the duplicates that others still press stand again."""
        withdrawals = [move for move in moves if move.action == "withdraw"]
        if not withdrawals:
            return []
        after = deepcopy(self.objections)
        for move in moves:
            apply_move(after, move)
        restored = []
        for move in withdrawals:
            duplicates = duplicates_of(after, move.id)
            pressed = [each for each in duplicates if not may_drop(move.role, each, after[move.id])]
            if not pressed:
                continue
            first, *rest = pressed
            restored.append(Move(first.id, "restore", first.owner, move.turn))
            for each in rest:
                restored.append(Move(each.id, "same", each.owner, move.turn, same_as=first.id))
        return restored

    def _merged(self, turns: Sequence[Turn]) -> list[Move]:
        """The objections that anyone called the same. The lowest id stands for them all."""
        stands_for = {each.id: each.same_as for each in self.objections.values() if each.same_as}

        def lowest(id: str) -> str:
            return lowest(stands_for[id]) if id in stands_for else id

        moves = []
        for turn in turns:
            for marker in self._allowed(turn, "same"):
                named = (marker.target, *marker.others)
                first, *rest = sorted({lowest(id) for id in named}, key=number_of)
                for id in rest:
                    stands_for[id] = first
                    moves.append(Move(id, "same", turn.role, turn.key, marker.note, same_as=first))
        return moves

    def _ignored(self, turns: Sequence[Turn], moves: Sequence[Move]) -> list[Move]:
        """One move for each objection that was put to these speakers, and that none took up."""
        heard = {move.id for move in moves if move.action in (*ANSWERS, *SETTLES)}
        for move in moves:
            if move.action == "same":
                heard |= {move.id, move.same_as}
        ignored = {}
        for turn in turns:
            for objection in self.owed_by(turn.role):
                if objection.id not in heard:
                    ignored[objection.id] = Move(objection.id, "ignore", turn.role, turn.key)
        return list(ignored.values())
