"""Makes the reviews that are not yet finished, in an order that gives no fix away."""

import asyncio
import sys
import time
from pathlib import Path

from filelock import FileLock, Timeout

from rebuttal.errors import RebuttalError
from trials import plants, product, repository
from trials.arms import Journal, failing_probes
from trials.cases import Case, Entry
from trials.product import Seating
from trials.results import Kind, Trial, trials_of
from trials.sandbox import probe_release

PLANTED_CALLS = (2, 4)  # the real reviewer's two turns, and then the judge's two


def say(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


class Runner:
    """Works through some packages' cases with one seating."""

    def __init__(
        self, results: Path, packages: dict[str, list[Case]], kinds: list[Kind], seating: Seating
    ) -> None:
        self._results = results
        self._packages = packages
        self._kinds = kinds
        self._seating = seating
        self._left = {kind: len(self._unfinished(kind)) for kind in kinds}
        self._finished = 0

    def announce(self) -> None:
        """Says how many calls the work will take."""
        seating = self._seating
        calls = {"reviews": (len(seating.reviewers), seating.most_calls), "plants": PLANTED_CALLS}
        least = sum(left * calls[kind][0] for kind, left in self._left.items())
        most = sum(left * calls[kind][1] for kind, left in self._left.items())
        say(f"Reviewers: {', '.join(seating.reviewers)}. Judge: {seating.judge}.")
        say(
            f"Left to review: {self._left.get('reviews', 0)}, and {self._left.get('plants', 0)} "
            f"with false findings. That takes {least} to {most} calls, and any retries."
        )

    async def run(self, jobs: int) -> bool:
        """False findings come only after every real review, which they might otherwise sway."""
        slots = asyncio.Semaphore(jobs)
        for kind in self._kinds:
            work = [self._run_package(name, kind, slots) for name in self._packages]
            if not all(await asyncio.gather(*work)):
                say("Some reviews are not finished. Run the same command again to go on.")
                return False
        return True

    def _unfinished(self, kind: Kind, *packages: str) -> list[Trial]:
        cases = [case for name in packages or self._packages for case in self._packages[name]]
        return [each for each in trials_of(self._results, kind, cases) if not each.is_finished]

    async def _run_package(self, name: str, kind: Kind, slots: asyncio.Semaphore) -> bool:
        """One case at a time, and none after a failure: a later release holds the earlier fixes."""
        lock = FileLock(self._results / "locks" / name.replace("/", "-"), blocking=False)
        try:
            async with slots:
                with lock:
                    for trial in self._unfinished(kind, name):
                        await self._run_trial(trial)
        except Timeout:
            say(f"{name}: another process is working on it.")
        except RebuttalError as error:
            say(f"{name}: {error}")
        else:
            return True
        return False

    async def _run_trial(self, trial: Trial) -> None:
        label = f"{trial.kind}/{trial.case.name}"
        say(f"{label}: started")
        review = {"reviews": self._review, "plants": self._plant}[trial.kind]
        with repository.occupied(trial.place()) as project:
            await asyncio.to_thread(repository.build, trial.case, project)
            trial.finish(await review(trial, project))
        self._finished += 1
        say(f"{label}: finished ({self._finished} of {sum(self._left.values())})")

    async def _review(self, trial: Trial, project: Path) -> Entry:
        case = trial.case
        left_out = repository.not_reviewed(case, project)
        run = await product.review(project, trial.folder / "runs", self._seating, left_out)
        cured = set()
        if case.bug:
            probes = failing_probes(run)
            scripts = [probe.script for probe in probes]
            again = await probe_release(case, case.bug.fixed, project, scripts)
            for probe, on_fixed in zip(probes, again, strict=True):
                if on_fixed.shows == "passes":
                    cured.add(probe.id)
        return Journal(case, run, cured).result()

    async def _plant(self, trial: Trial, project: Path) -> Entry:
        case = trial.case
        seating = plants.seat_planter(case, project, trial.folder, self._seating)
        left_out = repository.not_reviewed(case, project)
        run = await product.review(project, trial.folder / "runs", seating, left_out)
        return plants.fates_in(case, run)
