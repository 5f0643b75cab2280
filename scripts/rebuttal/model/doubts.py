"""Lines that looked like markers but were not applied, and what resolves them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rebuttal.model.replies import Marker

UNREAD = "unread"  # `[WITHDRAW unread]` drops a speaker's objections that code could not read


@dataclass(frozen=True)
class Doubt:
    """Text in a reply that looks like a marker, and why it was not applied as written."""

    text: str
    why: str
    objects: bool = False  # whether it may be an objection that the ledger lacks or underrates
    moot: bool = False  # it could change nothing now, so it is only reported

    def __str__(self) -> str:
        return f"{self.text} ({self.why})"


def left_unresolved(
    earlier: Sequence[Doubt], markers: Sequence[Marker], new: Sequence[Doubt]
) -> list[Doubt]:
    """A speaker's doubts after a turn in which the `earlier` ones were put to it.

    Silence resolves any but an objection, which must be written again or withdrawn.
    """
    new = [doubt for doubt in new if not doubt.moot]
    if any(marker.kind == "withdraw" and marker.target == UNREAD for marker in markers):
        return list(new)
    raised = sum(marker.kind == "objection" for marker in markers)
    tried_again = sum(doubt.objects for doubt in new)
    objections = [doubt for doubt in earlier if doubt.objects]
    return [*objections[max(raised, tried_again) :], *new]


def listed(doubts: Sequence[Doubt], most: int = 10) -> str:
    """The doubts as a part of a sentence."""
    named = [str(doubt) for doubt in doubts[:most]]
    if len(doubts) > most:
        named.append(f"and {len(doubts) - most} more")
    return "; ".join(named)
