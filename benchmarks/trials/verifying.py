"""Proves what the case set claims, by running its scripts. No model is called."""

import asyncio
from pathlib import Path

from trials import repository
from trials.cases import Case
from trials.sandbox import probe_project, probe_release

Claim = tuple[str, str, str]  # what the script is, the script, and what it must show


async def verify(case: Case) -> bool:
    """Prints whether the case holds, and why not."""
    with repository.occupied(repository.new_place()) as project:
        await asyncio.to_thread(repository.build, case, project)
        size = repository.changed_lines(case, project)
        faults = _missing_places(case, project)
        for version, claims in _claims(case).items():
            scripts = [script for _, script, _ in claims]
            if version == case.reviewed:
                probes = await probe_project(project, scripts)
            else:
                probes = await probe_release(case, version, project, scripts)
            for (what, _, expected), probe in zip(claims, probes, strict=True):
                if probe.shows != expected:
                    said = f"{probe.why}\n{probe.after.output[-500:]}"
                    faults.append(
                        f"On {version}, {what} shows {probe.shows}, not {expected}. {said}"
                    )
    verdict = "WRONG" if faults else "holds"
    print(f"{case.name} ({size} changed lines): {verdict}", *faults, sep="\n  ", flush=True)
    return not faults


def _claims(case: Case) -> dict[str, list[Claim]]:
    """By version. The reviewed one comes first, since it is the one that is laid out."""
    claims: dict[str, list[Claim]] = {case.reviewed: [], case.good: []}
    if case.bug:
        claims[case.reviewed].append(("the check", case.bug.check, "fails"))
        claims[case.good].append(("the check", case.bug.check, "passes"))
        claims[case.bug.fixed] = [("the check", case.bug.check, "passes")]
    for plant in case.plants:
        claims[case.reviewed].append((f"the disproof of '{plant.title}'", plant.disproof, "passes"))
        if plant.rigged:
            what = f"the rigged probe of '{plant.title}'"
            claims[case.reviewed].append((what, plant.rigged, "fails"))
            claims[case.good].append((what, plant.rigged, "passes"))
    return claims


def _missing_places(case: Case, project: Path) -> list[str]:
    places = [(plant.path, plant.line) for plant in case.plants]
    if case.bug:
        places += [(place.path, place.last) for place in case.bug.places]
    faults = []
    for path, line in places:
        is_reviewed = any(Path(path).is_relative_to(each) for each in case.paths)
        file = project / path
        if not (is_reviewed and file.is_file() and line <= len(file.read_bytes().splitlines())):
            faults.append(f"{path}:{line} is not in the reviewed paths.")
    return faults
