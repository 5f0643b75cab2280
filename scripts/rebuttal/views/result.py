"""The JSON result. Programs rely on its fields, so none is ever removed or renamed."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from rebuttal.model.events import Exchange, Turn
from rebuttal.model.objections import Objection
from rebuttal.model.request import Request, Seat
from rebuttal.model.run import Run
from rebuttal.model.values import untyped
from rebuttal.model.verdict import Verdict
from rebuttal.views.next_steps import Commands
from rebuttal.views.report import judges_kin

Json = dict[str, Any]  # on its way out of the program
SCHEMA_VERSION = 1
VERDICT_FIELDS = """
    winner agreed order_stable outcome quality agreements disagreements unresolved
    recommendation would_change_if criteria experiment decisions notes
"""


def result(run: Run, commands: Commands | None = None) -> Json:
    """A run in any state."""
    verdict = run.verdict
    citations = [citation for of_a_turn in run.citations.values() for citation in of_a_turn]
    return {
        "schema_version": SCHEMA_VERSION,
        "id": run.id,
        "state": run.state,
        "partial": run.partial,
        **_fields(run.request, "parent format topic rounds effort"),
        "followed_by": run.followed_by,
        "transcript": run.transcript,
        "next": (commands or Commands()).next(run),
        "warnings": run.warnings + (judges_kin(run) if verdict else []),
        "error": run.failure and _fields(run.failure, "kind message"),
        "ended": run.ended or None,
        "seats": [_seat(seat) for seat in run.seats.values()],
        "debate_log": [logged(turn) for turn in run.said],
        "questions": _each(run.questions, "id question options answer"),
        "objections": [_objection(each) for each in run.objections.values()],
        "citations": _each(citations, "turn path line status end_line quote found_at file"),
        "probes": [asdict(probe) for probe in run.probes.values()],
        "final_judgment": verdict and verdict.final_judgment,
        "reasoning": verdict and verdict.reasoning,
        "confidence": verdict and verdict.confidence,
        "verdict": verdict and _verdict(verdict),
        "usage": _fields(run.usage, "calls seconds tokens_in tokens_out cost_usd equivalent_usd"),
        "chat": [exchanged(each) for each in run.chat],
        **_change(run),
        **run.presentation.json_fields(run),
    }


def logged(turn: Turn) -> Json:
    """An entry of `debate_log`."""
    fields = _fields(turn, "key round role tool seconds tokens_in tokens_out cost_usd inherited")
    return fields | {"agent": turn.role, "message": turn.text}


def exchanged(exchange: Exchange) -> Json:
    """An entry of `chat`."""
    return _fields(exchange, "role tool message reply")


def dry_run(
    request: Request, installed: list[str], context: list[str], option_names: Iterable[str]
) -> Json:
    """What would run. `context` is as it was asked for, and another format's options are null."""
    return {
        "schema_version": SCHEMA_VERSION,
        **_fields(request, "format topic rounds effort"),
        **{name: request.options.get(name) for name in option_names},
        "seats": [_seat(seat) for seat in request.seats],
        "context": context,
        "probes": request.probes,
        "max_calls": request.most_calls,
        "installed": installed,
        "warnings": list(request.warnings),
    }


def _fields(record: object, names: str) -> Json:
    return {name: getattr(record, name) for name in names.split()}


def _each(records: Iterable[object], names: str) -> list[Json]:
    return [_fields(record, names) for record in records]


def _seat(seat: Seat) -> Json:
    where_given = {"label": seat.label or None, "stance": seat.stance or None}
    return _fields(seat, "role tool model") | where_given


def _objection(objection: Objection) -> Json:
    fields = _fields(objection, "id severity title raised_by status")
    return fields | {"history": _each(objection.history, "action role turn")}


def _change(run: Run) -> Json:
    change = run.request.change
    if change is None:
        return {}
    findings = run.verdict.findings if run.verdict else []
    return {
        "change": {
            **_fields(change, "base head summary"),
            "files": list(change.files),
            "left_out": _each(change.left_out, "path why"),
        },
        "findings": [untyped(finding) for finding in findings],
    }


def _verdict(verdict: Verdict) -> Json:
    plain = asdict(verdict)
    return {name: plain[name] for name in VERDICT_FIELDS.split()} | verdict.details
