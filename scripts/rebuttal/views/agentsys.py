"""`last-debate.json`, in the shape that agent-sh/debate writes."""

import json

from rebuttal.model.events import Turn
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict


def last_debate(run: Run) -> str:
    """Its keys are that tool's: they name the first two seats, whatever their roles are here."""
    first, second, *_ = run.debaters
    rounds = {turn.round for turn in run.said if turn.role == second.role and turn.round}
    state = {
        "id": run.id,
        "topic": run.request.topic,
        "proposer": {"tool": first.tool, "model": first.model},
        "challenger": {"tool": second.tool, "model": second.model},
        "effort": run.request.effort,
        "rounds_completed": len(rounds),
        "max_rounds": run.request.rounds,
        "status": _status(run),
        "exchanges": [_exchange(turn) for turn in run.said],
        "verdict": run.verdict and _verdict(run, run.verdict),
        "timestamp": run.updated,
    }
    return json.dumps(state, indent=2) + "\n"


def _status(run: Run) -> str:
    if not run.verdict:
        return run.state
    return "partial" if run.partial else "completed"


def _exchange(turn: Turn) -> dict[str, object]:
    return {
        "round": turn.round,
        "role": turn.role,
        "tool": turn.tool,
        "response": turn.text,
        "duration_ms": round(1000 * (turn.seconds or 0)),
    }


def _verdict(run: Run, verdict: Verdict) -> dict[str, object]:
    return {
        "winner": verdict.winner and run.seats[verdict.winner].tool,
        "reasoning": verdict.reasoning,
        "agreements": verdict.agreements,
        "disagreements": [each.point for each in verdict.disagreements],
        "recommendation": verdict.recommendation,
    }
