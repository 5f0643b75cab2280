"""The judge rules blind and in both orders. A flip costs one more call, and is reported as a close call."""

from collections.abc import Sequence
from dataclasses import dataclass, field, make_dataclass
from functools import cache
from typing import Any, Literal

from rebuttal.engine.blinding import unblind
from rebuttal.engine.debate import Debate, Pending
from rebuttal.engine.shapes import DECIDING, Shape
from rebuttal.request.model import JUDGE, Request
from rebuttal.runs.records import Json, Turn, Verdict, load

CLOSE_CALL = 0.5
Grade = Literal["high", "medium", "low"]


def filled() -> Any:
    """A text field that may not be blank."""
    return field(metadata={"pattern": r"\S"})


def fraction() -> Any:
    return field(metadata={"ge": 0, "le": 1})


@dataclass
class Quality:
    disagreement: Grade
    evidence: Grade
    depth: Grade


@dataclass
class Position:
    side: str
    position: str


@dataclass
class Disagreement:
    point: str
    positions: list[Position]


@dataclass(kw_only=True)
class Ruling:
    """The order of the fields is the order of thought: the criteria come before the winner."""

    criteria: list[str]
    reasoning: str = filled()
    winner: str
    quality: Quality
    agreements: list[str]
    disagreements: list[Disagreement]
    unresolved: list[str]
    recommendation: str = filled()
    would_change_if: list[str]
    confidence: float = fraction()


@cache
def _with_experiment(kind: type) -> type:
    return make_dataclass(f"Close{kind.__name__}", [("experiment", str, filled())], bases=(kind,), kw_only=True)


def ruling_calls(request: Request) -> int:
    """The most calls that one decision takes."""
    return 3 if request.both_orders else 1


class Hearing:
    """One decision, asked of the judge on the cases in `said`."""

    def __init__(
        self, debate: Debate, key: str, template: str, said: Sequence[Turn], kind: type = Ruling, stage: str = "ruling"
    ) -> None:
        self.debate, self.key, self.template, self.said, self.kind, self.stage = (
            debate,
            key,
            template,
            said,
            kind,
            stage,
        )
        self.roles = [seat.role for seat in debate.run.debaters if any(turn.role == seat.role for turn in said)]

    def _turn(self, name: str, roles: Sequence[str], kind: type, rulings: Sequence[Json] = ()) -> Pending:
        shape = Shape(kind, tuple(self.debate.seat(role).label for role in roles))
        return self.debate.turn(
            f"{self.key}/{name}",
            self.debate.seat(JUDGE),
            self.template,
            sees=self.said,
            schema=shape,
            cases=roles,
            stage=self.stage + {"seated": "", "swapped": ", cases swapped", "tie-break": ", tie-break"}[name],
            rulings=list(rulings),
        )

    def rulings(self) -> list[Pending]:
        """The turns to take side by side. Give their results to `reconcile`."""
        swapped = self.debate.request.both_orders and len(self.roles) > 1
        orders = {"seated": self.roles} | ({"swapped": self.roles[::-1]} if swapped else {})
        return [self._turn(name, roles, self.kind) for name, roles in orders.items()]

    async def reconcile(self, turns: Sequence[Turn]) -> Json:
        """The judge's object with the seats named again, and with `order_stable`."""
        ruled = [turn.data for turn in turns if turn.data and turn.key.startswith(f"{self.key}/")]
        stable = None if len(ruled) == 1 else all(ruled[0].get(name) == ruled[1].get(name) for name in DECIDING)
        if stable is False:
            last = (await self._turn("tie-break", self.roles, _with_experiment(self.kind), ruled)).data or {}
            decision = last | {"confidence": min(last["confidence"], CLOSE_CALL)}
        else:
            decision = ruled[0] | {"confidence": min(each["confidence"] for each in ruled)}
        named: Json = unblind(decision, self.debate.run.debaters)
        return named | {"winner": named.get("winner") or None, "order_stable": stable}

    async def decide(self) -> Json:
        return await self.reconcile(await self.debate.together(*self.rulings()))


def verdict_from(decision: Json, **more: Any) -> Verdict:
    return load(Verdict, {"final_judgment": decision.get("recommendation")} | decision | more)


async def judge(debate: Debate, said: Sequence[Turn], template: str) -> Verdict:
    return verdict_from(await Hearing(debate, "verdict", template, said).decide())
