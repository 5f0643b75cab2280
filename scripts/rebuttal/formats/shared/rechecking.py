"""What becomes of the points that stood, once their subject has moved.

Probes settle what they can. The seats then read what has changed, and the judge rules on the rest.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from rebuttal.engine.debate import Debate, Pending
from rebuttal.engine.naming import with_names
from rebuttal.engine.schemas import Choice, Filled, Form, Schema
from rebuttal.formats.shared.differences import ids_by_text, outcome_line, with_changes
from rebuttal.formats.shared.fates import Fate, Point, fate_by_probes, why_probes_cannot_tell
from rebuttal.formats.shared.following import (
    earlier_verdict,
    follow_on_of,
    merge_repeats,
    new_key,
    new_objections,
    next_round,
    shown_context,
)
from rebuttal.model.events import Turn
from rebuttal.model.follow_on import RECHECK
from rebuttal.model.objections import Move
from rebuttal.model.request import JUDGE, Context, Request
from rebuttal.model.verdict import Verdict


class PointRuling(Form):
    """The explanation comes before the ruling."""

    id: Choice
    explanation: Filled
    ruling: Literal["stands", "fixed"]


class PointRulings(Form):
    """The judge's reply."""

    rulings: list[PointRuling]


def calls_models(request: Request) -> bool:
    """Whether a recheck may call anyone. A subject that has not moved is not read twice."""
    follows = request.follows
    return follows is not None and follows.kind == "recheck" and bool(follows.since)


def readings(request: Request) -> int:
    """How many times the judge is asked one thing."""
    if not calls_models(request):
        return 0
    return 2 if request.both_orders else 1


