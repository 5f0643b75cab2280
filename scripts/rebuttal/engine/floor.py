"""Gives the floor to several seats at once, and decides what a failure means for the debate."""

import asyncio
from collections.abc import Sequence

from rebuttal.engine.budget import Budget
from rebuttal.engine.clock import stop
from rebuttal.engine.slots import Slot
from rebuttal.engine.speaker import Speaker
from rebuttal.errors import DebateFailed
from rebuttal.model.events import CutShort, Record, Skipped
from rebuttal.model.request import JUDGE
from rebuttal.model.run import Run

Failures = list[tuple[Slot, BaseException]]


class Floor:
    """Takes new turns side by side, for as long as the budget allows."""

    def __init__(self, run: Run, record: Record, speaker: Speaker, budget: Budget) -> None:
        self._run = run
        self._record = record
        self._speaker = speaker
        self._budget = budget

    async def take(self, slots: Sequence[Slot], arguing: bool) -> None:
        """Leaves each slot with a turn, unless its seat drops out or the arguing is cut short."""
        if not slots:
            return
        if arguing and self._run.batches:
            self._cut_short(self._budget.why_not(len(slots)))
        if arguing and self._run.stop:
            return
        failures = await self._side_by_side(slots, arguing)
        for slot, error in failures:
            if not (arguing and isinstance(error, DebateFailed)):
                raise error
            if error.kind == "budget" and self._run.said:
                self._cut_short(self._budget.why_not(1))
            elif self._may_drop_out(slot, failures):
                seat = self._run.name(slot.role)
                warning = f"The debate went on without {seat} from {slot.stage}. {error}"
                self._record(Skipped(key=slot.key, role=slot.role, warning=warning))
            else:
                raise error

    async def _side_by_side(self, slots: Sequence[Slot], arguing: bool) -> Failures:
        """One seat's failure never stops another, whose reply is being paid for."""
        session = asyncio.current_task()
        if session and session.cancelling():
            raise asyncio.CancelledError  # the last turn finished just as it was cancelled
        admit = self._budget.admit_arguing if arguing else self._budget.admit_concluding
        tasks = [asyncio.create_task(self._speaker.speak(slot, admit)) for slot in slots]
        failures: Failures = []
        try:
            await asyncio.wait(tasks)
        finally:
            await stop(tasks)
            # Also when we are cancelled, since asyncio logs an error that nobody has read.
            for slot, task in zip(slots, tasks, strict=True):
                error = None if task.cancelled() else task.exception()
                if error:
                    failures.append((slot, error))
        return failures

    def _may_drop_out(self, slot: Slot, failures: Failures) -> bool:
        if self._run.request.on_failure != "continue" or slot.role == JUDGE:
            return False
        lost = {failed.role for failed, _ in failures}
        lost |= {skipped.role for skipped in self._run.skipped.values()}
        staying = [seat for seat in self._run.debaters if seat.role not in lost]
        return len(staying) >= 2

    def _cut_short(self, reason: str | None) -> None:
        if reason and not self._run.stop:
            self._record(CutShort(reason=reason))
