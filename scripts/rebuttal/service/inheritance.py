"""Gathers what a follow-on run takes over, so that it never needs the earlier run again."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.formats import get_format
from rebuttal.model.events import Inheritance, Turn
from rebuttal.model.follow_on import USER
from rebuttal.model.objections import Move, standing_for
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.service import history

ID = re.compile(r"[o0]?(\d+)", re.IGNORECASE)  # O3, o3, 3, or 03 as a slip for O3
WHAT_IS_NEW = "You have reopened this. What is new?"


def inheritance_from(run: Run, message: str, dismiss: Mapping[str, str]) -> Inheritance:
    """All that was argued, but no ruling and nothing that was spent. The user's words come last."""
    moves = list(run.inheritance.moves)
    for batch in run.batches.values():
        moves += batch.moves
    moves += [Move(id, "dismiss", USER, note=reason) for id, reason in dismiss.items()]
    kept = get_format(run.request.format).following.keeps_steps
    said = run.said
    return Inheritance(
        turns=[_inherited(turn, place - len(said)) for place, turn in enumerate(said)],
        skipped=list(run.skipped.values()),
        moves=[replace(move, inherited=True) for move in moves],
        citations=[citation for of_a_turn in run.citations.values() for citation in of_a_turn],
        probes=list(run.probes.values()),
        questions=_told(run, message),
        steps={key: value for key, value in run.steps.items() if key in kept},
        verdict=run.verdict,
        ended=run.ended,
        partial=run.partial,
    )


def _inherited(turn: Turn, order: int) -> Turn:
    """A negative order puts it before every turn of the new run."""
    unpaid = replace(turn, tokens_in=None, tokens_out=None, cost_usd=None, seconds=None)
    return replace(unpaid, order=order, inherited=True, elapsed=None, warning=None)


def _told(run: Run, message: str) -> list[Question]:
    told: list[Question] = []
    for each in run.questions:
        if each.answered_at:
            options, answer, at = list(each.options), each.answer, each.answered_at
            told.append(
                Question(len(told) + 1, each.key, each.question, options, each.role, answer, at)
            )
    if message:
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        told.append(Question(len(told) + 1, run.said[-1].key, WHAT_IS_NEW, [], None, message, now))
    return told


def dismissals(run: Run, asked: Mapping[str, str]) -> dict[str, str]:
    """The reason for each objection that is dismissed now, under the id that stands for it.

    One that the user dismissed in any other run of the same chain is among them.
    """
    reasons = {}
    for relative in _relatives(run):
        for theirs in relative.objections.values():
            ours = run.objections.get(theirs.id)
            is_the_same = ours is not None and ours.title == theirs.title
            if ours and is_the_same and theirs.status == "dismissed" != ours.status:
                reasons[standing_for(run.objections, ours.id).id] = theirs.last.note
    for given, reason in asked.items():
        if not reason.strip():
            raise UsageError(f'Say why {given} is dismissed: --dismiss {given}="It is intended"')
        reasons[standing_for(run.objections, _id_in(run, given)).id] = reason.strip()
    return reasons


def _id_in(run: Run, given: str) -> str:
    number = ID.fullmatch(given.strip())
    id = f"O{number[1]}" if number else given
    if id not in run.objections:
        known = ", ".join(run.objections) or "none"
        raise UsageError(f'{run.id} has no objection "{given}" to dismiss. It has: {known}.')
    return id


def _relatives(run: Run) -> Iterator[Run]:
    """The other saved runs that began with the same first one, the oldest first."""
    if not run.objections:
        return
    root = Path(run.path).parent
    parents = {each.id: each.parent for each in history.summaries(root, everywhere=True)}
    parents[run.id] = run.request.parent
    first = _first_of(run.id, parents)
    for id in reversed(parents):
        if id != run.id and parents[id] and _first_of(id, parents) == first:
            yield history.load(root / id)


def _first_of(id: str, parents: Mapping[str, str | None]) -> str:
    seen = {id}
    while (parent := parents.get(id)) and parent not in seen:
        seen.add(parent)
        id = parent
    return id
