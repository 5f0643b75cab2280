"""A review under the file names that multi-model-debate uses."""

import json

from rebuttal.request.model import STRATEGIST
from rebuttal.runs.records import Json, Turn
from rebuttal.runs.run import Run
from rebuttal.views.markdown import bullets, inert, objections, turn_text, verdict_text
from rebuttal.views.report import one_line

STATUSES = {"done": "COMPLETED", "failed": "FAILED", "cancelled": "FAILED", "needs_input": "PAUSED", None: "STARTED"}


def review_files(run: Run, event: Json) -> dict[str, str]:
    """The files that `event` changes. The start and the end of a session give them all."""
    everything = event["type"] in ("opened", "done")
    # A turn's file waits for its whole batch, so that no critic can find its rival's opening.
    settled = [
        turn for turn in run.said if any(turn.stage == run.turns[key].stage for key in run.batches if key in run.turns)
    ]
    fresh = settled if everything else settled[-len(run.debaters) :] if event["type"] == "ledger" else []
    files = dict(_turn_file(run, turn) for turn in fresh)
    if everything:
        files["00_game_plan.md"] = next(item.text for item in run.request.context if item.kind == "plan")
    if (pick := run.steps.get("pick")) and (everything or event.get("key", "").startswith("hand-over")):
        winner = pick["winner"]
        merged = [turn for turn in run.said if turn.role == winner and turn.key.startswith("critique")][-1]
        criteria = bullets(list(map(one_line, pick.get("criteria", ()))))
        why = f"{inert(pick.get('reasoning', 'It was the only critic left.'))}\n\n{criteria}"
        files["p3_winner.txt"] = f"WINNER={run.seats[winner].tool}\n"
        files["p3_winner_decision.md"] = f"WINNER: {run.seats[winner].tool}\n\nREASONING: {why}\n"
        files["p4_peer_review.md"] = f"{turn_text(run, merged)}\n\n## Every objection\n\n{objections(run)}\n"
    if run.verdict:
        files["p6_final_position.md"] = verdict_text(run, run.verdict) + "\n"
    if event["type"] != "turn":
        cause = f": {run.failure['message']}" if run.failure else ""
        files["status.txt"] = f"{STATUSES[run.closed]}{cause} at {run.updated}\n"
    return files


def _turn_file(run: Run, turn: Turn) -> tuple[str, str]:
    if turn.key.startswith("defence"):
        return f"p5_r{turn.round}_{'strategist' if turn.role == STRATEGIST else 'winner'}.md", turn_text(
            run, turn
        ) + "\n"
    twins = sum(seat.tool == turn.tool for seat in run.debaters if seat.role != STRATEGIST) > 1
    critic = f"{turn.tool}_{turn.role}" if twins else turn.tool
    issues = [
        {"id": each.id, "severity": each.severity.upper(), "title": each.title, "claim": each.history[0].note}
        for each in run.objections.values()
        if each.history[0].turn == turn.key
    ]
    critique = {
        "schema_version": "1.0",
        "has_new_issues": bool(issues),
        "summary": turn.gist,
        "issues": issues,
        "response": turn.text,
    }
    name = f"p2_r{turn.round}_{critic}.json" if turn.round else f"p1_{critic}_baseline.json"
    return name, json.dumps(critique, indent=2, ensure_ascii=False) + "\n"
