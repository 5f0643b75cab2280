"""Picks turns out of a debate."""

from collections.abc import Iterable, Sequence

from rebuttal.model.events import Turn


def tried_to_object(turn: Turn) -> bool:
    """Whether a turn may hold an objection that code could not read."""
    return any(doubt.objects for doubt in turn.doubts)


def earliest(turns: Sequence[Turn]) -> list[Turn]:
    """Each speaker's first turn, the oldest first."""
    return latest(reversed(turns))


def latest(turns: Iterable[Turn]) -> list[Turn]:
    """Each speaker's last turn, the oldest first."""
    by_role = {turn.role: turn for turn in turns}
    return sorted(by_role.values(), key=lambda turn: turn.order)
