"""What a report says of the objections."""

from collections.abc import Collection

from rebuttal.model.objections import SEVERITIES, Objection, standing_for
from rebuttal.model.run import Run
from rebuttal.text.words import one_line

STATUSES = {
    "open": "still open",
    "escalated": "escalated",
    "conceded": "conceded",
    "withdrawn": "withdrawn",
    "fixed": "fixed",
    "dismissed": "dismissed",
}
LAST_WORDS = {"concede_in_part": "conceded in part", "defend": "defended", "maintain": "maintained"}
UNSETTLED = ("open", "escalated")
MOST_IDS = 3


def fate(run: Run, objection: Objection) -> str:
    """What became of an objection, with anything that was granted on the way."""
    if objection.same_as:
        return f"the same as {objection.same_as}"
    became = _became(run, objection)
    if objection.status != "conceded" and (part := granted(objection)):
        return f"{became}; granted: {part}"
    return became


def _became(run: Run, objection: Objection) -> str:
    for finding in run.verdict.findings if run.verdict else ():
        if finding.id == objection.id:
            return finding.status
    if objection.status == "open":
        return f"still open, {_last_word(objection)}"
    if objection.status in ("fixed", "dismissed"):  # by a recheck or the user, who gave a reason
        return f"{objection.status}: {one_line(objection.last.note)}".rstrip(": ")
    return f"{objection.status} by {run.name(objection.last.role)}"


def _last_word(objection: Objection) -> str:
    action = objection.last.action
    if action == "raise":
        return "ignored" if objection.ignored else "not yet answered"
    return LAST_WORDS.get(action, "open again")


def granted(objection: Objection) -> str:
    """What its target said on conceding it in part."""
    notes = [move.note for move in objection.history if move.action == "concede_in_part"]
    return one_line(" ".join(dict.fromkeys(notes)))


def with_status(run: Run, status: str) -> list[Objection]:
    """The worst first."""
    found = [each for each in run.objections.values() if each.status == status]
    return sorted(found, key=lambda each: SEVERITIES.index(each.severity))


def still_open(run: Run, told: Collection[str]) -> list[str]:
    """An item for each objection that nothing has settled, unless a line of `told` quotes it."""
    items = []
    for each in with_status(run, "open"):
        if not any(f"{each.id}: {each.title}" in line for line in told):
            items.append(_item(each, f"{each.id} ({each.severity}, {_last_word(each)})"))
    return items


def escalated(run: Run) -> list[str]:
    """An item for each objection that only the user can settle."""
    return [_item(each, f"{each.id}, escalated to you") for each in with_status(run, "escalated")]


def _item(objection: Objection, label: str) -> str:
    item = f"{label}: {one_line(objection.title)}"
    if part := granted(objection):
        return f"{item}\nGranted: {part}"
    return item


def tally(run: Run, leaving_out: Collection[str] = ()) -> str:
    """As in "O1 still open; O2, O4 conceded; O3 merged into O1"."""
    parts = []
    for status, words in STATUSES.items():
        ids = [each.id for each in with_status(run, status)]
        if ids and status not in leaving_out:
            which = ", ".join(ids) if len(ids) <= MOST_IDS else len(ids)
            parts.append(f"{which} {words}")
    merged = with_status(run, "merged")
    if len(merged) > MOST_IDS:
        return "; ".join([*parts, f"{len(merged)} merged into others"])
    for each in merged:
        parts.append(f"{each.id} merged into {standing_for(run.objections, each.id).id}")
    return "; ".join(parts)
