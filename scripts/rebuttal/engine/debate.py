"""`Debate`: the primitives that a format is written in. Each replays from the journal by key."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Generator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

from rebuttal.engine.interruptions import Stopped, Waiting
from rebuttal.engine.schemas import Schema
from rebuttal.engine.slots import Prompt, Slot
from rebuttal.model.events import Asked, Done, Paused, Record, Step, Turn
from rebuttal.model.objections import Move
from rebuttal.model.probes import Probe
from rebuttal.model.replies import DECLINED, Question
from rebuttal.model.request import Seat
from rebuttal.model.run import Run
from rebuttal.model.values import typed, untyped
from rebuttal.model.verdict import Verdict

if TYPE_CHECKING:
    from rebuttal.engine.clerk import Clerk
    from rebuttal.engine.floor import Floor

T = TypeVar("T")
ENDED_EARLY = "ended-early/"  # begins the key of the step that records it
Argue = Callable[["Debate"], Awaitable[str]]  # returns why the arguing ended
Conclude = Callable[["Debate", list[Turn]], Awaitable[Verdict]]


@dataclass(frozen=True)
class Pending:
    """A turn that has not been taken yet. Await it, or pass it to `together`."""

    debate: Debate
    slot: Slot

    def __await__(self) -> Generator[Any, None, Turn]:
        turns = yield from self.debate.together(self).__await__()
        if not turns:
            raise Stopped(f"{self.debate.run.name(self.slot.role)} dropped out")
        return turns[0]


class Debate:
    """A run as its format sees it: at this point of the rules, whatever the journal holds later."""

    def __init__(
        self, run: Run, record: Record, floor: Floor, clerk: Clerk, attended: bool
    ) -> None:
        self.run = run
        self.request = run.request
        self.ledger = clerk.ledger
        self.said = list(run.inheritance.turns)
        self.dropped_out: set[str] = set()  # roles
        self._record = record
        self._floor = floor
        self._clerk = clerk
        self._attended = attended  # whether someone sits at a terminal
        self._arguing = True
        self._order = count()
        # The keys of the turns that the format has come to.
        self._reached = {turn.key for turn in run.inheritance.turns}
        self._reached |= {skipped.key for skipped in run.inheritance.skipped}

    @property
    def sides(self) -> list[Seat]:
        """The seats that argue with each other, less any that dropped out."""
        absent = {self.ledger.defender, *self.dropped_out}
        return [seat for seat in self.run.debaters if seat.role not in absent]

    def seat(self, role: str) -> Seat:
        """Who sits in a role now."""
        return self.run.seats[role]

    async def play(self, argue: Argue, conclude: Conclude) -> None:
        """Runs a format from the top, to its verdict or to a question."""
        try:
            ended, partial = await self._argue(argue)
            verdict = await conclude(self, self.said)
        except Waiting:
            self._record(Paused())
        else:
            self._record(Done(verdict=verdict, ended=ended, partial=partial))

    async def _argue(self, argue: Argue) -> tuple[str, bool]:
        """Why the arguing ended, and whether turns are missing."""
        try:
            ended = await argue(self)
        except Stopped as stopped:
            return str(stopped), True
        finally:
            self._arguing = False
        return ended, bool(self.dropped_out)

    def turn(
        self,
        key: str,
        seat: Seat,
        template: str,
        *,
        sees: Sequence[Turn] = (),
        schema: Schema | None = None,
        cases: Sequence[str] = (),
        round: int = 0,
        stage: str = "",
        **values: object,
    ) -> Pending:
        """One recorded reply. Its prompt holds exactly the turns in `sees`."""
        prompt = Prompt(template, list(sees), schema, cases, values | {"round": round})
        slot = Slot(key, seat.role, prompt, next(self._order), round, stage or f"round {round}")
        return Pending(self, slot)

    async def together(self, *pending: Pending) -> list[Turn]:
        """Lets all finish and records them, then raises the first failure.

        Returns the turns in argument order, less those of seats that dropped out.
        """
        slots = [each.slot for each in pending if each.slot.role not in self.dropped_out]
        self._reached |= {slot.key for slot in slots}
        await self._floor.take(self._missing(slots), self._arguing)

        self.dropped_out |= {slot.role for slot in slots if slot.key in self.run.skipped}
        turns = [self.run.turns[slot.key] for slot in slots if slot.key in self.run.turns]
        argued = [turn for turn in turns if turn.argues]
        if argued:
            self.said += argued
            await self._clerk.settle(argued)
        if self._missing(slots):
            raise Stopped(self.run.stop)
        return turns

    async def everyone(
        self, key: str, template: str, sees: Sequence[Turn], *, round: int = 0, stage: str
    ) -> list[Turn]:
        """A turn from each side at once, under the keys `KEY/ROLE`."""
        turns = [
            self.turn(f"{key}/{seat.role}", seat, template, sees=sees, round=round, stage=stage)
            for seat in self.sides
        ]
        return await self.together(*turns)

    def _missing(self, slots: Sequence[Slot]) -> list[Slot]:
        finished = self._finished()
        return [slot for slot in slots if slot.key not in finished]

    def _finished(self) -> set[str]:
        return self.run.turns.keys() | self.run.skipped.keys()

    def ends_early(self, key: str) -> bool:
        """Whether a rule that would save turns, and whose condition holds, applies here.

        It never does while the journal holds later turns, so a run from before the rule finishes
        as it was recorded. Where it applies, that is recorded under `key`.
        """
        if self._finished() <= self._reached:
            self.step(ENDED_EARLY + key, bool, lambda: True)
        return ENDED_EARLY + key in self.run.steps

    def ask(
        self, key: str, question: str, options: Sequence[str] = (), *, terminal_only: bool = False
    ) -> str | None:
        """The user's recorded answer, or a pause until there is one.

        None where there is nobody to ask.
        """
        asked = self._question(key)
        if asked is None and not self.run.stop:
            nobody = self.request.no_questions or (terminal_only and not self._attended)
            number = len(self.run.questions) + 1
            answer = DECLINED if nobody else None
            self._record(Asked(number, key, question, list(options), answer=answer))
            asked = self.run.question(number)
        if asked in self.run.open_questions:
            raise Waiting
        if asked is None or (asked.answer is None and self.run.stop):
            raise Stopped(self.run.stop)
        return None if asked.answer == DECLINED else asked.answer

    def _question(self, key: str) -> Question | None:
        return next((each for each in self.run.questions if each.key == key), None)

    def step(self, key: str, kind: type[T], work: Callable[[], T]) -> T:
        """Records any other result that a replay might not get again. `kind` is its type."""
        if key not in self.run.steps:
            self._record(Step(key=key, value=untyped(work())))
        return typed(kind, self.run.steps[key])

    def tell(self, guidance: str) -> None:
        """Shows the user's words in every later prompt."""
        last = self.said[-1].key if self.said else ""
        self._clerk.user_input.add_guidance(guidance, after=last)

    def enter(self, key: str, moves: Sequence[Move]) -> None:
        """Records moves that no speaker made."""
        self._clerk.enter(key, moves)

    async def probe_again(self, key: str, probes: Sequence[Probe]) -> list[Probe]:
        """Saved probes, with the results that they have now."""
        return await self._clerk.probe_again(key, probes)

    def hand_over(self, seat: Seat) -> None:
        """Makes `seat` the owner of every objection."""
        self._clerk.hand_over(seat.role)
