"""A plan review under the file names that multi-model-debate uses."""

import json

from rebuttal.formats.review.options import STRATEGIST
from rebuttal.formats.review.revision import plan_of
from rebuttal.formats.review.rules import recorded_pick
from rebuttal.formats.shared.declaration import Markdown
from rebuttal.model.events import Batch, Done, Event, Opened, Turn
from rebuttal.model.run import Run
from rebuttal.text.words import one_line

STATUSES = {
    "done": "COMPLETED",
    "failed": "FAILED",
    "cancelled": "FAILED",
    "needs_input": "PAUSED",
    None: "STARTED",
}


def review_files(run: Run, event: Event, markdown: Markdown) -> dict[str, str]:
    """The files that `event` changes. The start and the end of a session give them all."""
    if isinstance(event, Turn):
        return {}  # its file waits for the whole batch, so that no critic finds a rival's opening
    files = {"status.txt": _status(run)}
    if isinstance(event, Opened | Done):
        files["00_game_plan.md"] = plan_of(run.request).text
        files |= _turn_files(run, _settled(run), markdown)
        files |= _pick_files(run, markdown)
    elif isinstance(event, Batch):
        files |= _turn_files(run, _settled(run)[-len(run.debaters) :], markdown)
        if event.key.startswith("hand-over"):
            files |= _pick_files(run, markdown)
    if run.verdict:
        files["p6_final_position.md"] = markdown.verdict_text(run, run.verdict) + "\n"
    return files


def _status(run: Run) -> str:
    cause = f": {run.failure.message}" if run.failure else ""
    return f"{STATUSES[run.closed]}{cause} at {run.updated}\n"


def _settled(run: Run) -> list[Turn]:
    """The turns whose batch is in."""
    stages = {run.turns[key].stage for key in run.batches if key in run.turns}
    return [turn for turn in run.said if turn.stage in stages]


def _turn_files(run: Run, turns: list[Turn], markdown: Markdown) -> dict[str, str]:
    files = {}
    for turn in turns:
        if turn.key.startswith("defence"):
            side = STRATEGIST if turn.role == STRATEGIST else "winner"
            files[f"p5_r{turn.round}_{side}.md"] = markdown.turn_text(run, turn) + "\n"
        elif turn.round:
            files[f"p2_r{turn.round}_{_critic(run, turn)}.json"] = _critique(run, turn)
        else:
            files[f"p1_{_critic(run, turn)}_baseline.json"] = _critique(run, turn)
    return files


def _critic(run: Run, turn: Turn) -> str:
    tools = [seat.tool for seat in run.debaters if seat.role != STRATEGIST]
    return f"{turn.tool}_{turn.role}" if tools.count(turn.tool) > 1 else turn.tool


def _critique(run: Run, turn: Turn) -> str:
    issues = []
    for objection in run.objections.values():
        raised = objection.history[0]
        if raised.turn == turn.key:
            severity = objection.severity.upper()
            issues.append(
                {"id": raised.id, "severity": severity, "title": raised.title, "claim": raised.note}
            )
    critique = {
        "schema_version": "1.0",
        "has_new_issues": bool(issues),
        "summary": turn.gist,
        "issues": issues,
        "response": turn.text,
    }
    return json.dumps(critique, indent=2, ensure_ascii=False) + "\n"


def _pick_files(run: Run, markdown: Markdown) -> dict[str, str]:
    pick = recorded_pick(run)
    if pick is None:
        return {}
    tool = run.seats[pick.winner].tool
    criteria = markdown.bullets([one_line(each) for each in pick.criteria])
    why = f"{markdown.inert(pick.reasoning)}\n\n{criteria}"
    own = [turn for turn in run.said if turn.role == pick.winner]
    critiques = [turn for turn in own if turn.key.startswith("critique")]
    merged = markdown.turn_text(run, critiques[-1])
    return {
        "p3_winner.txt": f"WINNER={tool}\n",
        "p3_winner_decision.md": f"WINNER: {tool}\n\nREASONING: {why}\n",
        "p4_peer_review.md": f"{merged}\n\n## Every objection\n\n{markdown.objections(run)}\n",
    }
