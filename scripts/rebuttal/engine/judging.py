"""The judge rules blind and in both orders. A flip costs one more call, and is a close call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Generic, TypeVar, cast

from pydantic import BeforeValidator, create_model
from pydantic.json_schema import SkipJsonSchema

from rebuttal.engine.debate import Debate, Pending
from rebuttal.engine.naming import named, with_names
from rebuttal.engine.rulings import Ruling
from rebuttal.engine.schemas import Filled, Form, Schema
from rebuttal.model.events import Turn
from rebuttal.model.request import JUDGE, Request
from rebuttal.model.values import typed
from rebuttal.model.verdict import Verdict

F = TypeVar("F", bound=Form)
Data = dict[str, object]  # a ruling as it is recorded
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
    same_winner: bool = True  # it may differ with the order, where it decides nothing

    def verdict(self) -> Verdict:
        """A verdict with each of the ruling's fields that a verdict has too."""
        fields = self.ruling.model_dump()
        verdict = typed(Verdict, fields | {"final_judgment": fields["recommendation"]})
        return replace(verdict, order_stable=self.order_stable, experiment=self.experiment)


class Hearing(Generic[F]):
    """One decision, asked of the judge on the cases in `said`. Its form has a `confidence`.

    A winner is one of `candidates`, or by default any role that spoke.
    """

    def __init__(
        self,
        debate: Debate,
        key: str,
        template: str,
        said: Sequence[Turn],
        form: type[F],
        stage: str = "ruling",
        candidates: Sequence[str] = (),
    ) -> None:
        self.debate = debate
        self.key = key
        self.template = template
        self.said = said
        self.stage = stage
        spoke = {turn.role for turn in said}
        self.roles = [seat.role for seat in debate.run.debaters if seat.role in spoke]
        self.candidates = candidates or self.roles
        if len(self.roles) < 2 and "winner" in form.model_fields:
            form = create_model(form.__name__, __base__=form, winner=(Unasked, None))
        self.form = form

    async def decide(self) -> Ruled[F]:
        """Asks for the rulings side by side, and reconciles them."""
        pending = [self._turn("seated", self.roles, self.form)]
        if self.debate.request.both_orders and len(self.roles) > 1:
            pending.append(self._turn("swapped", self.roles[::-1], self.form))
        first, *others = [turn.data or {} for turn in await self.debate.together(*pending)]
        if others:
            return await self._reconcile(first, *others)
        agreed = bool(first.get("agreed")) and len(self.roles) > 1
        return Ruled(self._named(first | {"agreed": agreed}))

    async def _reconcile(self, first: Data, second: Data) -> Ruled[F]:
        """The first ruling with the lower confidence or, where the two differ, a third."""
        agreed = bool(first.get("agreed") and second.get("agreed"))
        if agreed or _decision(first) == _decision(second):
            ruling = self._named(_capped(first, _confidence(second)) | {"agreed": agreed})
            same_winner = first.get("winner") == second.get("winner")
            return Ruled(ruling, order_stable=True, same_winner=same_winner)

        form = create_model(self.form.__name__, __base__=self.form, experiment=(Filled, ...))
        third = (await self._turn("tie-break", self.roles, form, [first, second])).data or {}
        experiment = with_names(str(third["experiment"]), self.debate.run.debaters)
        ruling = self._named(_capped(third, CLOSE_CALL) | {"agreed": False})
        return Ruled(ruling, False, experiment)

    def _named(self, data: Data) -> F:
        return named(self.form, data, self.debate.run.debaters)

    def _turn(
        self, name: str, roles: Sequence[str], form: type[F], earlier: Sequence[object] = ()
    ) -> Pending:
        labels = tuple(self.debate.seat(role).label for role in roles if role in self.candidates)
        return self.debate.turn(
            f"{self.key}/{name}",
            self.debate.seat(JUDGE),
            self.template,
            sees=self.said,
            schema=Schema(form, labels),
            cases=roles,
            stage=self.stage + STAGES[name],
            rulings=list(earlier),
            candidates=list(labels) if "winner" in form.model_fields else [],
        )


def _decision(data: Data) -> object:
    """What the user will act on. Beside an outcome, the winner is only an honour."""
    return data.get("outcome") or data.get("winner")


def _confidence(data: Data) -> float:
    return cast(float, data["confidence"])


def _capped(data: Data, most: float) -> Data:
    return data | {"confidence": min(_confidence(data), most)}


async def judge(debate: Debate, said: Sequence[Turn], template: str) -> Verdict:
    """The usual end of a debate: the judge chooses a side."""
    ruled = await Hearing(debate, "verdict", template, said, Ruling).decide()
    return ruled.verdict()
