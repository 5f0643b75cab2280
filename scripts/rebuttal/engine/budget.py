"""Decides when the arguing must end so that the verdict can still be paid for."""

from rebuttal.engine.clock import Clock
from rebuttal.errors import DebateFailed
from rebuttal.model.run import Run


class Budget:
    """A run's limits on calls, time and cost. Time and cost are guessed from the turns so far."""

    def __init__(self, run: Run, clock: Clock, verdict_calls: int) -> None:
        self._run = run
        self._clock = clock
        self._verdict_calls = verdict_calls

    def why_not(self, calls: int) -> str | None:
        """Why so many more arguing calls, side by side, no longer fit; None if they do."""
        limit = self._limit_in_the_way(calls)
        return limit and f"the budget of {limit} left room only for the verdict"

    def _limit_in_the_way(self, calls: int) -> str | None:
        request, usage, turns = self._run.request, self._run.usage, self._run.turns.values()
        calls_to_come = calls + self._verdict_calls
        if request.max_calls and usage.calls + calls_to_come > request.max_calls:
            return f"{request.max_calls} calls (--max-calls)"
        if len({turn.role for turn in turns}) < 2:
            return None  # there is no verdict worth saving for yet

        # Two rulings run side by side, and a tie-break follows them.
        in_series = 1 + min(self._verdict_calls, 2)
        seconds = self._clock.now() + in_series * max(turn.seconds or 0 for turn in turns)
        if request.max_minutes and seconds > request.max_minutes * 60:
            return f"{request.max_minutes:g} minutes (--max-minutes)"

        cost = (usage.cost_usd or 0) + calls_to_come * max(turn.cost_usd or 0 for turn in turns)
        if request.max_cost and cost > request.max_cost:
            return f"${request.max_cost:g} (--max-cost)"
        return None

    def admit_arguing(self) -> None:
        """Refuses a call, even a retry, that would take one of the verdict's."""
        self._admit(reserve=self._verdict_calls)

    def admit_concluding(self) -> None:
        """Refuses a call past the limit."""
        self._admit(reserve=0)

    def _admit(self, reserve: int) -> None:
        most = self._run.request.max_calls
        if most and self._run.usage.calls + reserve >= most:
            raise DebateFailed(
                f"The budget of {most} calls is spent. Raise it with --max-calls N.", kind="budget"
            )