@dataclass(frozen=True)
class Rechecking:
    """One recheck. `context` is what its models are shown, beside the diff of what has changed."""

    debate: Debate
    points: list[Point]
    context: Sequence[Context]

    async def read(self, template: str, **values: Any) -> list[Turn]:
        """Runs the saved probes. Then every side reads what has changed, unseen by the others."""
        debate, settled = self.debate, await self._settled_by_probes()
        if not calls_models(debate.request):
            return []
        values |= self.shown | {"points": self._as_shown(self._left_open(settled)), "ledger": []}
        values["known"] = self._as_shown(self._still_failing(settled))
        turns = []
        for seat in debate.sides:
            key, round = new_key(debate, "read", seat), next_round(debate)
            turns.append(debate.turn(key, seat, template, round=round, stage="recheck", **values))
        read = await debate.together(*turns)
        merge_repeats(debate, "repeats")
        return read

    @property
    def shown(self) -> dict[str, Any]:
        """The values that put what has changed into a prompt."""
        since = Context("diff", "since the last review", follow_on_of(self.debate).since)
        return {"context": shown_context([*self.context, since])}

    @property
    def ended(self) -> str:
        """Why the arguing ended, for the report."""
        if calls_models(self.debate.request):
            return "the new work had been read"
        if follow_on_of(self.debate).since:
            return "only the saved probes were to be run"
        return "nothing had changed"

    async def fates(self) -> list[Fate]:
        """One for each point that stood, or that is back. The ledger is told of them."""
        fates = await self._settled_by_probes()
        left_open = self._left_open(fates)
        if left_open and calls_models(self.debate.request):
            fates |= await self._rule_on(left_open)
        else:
            fates |= {point.id: self._unexamined(point) for point in left_open}
        in_order = [fates[point.id] for point in self.points if point.id in fates]
        self.debate.enter("fates", self._moves(in_order))
        return in_order

    def reported(self, verdict: Verdict, fates: Sequence[Fate], lines: list[str]) -> Verdict:
        """The verdict, which opens with the `lines` on these fates and has each in its JSON."""
        debate, follows = self.debate, follow_on_of(self.debate)
        lines = [outcome_line(earlier_verdict(debate), verdict), *lines]
        if follows.dismissed:
            lines.append(f"Dismissed by you: {', '.join(follows.dismissed)}.")
        raised = [each.id for each in new_objections(debate) if not each.same_as]
        if raised:
            lines.append(f"Newly raised: {', '.join(raised)}.")
        if not follows.since:
            lines.append("Nothing has changed since it was last read, so no model was called.")
        elif follows.kind == "probes":
            lines.append("No model has read your changes. A recheck without --probes-only does.")
        details = verdict.details | {"recheck": [asdict(fate) for fate in fates]}
        return with_changes(replace(verdict, details=details), lines)

    async def _settled_by_probes(self) -> dict[str, Fate]:
        """They run once, and come back from the journal after that."""
        saved = [probe for point in self.points for probe in point.probes]
        results = await self.debate.probe_again("probes-again", saved)
        fates = {}
        for point in self.points:
            fate = fate_by_probes(point, results)
            if fate:
                fates[point.id] = fate
        return fates

    def _left_open(self, settled: dict[str, Fate]) -> list[Point]:
        return [each for each in self.points if each.id not in settled and not each.was_fixed]

    def _still_failing(self, settled: dict[str, Fate]) -> list[Point]:
        failing = {id for id, fate in settled.items() if fate.status != "fixed"}
        return [point for point in self.points if point.id in failing]

    def _unexamined(self, point: Point) -> Fate:
        return Fate(point.id, "stands", why_probes_cannot_tell(point, self.debate.run.probes))

    def _as_shown(self, points: Sequence[Point]) -> list[dict[str, object]]:
        shown = []
        for point in points:
            results = [asdict(self.debate.run.probes[probe.id]) for probe in point.probes]
            shown.append(vars(point) | {"probes": results})
        return shown

    async def _rule_on(self, points: list[Point]) -> dict[str, Fate]:
        turns = [self._ask(points, swapped=False)]
        if self.debate.request.both_orders:
            turns.append(self._ask(points, swapped=True))
        replies = [
            PointRulings.model_validate(it.data) for it in await self.debate.together(*turns)
        ]
        fates = {}
        for point in points:
            fate = _reconciled(point.id, replies)
            fates[point.id] = replace(fate, why=with_names(fate.why, self.debate.run.debaters))
        return fates

    def _ask(self, points: list[Point], swapped: bool) -> Pending:
        """Swapping turns round both the points and the turns about them."""
        debate, step = self.debate, -1 if swapped else 1
        return debate.turn(
            "recheck/swapped" if swapped else "recheck/seated",
            debate.seat(JUDGE),
            "following/judge",
            sees=[turn for turn in debate.said if not turn.inherited][::step],
            schema=Schema(PointRulings, tuple(point.id for point in points[::step])),
            stage="recheck, order swapped" if swapped else "recheck",
            points=self._as_shown(points[::step]),
            **self.shown,
        )

    def _moves(self, fates: Sequence[Fate]) -> list[Move]:
        """A seat's word in passing does not take a point off the ledger: only its fate does."""
        moves = []
        for fate in fates:
            if fate.status == "fixed":
                moves.append(Move(fate.id, "fix", RECHECK, note=fate.why))
            elif self.debate.ledger.objections[fate.id].status in ("fixed", "withdrawn"):
                moves.append(Move(fate.id, "revive", RECHECK, note=fate.why))
        return moves


def _reconciled(id: str, replies: Sequence[PointRulings]) -> Fate:
    """A point is fixed only if every reading says so."""
    rulings = []
    for reply in replies:
        its_own = [each for each in reply.rulings if each.id == id]
        if not its_own:
            return Fate(id, "stands", "The judge left it out of a ruling.")
        rulings += its_own
    against = [each for each in rulings if each.ruling == "stands"]
    if not against:
        return Fate(id, "fixed", rulings[0].explanation)
    if len(against) < len(rulings):
        return Fate(id, "stands", f"The judge's readings differed. {against[0].explanation}")
    return Fate(id, "stands", against[0].explanation)


def grouped(fates: Sequence[Fate], fixed: str = "Fixed") -> list[str]:
    """A line for each fate, in which points that met the same one stand together."""
    lines = []
    headings = {"fixed": fixed, "back": "Back again", "stands": "Still standing"}
    for status, heading in headings.items():
        whys = {fate.id: fate.why for fate in fates if fate.status == status}
        lines += [f"{heading}: {ids}. {why}".strip() for why, ids in ids_by_text(whys).items()]
    return lines
