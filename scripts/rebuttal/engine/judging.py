"""The judge rules blind and in both orders. A flip costs one more call, and is a close call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Generic, TypeVar, cast

from pydantic import BeforeValidator, create_model
from pydantic.json_schema import SkipJsonSchema

from rebuttal.engine.debate import Debate, Pending
from rebuttal.engine.naming import named, with_names
from rebuttal.engine.rulings import Ruling
from rebuttal.engine.schemas import DECIDING, Filled, Form, Schema
from rebuttal.model.events import Turn
from rebuttal.model.request import JUDGE, Request
from rebuttal.model.values import typed
from rebuttal.model.verdict import Verdict

F = TypeVar("F", bound=Form)
CLOSE_CALL = 0.5  # the most confidence that a ruling keeps once it has flipped
STAGES = {"seated": "", "swapped": ", cases swapped", "tie-break": ", tie-break"}
Unasked = Annotated[SkipJsonSchema[None], BeforeValidator(lambda value: None)]


def ruling_calls(request: Request) -> int:
    """The most calls that one decision takes."""
    return 3 if request.both_orders else 1


@dataclass(frozen=True)
class Ruled(Generic[F]):
    """A judge's decision with the seats named again, and how firm it was."""

    ruling: F
    order_stable: bool | None = None  # None where it ruled in one order only
    experiment: str | None = None  # what would settle a close call

    def verdict(self) -> Verdict:
        """A verdict with each of the ruling's fields that a verdict has too."""
        fields = self.ruling.model_dump()
        verdict = typed(Verdict, fields | {"final_judgment": fields["recommendation"]})
        return replace(verdict, order_stable=self.order_stable, experiment=self.experiment)


class Hearing(Generic[F]):
    """One decision, asked of the judge on the cases in `said`. Its form has a `confidence`."""

    def __init__(
        self,
        debate: Debate,
        key: str,
        template: str,
        said: Sequence[Turn],
        form: type[F],
        stage: str = "ruling",
    ) -> None:
        self.debate = debate
        self.key = key
        self.template = template
        self.said = said
        self.stage = stage
        spoke = {turn.role for turn in said}
        self.roles = [seat.role for seat in debate.run.debaters if seat.role in spoke]
        if len(self.roles) < 2 and "winner" in form.model_fields:
            form = create_model(form.__name__, __base__=form, winner=(Unasked, None))
        self.form = form

    async def decide(self) -> Ruled[F]:
        """Asks for the rulings and reconciles them."""
        return await self.reconcile(await self.debate.together(*self.rulings()))

    def rulings(self) -> list[Pending]:
        """The turns to take side by side. Give their results to `reconcile`."""
        turns = [self._turn("seated", self.roles, self.form)]
        if self.debate.request.both_orders and len(self.roles) > 1:
            turns.append(self._turn("swapped", self.roles[::-1], self.form))
        return turns

    async def reconcile(self, turns: Sequence[Turn]) -> Ruled[F]:
        """The first ruling with the lower confidence or, where the two differ, a third."""
        ours = [turn for turn in turns if turn.key.startswith(f"{self.key}/")]
        first, *others = [turn.data or {} for turn in ours]
        if not others:
            return Ruled(self._named(first))
        (second,) = others
        if all(first.get(name) == second.get(name) for name in DECIDING):
            return Ruled(self._named(_capped(first, _confidence(second))), order_stable=True)

        form = create_model(self.form.__name__, __base__=self.form, experiment=(Filled, ...))
        third = (await self._turn("tie-break", self.roles, form, [first, second])).data or {}
        experiment = with_names(str(third["experiment"]), self.debate.run.debaters)
        return Ruled(self._named(_capped(third, CLOSE_CALL)), False, experiment)

    def _named(self, data: dict[str, object]) -> F:
        return named(self.form, data, self.debate.run.debaters)

    def _turn(
        self, name: str, roles: Sequence[str], form: type[F], earlier: Sequence[object] = ()
    ) -> Pending:
        labels = tuple(self.debate.seat(role).label for role in roles)
        return self.debate.turn(
            f"{self.key}/{name}",
            self.debate.seat(JUDGE),
            self.template,
            sees=self.said,
            schema=Schema(form, labels),
            cases=roles,
            stage=self.stage + STAGES[name],
            rulings=list(earlier),
        )


def _confidence(data: dict[str, object]) -> float:
    return cast(float, data["confidence"])


def _capped(data: dict[str, object], most: float) -> dict[str, object]:
    return data | {"confidence": min(_confidence(data), most)}


async def judge(debate: Debate, said: Sequence[Turn], template: str) -> Verdict:
    """The usual end of a debate: the judge chooses a side."""
    ruled = await Hearing(debate, "verdict", template, said, Ruling).decide()
    return ruled.verdict()
