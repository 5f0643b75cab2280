"""Gives each script in a batch of turns its id and its objection, and has it run."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace

from rebuttal.engine.clock import stop
from rebuttal.model.events import Batch, Turn
from rebuttal.model.objections import Move
from rebuttal.model.probes import PROBES_A_TURN, SCRIPT_BYTES, Probe
from rebuttal.model.replies import Marker
from rebuttal.model.run import Run
from rebuttal.text.comparing import same_words
from rebuttal.workspace.sandbox.inventory import Inventory
from rebuttal.workspace.sandbox.prober import Prober


class Probes:
    """Runs the probes of one session. With no `prober`, each is recorded as not run."""

    def __init__(
        self,
        run: Run,
        prober: Prober | None = None,
        inventory: Inventory | None = None,
        lack: str = "",  # why there is no prober, although probes are on
    ) -> None:
        self.inventory = inventory  # what the sandbox has
        self._run = run
        self._prober = prober
        self._lack = lack

    async def settle(self, batch: Batch, turns: Sequence[Turn]) -> Batch:
        """The batch with the probes of its turns, and their results."""
        written: list[Probe] = []
        for turn in turns:
            first = len(self._run.probes) + len(written) + 1
            written += self._written_in(turn, batch.moves, first)
        return await self._with_results(batch, written)

    async def again(self, key: str, saved: Sequence[Probe]) -> Batch:
        """A batch of saved probes, with the results that they have now."""
        unrun = []
        for probe in saved:
            blank = replace(probe, shows="not_run", why="", before=None, after=None)
            unrun.append(replace(blank, at_first=probe.failure))
        return await self._with_results(Batch(key=key), unrun)

    async def _with_results(self, batch: Batch, probes: Sequence[Probe]) -> Batch:
        tasks = [asyncio.create_task(self._result_of(probe)) for probe in probes]
        try:
            batch = replace(batch, probes=list(await asyncio.gather(*tasks)))
        finally:
            await stop(tasks)
        return replace(batch, warning=self._warning(batch))

    def _warning(self, batch: Batch) -> str | None:
        """It is given once. A change in which nobody found a fault had nothing to probe."""
        is_clean = self._run.request.change and not (batch.moves or batch.probes)
        if not self._lack or self._lack in self._run.warnings or is_clean:
            return None
        return self._lack

    async def _result_of(self, probe: Probe) -> Probe:
        if self._prober is None:
            why = "There was no sandbox for it." if self._lack else "Probes are off."
            return replace(probe, why=why)
        if probe.why:
            return probe
        return await self._prober.run(probe)

    def _written_in(self, turn: Turn, moves: Sequence[Move], first: int) -> list[Probe]:
        """Each belongs to the objection that it names, else to the one last dealt with above it."""
        titles = self._titles(turn.role, moves)
        broken = to_mend(self._run, turn.role, turn.key)
        probes: list[Probe] = []
        above = None
        for marker in turn.markers:
            if marker.kind == "objection":
                above = titles.get(same_words(marker.text))
            elif marker.kind != "probe" and marker.target:
                above = _named_by(marker, self._run.objections)
            elif marker.kind == "probe":
                about = _named_by(marker, self._run.objections) or above
                probe = Probe(
                    id=f"P{first + len(probes)}",
                    turn=turn.key,
                    objection=about,
                    script=marker.text,
                    why=_why_not(marker.text, place=len(probes)),
                )
                probes.append(_as_a_mend(probe, broken))
        return probes

    def _titles(self, role: str, moves: Sequence[Move]) -> dict[str, str]:
        """The ids of a speaker's objections, old and new, by their titles."""
        raised = [objection.history[0] for objection in self._run.objections.values()]
        raised += [move for move in moves if move.action == "raise"]
        return {same_words(move.title): move.id for move in raised if move.role == role}


def to_mend(run: Run, role: str, key: str) -> list[Probe]:
    """The broken probes of a seat's last turn before the new one, `key`."""
    earlier = [turn for turn in run.said if turn.role == role and turn.key != key]
    if not earlier:
        return []
    return [probe for probe in run.probes_in(earlier[-1].key) if probe.needs_mending]


def _as_a_mend(probe: Probe, broken: list[Probe]) -> Probe:
    """Takes from `broken` the probe that this one replaces, if there is one."""
    fitting = [old for old in broken if old.objection == probe.objection]
    if not fitting and probe.objection is None:
        fitting = broken
    if probe.why or not fitting:
        return probe
    old = fitting[0]
    broken.remove(old)
    return replace(probe, objection=old.objection, mends=old.id)


def _named_by(marker: Marker, objections: Collection[str]) -> str | None:
    return marker.target if marker.target in objections else None


def _why_not(script: str, place: int) -> str:
    if place >= PROBES_A_TURN:
        return f"Its turn had more than {PROBES_A_TURN} probes."
    if len(script.encode()) > SCRIPT_BYTES:
        return f"It is longer than {SCRIPT_BYTES // 1024} KB."
    return ""
