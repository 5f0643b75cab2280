"""`Debate`: the four primitives that a format is written in. Each replays from the journal by its key."""

import asyncio
from collections.abc import Awaitable, Callable, Generator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar, cast

from rebuttal.engine.budget import exhausted
from rebuttal.engine.calls import Caller
from rebuttal.engine.clock import stop
from rebuttal.engine.evidence import Evidence
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.markers import same_words
from rebuttal.engine.prompts import Prompt, Prompter
from rebuttal.engine.shapes import Shape
from rebuttal.engine.speaker import Slot, Speaker
from rebuttal.engine.templates import Templates
from rebuttal.errors import DebateFailed
from rebuttal.request.model import JUDGE, STRATEGIST, Seat
from rebuttal.runs.folder import Writer
from rebuttal.runs.records import DECLINED, Json, Move, Question, Turn, Verdict, load

T = TypeVar("T")


class Paused(BaseException):
    """A question awaits the user. Not an Exception, so that no format can swallow it."""


class Stopped(BaseException):
    """The arguing ends here, for the reason given."""


@dataclass(frozen=True)
class Pending:
    """A turn that has not been taken yet. Await it, or pass it to `together`."""

    debate: "Debate"
    slot: Slot

    def __await__(self) -> Generator[Any, None, Turn]:
        turns = yield from self.debate.together(self).__await__()
        if not turns:
            raise Stopped(f"{self.debate.run.name(self.slot.role)} dropped out")
        return turns[0]


