"""`last-debate.json`, in the shape that agent-sh/debate writes."""

import json

from rebuttal.runs.run import Run


def last_debate(run: Run) -> str:
    verdict, sides = run.verdict, run.debaters
    rounds = {turn.round for turn in run.said if turn.role == sides[1].role}
    state = {
        "id": run.id,
        "topic": run.request.topic,
        **{
            name: {"tool": seat.tool, "model": seat.model}
            for name, seat in zip(("proposer", "challenger"), sides, strict=False)
        },
        "effort": run.request.effort,
        "rounds_completed": len(rounds - {0}),
        "max_rounds": run.request.rounds,
        "status": ("partial" if run.partial else "completed") if verdict else run.state,
        "exchanges": [
            {
                "round": turn.round,
                "role": turn.role,
                "tool": turn.tool,
                "response": turn.text,
                "duration_ms": round(1000 * (turn.seconds or 0)),
            }
            for turn in run.said
        ],
        "verdict": verdict
        and {
            "winner": verdict.winner and run.seats[verdict.winner].tool,
            "reasoning": verdict.reasoning,
            "agreements": verdict.agreements,
            "disagreements": [each["point"] for each in verdict.disagreements],
            "recommendation": verdict.recommendation,
        },
        "timestamp": run.updated,
    }
    return json.dumps(state, indent=2) + "\n"
