"""What a report says of a probe. Nothing here calls a result a proof: a script can be rigged."""

from collections.abc import Iterable
from dataclasses import dataclass

from rebuttal.model.probes import Probe, Side
from rebuttal.model.run import Run

WHAT_A_PROBE_SHOWS = "A probe shows what its script tests and no more, so read the script."
MOST_IN_BRIEF = 3
RESULTS = {  # the worst first
    "regression": "shows a regression",
    "fails": "failed",
    "passes": "passed",
    "broken": "is broken",
    "not_run": "was not run",
}


@dataclass(frozen=True)
class ToldProbe:
    """A probe in words, with what is folded beneath them."""

    shows: str
    summary: str
    script: str
    outputs: dict[str, str]  # by caption
    saved: str  # the script's path


def tell(run: Run, ids: Iterable[str]) -> list[ToldProbe]:
    """Some probes as every view lays them out, with regressions first."""
    probes = [run.probes[id] for id in ids]
    probes.sort(key=lambda probe: list(RESULTS).index(probe.shows))
    return [_told(run, probe) for probe in probes]


def _told(run: Run, probe: Probe) -> ToldProbe:
    outputs = {}
    if probe.after:
        where = "After the change" if probe.before else "Output"
        outputs[_caption(where, probe.after)] = probe.after.output
    if probe.before and not probe.before.passed:
        outputs[_caption("Before the change", probe.before)] = probe.before.output
    return ToldProbe(
        shows=probe.shows,
        summary=f"Probe {outcome(probe)} Written by {run.name(run.turns[probe.turn].role)}.",
        script=probe.script,
        outputs={caption: text.rstrip() or "(no output)" for caption, text in outputs.items()},
        saved=f"{run.path}/{probe.file}",
    )


def _caption(where: str, side: Side) -> str:
    ending = "stopped" if side.exit is None else f"exit {side.exit}"
    return f"{where} ({ending}, {side.seconds:.1f} s)"


def outcome(probe: Probe) -> str:
    """As in "P1 for O2 passed", with any reason."""
    name = f"{probe.id} for {probe.objection}" if probe.objection else probe.id
    result = RESULTS[probe.shows]
    if probe.shows == "fails" and probe.before:
        result = "failed both before the change and after it"
    return f"{name} {result}. {probe.why}".rstrip()


def in_brief(run: Run) -> list[str]:
    """A line for each of the probes with the worst results."""
    probes = sorted(run.probes.values(), key=lambda probe: list(RESULTS).index(probe.shows))
    lines = [f"Probe {outcome(probe)}" for probe in probes[:MOST_IN_BRIEF]]
    if probes[MOST_IN_BRIEF:]:
        lines.append(f"The whole report has all {len(probes)} probes.")
    return lines


def regression(run: Run, ids: Iterable[str]) -> str:
    """What a finding with these probes says first. Empty unless one shows a regression."""
    showing = [id for id in ids if run.probes[id].shows == "regression"]
    if not showing:
        return ""
    names = " and probe ".join(showing)
    return (
        f"**Regression:** probe {names} passed before the change and failed after it, twice over."
    )


def caveats(run: Run, ids: Iterable[str]) -> list[str]:
    """What a reader must know in order to weigh the results of these probes."""
    if not any(run.probes[id].after for id in ids):
        return []
    lines = [WHAT_A_PROBE_SHOWS]
    change = run.request.change
    if change and change.manifests:
        lines.append(
            f"The change alters the dependencies ({', '.join(change.manifests[:5])}), but both "
            "sides were probed with those that are installed today."
        )
    return lines
