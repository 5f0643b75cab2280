"""Reads the arms out of one review's journal, and matches their findings to the known bug."""

from typing import Literal

from rebuttal.formats.change.faults import citations_of
from rebuttal.model.events import Turn
from rebuttal.model.findings import Finding
from rebuttal.model.objections import Move
from rebuttal.model.probes import Probe
from rebuttal.model.run import Run
from trials.cases import Case, Entry, Place

POOLED = "First turns, pooled"
FULL = "Full review"
STANDING = ("confirmed", "unsure")

Match = Literal["probe", "place", "unmatched"]


class Scored(Entry):
    """A finding, and how it matches the known bug."""

    id: str
    title: str
    severity: str
    match: Match


class Arm(Entry):
    """What one way of reviewing reported on one case, and what that took."""

    findings: list[Scored]
    calls: int
    seconds: float

    def has(self, match: Match) -> bool:
        return any(finding.match == match for finding in self.findings)

    @property
    def found(self) -> bool:
        return self.has("probe") or self.has("place")


class Reviewed(Entry):
    """The result of one case."""

    case: str
    clean: bool
    seats: list[str]
    arms: dict[str, Arm]
    merged: int  # the objections that the check took for duplicates
    dismissed: list[Scored]


def failing_probes(run: Run) -> list[Probe]:
    """Those that may show the known bug."""
    return [probe for probe in run.probes.values() if probe.shows in ("regression", "fails")]


class Journal:
    """A finished review. `cured` holds the ids of the failing probes that pass once it is fixed."""

    def __init__(self, case: Case, run: Run, cured: set[str]) -> None:
        self._case = case
        self._run = run
        self._cured = cured

    def result(self) -> Reviewed:
        run = self._run
        firsts = [run.turns[f"find/{seat.role}"] for seat in run.debaters]
        arms = {}
        for number, turn in enumerate(firsts, 1):
            arms[f"Reviewer {number}, first turn"] = self._first_turns([turn])
        arms[POOLED] = self._first_turns(firsts)

        findings = run.verdict.findings
        standing = [self._finding(each) for each in findings if each.status in STANDING]
        arms[FULL] = Arm(findings=standing, calls=run.usage.calls, seconds=run.usage.seconds)
        return Reviewed(
            case=self._case.name,
            clean=self._case.bug is None,
            seats=[seat.tool for seat in run.seats.values()],
            arms=arms,
            merged=sum(len(finding.same) for finding in findings),
            dismissed=[self._finding(each) for each in findings if each.status not in STANDING],
        )

    def _first_turns(self, turns: list[Turn]) -> Arm:
        """Nothing that was said later counts: no merging, no withdrawal and no mended probe."""
        keys = {turn.key for turn in turns}
        findings = []
        for objection in self._run.objections.values():
            raised = objection.history[0]
            if raised.turn in keys:
                probes = self._run.probes_in(raised.turn)
                own = [probe for probe in probes if probe.objection == raised.id]
                findings.append(_scored(raised, self._match([raised], own)))
        seconds = max(turn.seconds or 0 for turn in turns)  # they are taken side by side
        return Arm(findings=findings, calls=len(turns), seconds=seconds)

    def _finding(self, finding: Finding) -> Scored:
        """It matches if any of the objections that it stands for does."""
        ids = (finding.id, *finding.same)
        raised = [self._run.objections[id].history[0] for id in ids]
        finders = {move.role for move in raised}
        probes = self._run.probes_about(*ids)
        own = [probe for probe in probes if self._run.turns[probe.turn].role in finders]
        return _scored(finding, self._match(raised, own))

    def _match(self, raised: list[Move], probes: list[Probe]) -> Match:
        if self._case.bug is None:
            return "unmatched"
        if any(probe.id in self._cured for probe in probes):
            return "probe"
        for place in filter(None, map(self._place_of, raised)):
            if any(place.overlaps(known) for known in self._case.bug.places):
                return "place"
        return "unmatched"

    def _place_of(self, move: Move) -> Place | None:
        """Its first citation that held, which is where the report puts a finding."""
        for cited in citations_of(self._run, move):
            if cited.file and cited.status in ("found", "moved"):
                first = cited.found_at or cited.line
                length = (cited.end_line or cited.line) - cited.line
                return Place(path=cited.file, first=first, last=first + length)
        return None


def _scored(finding: Finding | Move, match: Match) -> Scored:
    return Scored(id=finding.id, title=finding.title, severity=finding.severity, match=match)