class Debate:
    def __init__(
        self, writer: Writer, caller: Caller, templates: Templates, verdict_calls: int, attended: bool
    ) -> None:
        self.run = writer.run
        self.request = self.run.request
        self.ledger = Ledger(self.run.seats)
        self.said: list[Turn] = []
        self._caller = caller
        self._record = caller.record
        self._prompter = Prompter(self.run, templates, caller.toolbox, self.ledger)
        self._speaker = Speaker(writer, caller, self._prompter)
        self._evidence = Evidence(self.request.readable, self.request.context, caller.redact)
        self._verdict_calls = verdict_calls
        self._attended = attended  # whether someone sits at a terminal
        self._arguing = True
        self._order = count()
        self._gone: set[str] = set()

    @property
    def sides(self) -> list[Seat]:
        """The seats that argue with each other, less any that dropped out."""
        return [seat for seat in self.run.debaters if seat.role != STRATEGIST and seat.role not in self._gone]

    def seat(self, role: str) -> Seat:
        return self.run.seats[role]

    async def play(
        self,
        argue: "Callable[[Debate], Awaitable[str]]",
        conclude: "Callable[[Debate, list[Turn]], Awaitable[Verdict]]",
    ) -> None:
        """Runs a format from the top, to its verdict or to a question."""
        try:
            try:
                ended, partial = await argue(self), bool(self._gone)
            except Stopped as stopped:
                ended, partial = str(stopped), True
            self._arguing = False
            self._record("done", verdict=await conclude(self, self.said), ended=ended, partial=partial)
        except Paused:
            self._record("paused")

    def turn(
        self,
        key: str,
        seat: Seat,
        template: str,
        *,
        sees: Sequence[Turn] = (),
        schema: Shape | None = None,
        cases: Sequence[str] = (),
        round: int = 0,
        stage: str = "",
        **values: Any,
    ) -> Pending:
        """One recorded reply. Its prompt holds exactly the turns in `sees`."""
        prompt = Prompt(template, list(sees), schema, cases, values | {"round": round})
        return Pending(self, Slot(key, seat.role, prompt, next(self._order), round, stage or f"round {round}"))

    async def together(self, *pending: Pending) -> list[Turn]:
        """Lets all finish and records them, then raises the first failure. Returns them in argument order."""
        slots = [each.slot for each in pending if each.slot.role not in self._gone]
        if new := self._missing(slots):
            if self._arguing and not self.run.stop and self.said:
                self._stop(exhausted(self.run, len(new), self._verdict_calls, self._caller.clock.now()))
            if not (self._arguing and self.run.stop):
                await self._take(new)
        self._gone |= {slot.role for slot in slots if slot.key in self.run.skipped}
        turns = [self.run.turns[slot.key] for slot in slots if slot.key in self.run.turns]
        if argued := [turn for turn in turns if turn.data is None]:
            self.said += argued
            self._settle(argued[0].key, lambda: self._outcome_of(argued))
        if self._missing(slots):
            raise Stopped(self.run.stop)
        return turns

    def ask(self, key: str, question: str, options: Sequence[str] = (), *, terminal_only: bool = False) -> str | None:
        """The user's recorded answer; None where there is nobody to ask. Pauses the run until there is one."""
        if not any(each.key == key for each in self.run.questions):
            if self.run.stop:
                raise Stopped(self.run.stop)
            declined = self.request.no_questions or (terminal_only and not self._attended)
            asked = Question(
                len(self.run.questions) + 1, key, question, list(options), None, DECLINED if declined else None
            )
            self._record("question", **vars(asked))
        asked = next(each for each in self.run.questions if each.key == key)
        if asked in self.run.open_questions:
            raise Paused
        if asked.answer is None and self.run.stop:
            raise Stopped(self.run.stop)
        return None if asked.answer == DECLINED else asked.answer

    def step(self, key: str, work: Callable[[], T]) -> T:
        """Records any other result that a replay might not get again. It must be plain JSON data."""
        if key not in self.run.steps:
            self._record("step", key=key, value=work())
        return cast(T, self.run.steps[key])

    def tell(self, guidance: str) -> None:
        """Shows the user's words in every later prompt."""
        self._prompter.user_input.append({"question": "", "answer": guidance})

    def hand_over(self, seat: Seat) -> None:
        """Makes `seat` the owner of every objection."""
        self._settle(f"hand-over/{seat.role}", lambda: {"moves": self.ledger.hand_over(seat.role)})

    def _missing(self, slots: Sequence[Slot]) -> list[Slot]:
        return [slot for slot in slots if slot.key not in self.run.turns and slot.key not in self.run.skipped]

    def _stop(self, reason: str | None) -> None:
        if reason and not self.run.stop:
            self._record("stop", reason=reason)

    async def _take(self, slots: Sequence[Slot]) -> None:
        if cast("asyncio.Task[None]", asyncio.current_task()).cancelling():
            raise asyncio.CancelledError
        reserve = self._verdict_calls if self._arguing else 0
        tasks = [asyncio.ensure_future(self._speaker.speak(slot, reserve)) for slot in slots]
        try:
            await asyncio.wait(tasks)
        finally:
            await stop(tasks)
            errors = [None if task.cancelled() else task.exception() for task in tasks]
        failures = [(slot, error) for slot, error in zip(slots, errors, strict=True) if error]
        lost = {slot.role for slot, _ in failures} | {each["role"] for each in self.run.skipped.values()}
        staying = sum(seat.role not in lost for seat in self.run.debaters)
        for slot, error in failures:
            if not (isinstance(error, DebateFailed) and self._arguing):
                raise error
            if error.kind == "budget" and self.run.said:
                self._stop(exhausted(self.run, 1, reserve, 0))
            elif self.request.on_failure == "continue" and slot.role != JUDGE and staying >= 2:
                warning = f"The debate went on without {self.run.name(slot.role)} from {slot.stage}. {error}"
                self._record("skipped", key=slot.key, role=slot.role, warning=warning)
            else:
                raise error

    def _settle(self, key: str, outcome: Callable[[], Json]) -> None:
        """Applies a batch's one `ledger` event, and pauses on its questions."""
        if key not in self.run.batches:
            self._record("ledger", key=key, **outcome())
        event, prompter = self.run.batches[key], self._prompter
        self.ledger.apply(load(Move, move) for move in event["moves"])
        questions = [self.run.questions[each["id"] - 1] for each in event.get("questions", ())]
        if any(question in self.run.open_questions for question in questions):
            raise Paused
        prompter.questions_left -= len(questions)
        prompter.user_input += [vars(each) for each in questions if each.answer is not None]
        prompter.unasked += [each.question for each in questions if each.answer is None] + event.get("unasked", [])

    def _outcome_of(self, turns: Sequence[Turn]) -> Json:
        known = {same_words(text) for text in (*(each.question for each in self.run.questions), *self.run.unasked)}
        room = 0 if self.request.no_questions or self.run.stop else self._prompter.questions_left
        questions: list[Question] = []
        unasked: list[str] = []
        for turn in turns:
            for marker in turn.markers:
                if marker.kind == "ask_user" and same_words(marker.text) not in known:
                    known.add(same_words(marker.text))
                    if len(questions) < room:
                        number = len(self.run.questions) + len(questions) + 1
                        questions.append(Question(number, turn.key, marker.text, marker.options, turn.role))
                    else:
                        unasked.append(marker.text)
        citations = [citation for turn in turns for citation in self._evidence.check(turn)]
        return {"moves": self.ledger.moves(turns), "citations": citations, "questions": questions, "unasked": unasked}
