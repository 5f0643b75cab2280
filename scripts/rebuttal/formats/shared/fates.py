"""A point that a review left standing, and what its saved probes say has become of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rebuttal.model.events import Inheritance
from rebuttal.model.probes import Probe


@dataclass(frozen=True, kw_only=True)
class Point:
    """A finding or an objection, as a recheck takes it over."""

    id: str
    severity: str
    title: str
    argument: str
    place: str = ""  # path:line
    code: str = ""  # what stood there
    probes: list[Probe]  # its own that failed when they were written
    was_fixed: bool = False  # then only a probe that fails again can bring it back


@dataclass(frozen=True)
class Fate:
    """What a recheck made of a point."""

    id: str
    status: Literal["fixed", "stands", "back"]
    why: str


def own_failures(earlier: Inheritance, ids: Collection[str], roles: Collection[str]) -> list[Probe]:
    """The failing probes that `roles` wrote for these objections. No other can show a fix."""
    theirs = {turn.key for turn in earlier.turns if turn.role in roles}
    about = [probe for probe in earlier.probes if probe.objection in ids]
    return [probe for probe in about if probe.turn in theirs and probe.failure]


def fate_by_probes(point: Point, results: Sequence[Probe]) -> Fate | None:
    """None where its probes leave it open. One that is broken or was not run shows nothing."""
    ids = {probe.id for probe in point.probes}
    now = [probe for probe in results if probe.id in ids]
    failing = [probe for probe in now if probe.shows in ("regression", "fails")]
    if point.was_fixed:
        # One that the judge found fixed may have a probe that the fix left failing.
        passed = {probe.id for probe in point.probes if probe.shows == "passes"}
        again = [probe for probe in failing if probe.id in passed or _fails_as_at_first(probe)]
        return Fate(point.id, "back", f"{_named(again)} failed again.") if again else None
    if now and all(probe.shows == "passes" for probe in now):
        return Fate(point.id, "fixed", f"{_named(now)} failed in the review, and passed now.")
    if now and all(_fails_as_at_first(probe) for probe in now):
        return Fate(point.id, "stands", f"{_named(now)} failed just as before.")
    return None


def why_probes_cannot_tell(point: Point, results: Mapping[str, Probe]) -> str:
    """For a point that they left open, and that no model has looked at."""
    for saved in point.probes:
        probe = results[saved.id]
        if probe.shows == "broken":
            return f"Probe {probe.id} is broken now, so it shows nothing. {probe.why}"
        if probe.shows == "not_run":
            return f"Probe {probe.id} was not run. {probe.why}"
        if probe.shows != "passes":
            return f"Probe {probe.id} still fails."
    return "There is no failing probe that could show a fix."


def _fails_as_at_first(probe: Probe) -> bool:
    """Any other failure may mean only that the fix has left the script behind."""
    first, now = probe.at_first, probe.after
    if first is None or now is None or probe.shows not in ("regression", "fails"):
        return False
    return (first.exit, first.output) == (now.exit, now.output)


def _named(probes: Iterable[Probe]) -> str:
    ids = [probe.id for probe in probes]
    return f"Probe {ids[0]}" if len(ids) == 1 else f"Probes {', '.join(ids)}"
