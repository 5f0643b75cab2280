"""Opens the sandbox for a session's probes, or says why there is none."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from rebuttal.agents.scratch import scratch_folder
from rebuttal.engine.probes import Probes
from rebuttal.errors import UsageError
from rebuttal.model.probes import ProbeLimits
from rebuttal.model.run import Run
from rebuttal.text.redact import Redactor
from rebuttal.workspace.sandbox.copies import Trees, copy_trees
from rebuttal.workspace.sandbox.prober import Prober
from rebuttal.workspace.sandbox.protocol import NoSandbox
from rebuttal.workspace.sandbox.selftest import installed


@dataclass(frozen=True)
class SandboxHealth:
    """Whether probes can run on this machine."""

    name: str | None  # of the sandbox that passed the self-test
    fix: str | None = None


@asynccontextmanager
async def probing(
    run: Run, limits: ProbeLimits, redact: Redactor, session: str
) -> AsyncIterator[Probes]:
    """What runs a session's probes. Where there is no sandbox, the run goes on with a warning."""
    if not run.request.probes:
        yield Probes(run)
        return
    with scratch_folder(session) as scratch:
        try:
            prober = await _open(run, limits, redact, scratch)
            probes = Probes(run, prober, await prober.inventory())
        except (NoSandbox, UsageError, OSError) as error:
            probes = Probes(run, lack=redact(f"Probes cannot run. {error}"))
        yield probes


async def _open(run: Run, limits: ProbeLimits, redact: Redactor, scratch: Path) -> Prober:
    request, runs = run.request, Path(run.path).parent
    sandboxes = installed(Path(request.project or request.folder))
    trees = await _copied(run, runs, scratch)
    return await Prober.open(
        sandboxes, trees, scratch=scratch, limits=limits, redact=redact, hidden=[runs]
    )


async def _copied(run: Run, runs: Path, scratch: Path) -> Trees:
    work = asyncio.to_thread(copy_trees, run.request.readable, run.request.change, runs, scratch)
    copying = asyncio.create_task(work)
    try:
        return await asyncio.shield(copying)
    finally:
        await asyncio.wait([copying])  # a thread cannot be cancelled, and it writes in `scratch`


async def examine_sandbox() -> SandboxHealth:
    """Gives the sandboxes their self-test, in an empty project."""
    with scratch_folder(os.urandom(8).hex()) as scratch:
        trees = copy_trees(None, None, scratch, scratch)
        try:
            sandboxes = installed(Path.cwd())
            prober = await Prober.open(
                sandboxes, trees, scratch=scratch, limits=ProbeLimits(), redact=Redactor()
            )
        except NoSandbox as error:
            return SandboxHealth(None, str(error))
    return SandboxHealth(prober.sandbox)
