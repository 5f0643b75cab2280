"""Decides when the arguing must end so that the verdict can still be paid for."""

from rebuttal.runs.run import Run


def exhausted(run: Run, calls: int, verdict_calls: int, elapsed: float) -> str | None:
    """Why `calls` more arguing calls, side by side, no longer fit. Time and cost are guessed from the turns so far."""
    request, turns = run.request, run.turns.values()
    if request.max_calls and run.usage.calls + calls + verdict_calls > request.max_calls:
        return f"the budget of {request.max_calls} calls (--max-calls) left room only for the verdict"
    if len({turn.role for turn in turns}) < 2:
        return None  # there is no verdict worth saving for yet
    slowest = max(turn.seconds or 0 for turn in turns)
    if request.max_minutes and elapsed + slowest * (1 + min(verdict_calls, 2)) > request.max_minutes * 60:
        return f"the budget of {request.max_minutes:g} minutes (--max-minutes) left room only for the verdict"
    dearest = max(turn.cost_usd or 0 for turn in turns)
    if request.max_cost and (run.usage.cost_usd or 0) + dearest * (calls + verdict_calls) > request.max_cost:
        return f"the budget of ${request.max_cost:g} (--max-cost) left room only for the verdict"
    return None
