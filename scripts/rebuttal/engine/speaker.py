"""Takes one new turn: renders its prompt, calls its seat, checks the reply and records it."""

import json
from dataclasses import dataclass, replace
from functools import partial

from rebuttal.agents.protocol import Call, Failure
from rebuttal.engine.calls import Caller
from rebuttal.engine.markers import gist, read_markers
from rebuttal.engine.prompts import Prompt, Prompter
from rebuttal.engine.shapes import Invalid
from rebuttal.errors import DebateFailed
from rebuttal.request.model import JUDGE, Seat
from rebuttal.runs.folder import Writer
from rebuttal.runs.records import Json, Turn


@dataclass(frozen=True)
class Slot:
    """A turn's place in the debate."""

    key: str
    role: str
    prompt: Prompt
    order: int
    round: int
    stage: str


class Speaker:
    def __init__(self, writer: Writer, caller: Caller, prompter: Prompter) -> None:
        self.writer = writer
        self.run = writer.run
        self.caller = caller
        self.prompter = prompter
        self.failed_judges: set[str] = set()

    async def speak(self, slot: Slot, reserve: int) -> None:
        """`reserve` is how many of the run's calls this turn must leave unspent."""
        while True:
            seat = self.run.seats[slot.role]
            try:
                return await self._take(slot, seat, reserve)
            except DebateFailed as error:
                if slot.role != JUDGE or error.kind in ("invalid", "budget") or not self._next_judge(seat, error):
                    raise

    def _next_judge(self, failed: Seat, error: DebateFailed) -> bool:
        """Seats the next candidate, where we picked the judge ourselves."""
        self.failed_judges.add(failed.spec)
        if self.run.seats[JUDGE].spec not in self.failed_judges:
            return True  # the other ruling has done it
        for spare in self.run.request.spare_judges:
            if spare.spec not in self.failed_judges and self.caller.toolbox.tool(spare.tool).available:
                warning = f"{failed.tool} could not judge, so {spare.tool} took the seat. {error}"
                self.writer.record("seat", **vars(spare), warning=warning)
                return True
        return False

    async def _take(self, slot: Slot, seat: Seat, reserve: int) -> None:
        shape, began = slot.prompt.shape, self.caller.clock.now()
        rejected = problem = ""
        while True:
            call = self._call(slot, seat, self.prompter.render(seat, slot.prompt, rejected, problem))
            reply = await self.caller.call(seat, slot.stage, call, partial(self._admit, reserve))
            try:
                data = self._cleaned(shape.read(reply.text)) if shape else None
                break
            except Invalid as error:
                failure = Failure("invalid", str(error), reply.spent)
                failed = self.caller.failed(seat, slot.key, failure, None if problem else 0)
                if problem:
                    raise failed from None
                rejected, problem = reply.text[:20_000], str(error)
        rivals = {turn.role: turn.key for turn in slot.prompt.sees if turn.role != seat.role}
        turn = Turn(
            slot.key,
            seat.role,
            seat.tool,
            reply.text,
            reply.model or seat.model,
            slot.order,
            slot.round,
            slot.stage,
            list(rivals.values()),
            data=data,
            seconds=round(self.caller.clock.now() - began, 2),
            **vars(reply.spent),
        )
        if not shape:
            turn = self.prompter.ledger.described(replace(turn, markers=read_markers(turn.text), gist=gist(turn.text)))
        self.caller.record("turn", **{name: value for name, value in vars(turn).items() if name != "at"})
        for note in reply.notes:
            self.writer.warn(note)

    def _call(self, slot: Slot, seat: Seat, prompt: str) -> Call:
        request, judging = self.run.request, seat.role == JUDGE
        return Call(
            self.run.id,
            slot.key,
            self.run.session["session"],
            prompt,
            self.prompter.system(seat),
            seat.model,
            "high" if judging and request.effort == "medium" else request.effort,
            slot.prompt.shape.schema() if slot.prompt.shape else None,
            request.readable,
            browse=not judging,
            web=request.web and not judging,
            temperature=request.temperature,
        )

    def _admit(self, reserve: int) -> None:
        most = self.run.request.max_calls
        if most and self.run.usage.calls + reserve >= most:
            raise DebateFailed(f"The budget of {most} calls is spent. Raise it with --max-calls N.", kind="budget")

    def _cleaned(self, data: Json) -> Json:
        """JSON escapes can hide a key or a terminal escape from the redactor until they are decoded."""

        def clean(value: object) -> object:
            if isinstance(value, list):
                return list(map(clean, value))
            return self.caller.redact(value) if isinstance(value, str) else value

        cleaned: Json = json.loads(json.dumps(data), object_hook=lambda node: {k: clean(v) for k, v in node.items()})
        return cleaned
