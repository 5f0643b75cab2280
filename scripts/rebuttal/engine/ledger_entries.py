"""The ledger as a prompt shows it."""

from collections.abc import Callable, Collection

from rebuttal.engine.ledger import PAST_TENSE, Ledger
from rebuttal.engine.templates import untagged
from rebuttal.engine.transcript import LIMIT, fair_share, shortened
from rebuttal.model.objections import Move, Objection
from rebuttal.model.run import Run

ROOM = LIMIT // 3  # bytes for all of its arguments


def ledger_entries(
    run: Run, ledger: Ledger, seen: Collection[str], mask: Callable[[str], str]
) -> list[dict[str, object]]:
    """Each objection's state, with its arguments from turns whose keys are not in `seen`.

    They are whole, unless together they would crowd out the turns.
    """
    unseen: dict[str, list[Move]] = {}
    sizes = []
    for objection in ledger.objections.values():
        moves = [move for move in _telling_moves(objection) if move.note and move.turn not in seen]
        unseen[objection.id] = moves
        sizes += [len(move.note.encode()) for move in moves]
    share = fair_share(sizes, ROOM)

    entries: list[dict[str, object]] = []
    for objection in ledger.objections.values():
        entries.append(
            {
                "id": objection.id,
                "severity": objection.severity,
                "title": mask(objection.title),
                "by": _label(run, objection.raised_by),
                "state": _state_of(run, objection),
                "notes": [mask(_note(run, move, share)) for move in unseen[objection.id]],
            }
        )
    return entries


def _telling_moves(objection: Objection) -> list[Move]:
    """How it was raised, what was last granted of it, and the last word."""
    granted = objection.moves("concede_in_part")[-1:]
    return list(dict.fromkeys([objection.history[0], *granted, objection.last]))


def _note(run: Run, move: Move, most_bytes: int) -> str:
    """Who said what. The checks of its turn are not shown, so a false citation is named here."""
    speaker = _label(run, move.role)
    if move.action != "raise":
        speaker += f" ({PAST_TENSE[move.action]})"
    note = untagged(shortened(move.note, len(move.note.encode()) - most_bytes))
    checks = run.citations.get(move.turn, [])
    false = {each.place for each in checks if each.status == "not_found"}
    for place in move.cites:
        if place in false:
            note += f"\n(Code checked {place}, and did not find it.)"
    return f"{speaker}: {note}"


def _state_of(run: Run, objection: Objection) -> str:
    if objection.same_as:
        return f"the same as {objection.same_as}, which stands for it"
    is_open, last = objection.status == "open", objection.last
    parts = ["open"] if is_open else []
    if last.action != "raise":
        parts.append(f"{PAST_TENSE[last.action]} by {_label(run, last.role)}")
    if is_open and objection.ignored:
        parts.append("not answered")
    return ", ".join(parts)


def _label(run: Run, role: str) -> str:
    """The user and a recheck make moves too, and have no seat."""
    seat = run.seats.get(role)
    return seat.label if seat else f"the {role}"
