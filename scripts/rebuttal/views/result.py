"""The JSON result. Programs rely on its fields, so none is ever removed or renamed."""

from rebuttal.request.model import Request, Seat
from rebuttal.runs.records import Json, Turn
from rebuttal.runs.run import Run
from rebuttal.views.report import family_note
from rebuttal.views.state import Commands

SCHEMA_VERSION = 1
VERDICT_FIELDS = """
    winner order_stable outcome quality agreements disagreements unresolved recommendation would_change_if
    criteria experiment decisions notes
"""


def _pick(record: object, names: str) -> Json:
    return {name: getattr(record, name) for name in names.split()}


def _seat(seat: Seat) -> Json:
    return _pick(seat, "role tool model") | {"label": seat.label or None}


def logged(turn: Turn) -> Json:
    fields = _pick(turn, "key round role tool seconds tokens_in tokens_out cost_usd")
    return fields | {"agent": turn.role, "message": turn.text}


def result(run: Run, commands: Commands | None = None) -> Json:
    request, verdict = run.request, run.verdict
    data = {
        "schema_version": SCHEMA_VERSION,
        "id": run.id,
        "state": run.state,
        "partial": run.partial,
        **_pick(request, "format topic rounds effort"),
        "transcript": run.transcript,
        "next": (commands or Commands()).next(run),
        "warnings": [*run.warnings, *filter(None, [verdict and family_note(run)])],
        "error": run.failure and {name: run.failure[name] for name in ("kind", "message")},
        "ended": run.ended or None,
        "seats": list(map(_seat, run.seats.values())),
        "debate_log": list(map(logged, run.said)),
        "questions": [_pick(each, "id question options answer") for each in run.questions],
        "objections": [
            _pick(each, "id severity title raised_by status")
            | {"history": [_pick(m, "action role turn") for m in each.history]}
            for each in run.objections.values()
        ],
        "citations": [
            _pick(each, "turn path line status end_line quote found_at")
            for turn in run.citations.values()
            for each in turn
        ],
        "final_judgment": verdict and verdict.final_judgment,
        "reasoning": verdict and verdict.reasoning,
        "confidence": verdict and verdict.confidence,
        "verdict": verdict and _pick(verdict, VERDICT_FIELDS) | verdict.details,
        "usage": vars(run.usage),
        "chat": [{name: each[name] for name in ("role", "tool", "message", "reply")} for each in run.chat],
    }
    return data | (_aidebate(run) if request.format == "consensus" else {})


def _aidebate(run: Run) -> Json:
    guidance = {
        each.key: each for each in run.questions if each.answered_at and each.answer not in ("Go on", "Stop here")
    }
    messages = []
    for number, turn in enumerate(run.said, 1):
        messages.append({"agent": turn.role, "content": turn.text, "timestamp": turn.at})
        messages += [
            {"agent": "user", "content": each.answer or "", "timestamp": each.answered_at}
            for each in run.questions
            if each.key in (turn.key, f"more/{number}") and each.key in guidance
        ]
    return {
        "problem": run.request.topic,
        "agents": {seat.role: {"name": seat.tool, "model": seat.model} for seat in run.debaters},
        "messages": messages,
        "conclusion": run.verdict and run.verdict.final_judgment,
    }


def dry_run(request: Request, installed: list[str], context: list[str]) -> Json:
    """`context` is as it was asked for."""
    return {
        "schema_version": SCHEMA_VERSION,
        **_pick(request, "format topic rounds strategist_rounds effort"),
        "seats": list(map(_seat, request.seats)),
        "context": context,
        "max_calls": request.most_calls,
        "installed": installed,
        "warnings": list(request.warnings),
    }
