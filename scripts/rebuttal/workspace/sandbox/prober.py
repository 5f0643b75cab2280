"""Runs probes side by side, before and after a change, and says what each shows."""

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rebuttal.model.probes import OUTPUT_BYTES, Probe, ProbeLimits, Shows, Side
from rebuttal.workspace.sandbox import selftest
from rebuttal.workspace.sandbox.copies import Trees
from rebuttal.workspace.sandbox.execution import Execution, Executor
from rebuttal.workspace.sandbox.inventory import Inventory, take_inventory
from rebuttal.workspace.sandbox.protocol import Sandbox
from rebuttal.workspace.sandbox.reach import survey
from rebuttal.workspace.sandbox.trouble import missing_module, trouble_of

# More than is kept is redacted, so that the cut cannot leave half of a secret.
REDACTED_CHARACTERS = 16 * OUTPUT_BYTES


class Prober:
    """Runs the probes of one run. `open` makes one, and only with a tested sandbox."""

    def __init__(self, executor: Executor, trees: Trees, redact: Callable[[str], str]) -> None:
        self.sandbox = executor.sandbox.name
        self._executor = executor
        self._trees = trees
        self._redact = redact
        self._cores = asyncio.Semaphore(os.cpu_count() or 1)

    @classmethod
    async def open(
        cls,
        sandboxes: Sequence[Sandbox],
        trees: Trees,
        *,
        scratch: Path,
        limits: ProbeLimits,
        redact: Callable[[str], str],
        hidden: Iterable[Path] = (),
    ) -> "Prober":
        """Takes the first of `sandboxes` that passes the self-test, or raises NoSandbox."""
        copies = [tree for tree in (trees.before, trees.after) if tree]
        named = [trees.project / os.path.expanduser(folder) for folder in limits.read]
        read = [Path(os.path.normpath(path)) for path in named]
        reach = await asyncio.to_thread(survey, trees.project, copies, read, [scratch, *hidden])
        sandbox = await selftest.choose(sandboxes, reach, scratch)
        return cls(Executor(sandbox, reach, limits, scratch), trees, redact)

    async def inventory(self) -> Inventory:
        """What the sandbox has."""
        return await take_inventory(self._executor, self._trees)

    async def run(self, probe: Probe) -> Probe:
        """The probe with its result. Call it for many at once: they share the cores."""
        after, before = await self._run_both(probe.script, self._trees.before)
        shows, why = _classify(after, before)
        if shows in ("regression", "fails"):
            # Only a regression rests on the side before the change.
            again = self._trees.before if shows == "regression" else None
            after_again, before_again = await self._run_both(probe.script, again)
            if _differ(after, after_again) or _differ(before, before_again):
                shows, why = "broken", "It gave a different result when it was run again."
        return replace(
            probe,
            shows=shows,
            why=self._redact(why),
            after=self._side(after),
            before=self._side(before) if before else None,
        )

    async def _run_both(
        self, script: str, before: Path | None
    ) -> tuple[Execution, Execution | None]:
        if before is None:
            return await self._run_once(script, self._trees.after), None
        async with asyncio.TaskGroup() as group:
            after_run = group.create_task(self._run_once(script, self._trees.after))
            before_run = group.create_task(self._run_once(script, before))
        return after_run.result(), before_run.result()

    async def _run_once(self, script: str, tree: Path) -> Execution:
        async with self._cores:
            try:
                return await self._executor.run(script, tree)
            except OSError as error:
                stopped = f"did not start ({error.strerror})"
                return Execution(exit=None, seconds=0, output="", stopped=stopped)

    def _side(self, execution: Execution) -> Side:
        clean = self._redact(execution.output[-REDACTED_CHARACTERS:])
        output = clean.encode()[-OUTPUT_BYTES:].decode(errors="ignore")
        return Side(exit=execution.exit, seconds=execution.seconds, output=output)


def _classify(after: Execution, before: Execution | None) -> tuple[Shows, str]:
    if trouble := trouble_of(after):
        return "broken", f"It {trouble}."
    if after.exit == 0:
        return "passes", ""
    if trouble := missing_module(after, before):
        return "broken", f"It {trouble}."
    # A program that is missing only before the change is new code, and no fault of the script.
    if before is None or before.exit not in (0, None):
        return "fails", ""
    if trouble := trouble_of(before):
        return "broken", f"Before the change, it {trouble}."
    return "regression", ""


def _differ(first: Execution | None, second: Execution | None) -> bool:
    if first is None or second is None:
        return False
    return bool(trouble_of(second)) or (first.exit == 0) != (second.exit == 0)
