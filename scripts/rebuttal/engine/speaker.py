"""Takes one new turn: renders its prompt, calls its seat, checks the reply and records it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rebuttal.agents.protocol import Failure, Reply
from rebuttal.engine.calls import Caller
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.markers import gist, read_reply
from rebuttal.engine.prompts import Prompter
from rebuttal.engine.schemas import Invalid, Schema
from rebuttal.engine.slots import Slot
from rebuttal.errors import DebateFailed
from rebuttal.model.doubts import listed
from rebuttal.model.events import Record, Reseated, Turn, Warned
from rebuttal.model.request import JUDGE, Seat
from rebuttal.model.run import Run

Admit = Callable[[], None]  # may refuse a call by raising
REJECTED_KEPT = 20_000  # characters of an invalid reply that its repair is shown


def judges_effort(effort: str) -> str:
    """A judge gets at least high effort, unless the user asked for low."""
    return "high" if effort == "medium" else effort


class Speaker:
    """Turns a slot into a recorded turn, or raises DebateFailed."""

    def __init__(
        self, run: Run, record: Record, caller: Caller, prompter: Prompter, ledger: Ledger
    ) -> None:
        self._run = run
        self._record = record
        self._caller = caller
        self._prompter = prompter
        self._ledger = ledger
        self._failed_judges: set[str] = set()

    async def speak(self, slot: Slot, admit: Admit) -> None:
        """Where a judge that we picked cannot answer, the next candidate is asked."""
        while True:
            seat = self._run.seats[slot.role]
            try:
                return await self._take(slot, seat, admit)
            except DebateFailed as error:
                replaceable = slot.role == JUDGE and error.kind not in ("invalid", "budget")
                if not (replaceable and self._seat_the_next_judge(seat, error)):
                    raise

    def _seat_the_next_judge(self, failed: Seat, error: DebateFailed) -> bool:
        self._failed_judges.add(failed.spec)
        if self._run.seats[JUDGE].spec not in self._failed_judges:
            return True  # the ruling in the other order has done it
        for spare in self._run.request.spare_judges:
            if spare.spec not in self._failed_judges and self._caller.can_reach(spare):
                warning = f"{failed.tool} could not judge, so {spare.tool} took the seat. {error}"
                self._record(Reseated.to(spare, warning))
                return True
        return False

    async def _take(self, slot: Slot, seat: Seat, admit: Admit) -> None:
        began = self._caller.clock.now()
        data = None
        if slot.prompt.schema:
            reply, data = await self._ask_for_an_object(slot, seat, slot.prompt.schema, admit)
        else:
            reply = await self._ask(slot, seat, admit)
        rivals = {turn.role: turn.key for turn in slot.prompt.sees if turn.role != seat.role}
        turn = Turn(
            key=slot.key,
            role=seat.role,
            tool=seat.tool,
            text=reply.text,
            model=reply.model or seat.model,
            order=slot.order,
            round=slot.round,
            stage=slot.stage,
            answers=list(rivals.values()),
            data=data,
            blind=reply.blind,
            seconds=round(self._caller.clock.now() - began, 2),
            **vars(reply.spent),
        )
        if turn.argues:
            turn = self._read(turn, slot.prompt.sees)
        self._record(turn)
        for note in reply.notes:
            if note not in self._run.warnings:
                self._record(Warned(warning=note))

    def _read(self, turn: Turn, seen: Sequence[Turn]) -> Turn:
        """The turn with its markers, and a warning of any that cannot be applied."""
        quotable = [each.text for each in self._run.request.context]
        quotable += [each.text for each in seen if each.role != turn.role]
        for each in self._ledger.objections.values():
            quotable.append(f"[OBJECTION {each.severity}: {each.title}]")
        reading = read_reply(turn.text, quotable)
        turn = replace(turn, markers=reading.markers, gist=gist(turn.text))
        doubts = reading.doubts + self._ledger.refusals(turn)
        warning = None
        if doubts:
            speaker = f"{self._run.name(turn.role)} in {turn.stage}"
            warning = f"Code could not apply these as written by {speaker}: {listed(doubts)}."
        return replace(turn, did=self._ledger.describe(turn), doubts=doubts, warning=warning)

    async def _ask_for_an_object(
        self, slot: Slot, seat: Seat, schema: Schema, admit: Admit
    ) -> tuple[Reply, dict[str, object]]:
        """A reply that does not fit gets one call to repair it."""
        rejected = problem = ""
        while True:
            reply = await self._ask(slot, seat, admit, rejected, problem)
            try:
                return reply, self._redacted(schema.read(reply.text))
            except Invalid as error:
                failure = Failure("invalid", str(error), reply.spent)
                if problem:
                    raise self._caller.failed(seat, slot.key, failure) from None
                self._caller.failed(seat, slot.key, failure, retry_in=0)
                rejected, problem = reply.text[:REJECTED_KEPT], str(error)

    async def _ask(
        self, slot: Slot, seat: Seat, admit: Admit, rejected: str = "", problem: str = ""
    ) -> Reply:
        doubts = self._run.doubts.get(seat.role, [])
        call = self._prompter.call(slot.key, seat, slot.prompt, rejected, problem, doubts)
        if seat.role == JUDGE:
            call = replace(call, effort=judges_effort(call.effort))
        return await self._caller.call(seat, slot.stage, call, admit)

    def _redacted(self, data: dict[str, object]) -> dict[str, object]:
        """JSON's escapes hide a key from the redactor until they are decoded."""

        def clean(value: object) -> object:
            if isinstance(value, dict):
                return self._redacted(value)
            if isinstance(value, list):
                return [clean(item) for item in value]
            return self._caller.redact(value) if isinstance(value, str) else value

        return {name: clean(value) for name, value in data.items()}
