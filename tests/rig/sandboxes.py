"""A home and a project of the test's own, and the real sandboxes to probe them in."""

import asyncio
import os
import shutil
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from rebuttal.model.probes import Probe, ProbeLimits
from rebuttal.text.redact import Redactor
from rebuttal.workspace.sandbox.bubblewrap import Bubblewrap
from rebuttal.workspace.sandbox.copies import Trees
from rebuttal.workspace.sandbox.execution import Executor
from rebuttal.workspace.sandbox.prober import Prober
from rebuttal.workspace.sandbox.reach import survey
from rebuttal.workspace.sandbox.srt import Srt

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
SRT = CACHE / "rebuttal-rig/srt/node_modules/.bin/srt"
PATH = os.environ["PATH"]


def program(name):
    """Where a program is on this machine. The test is skipped without it."""
    path = shutil.which(name, path=PATH)
    if not path:
        pytest.skip(f"{name} is not installed: see tests/rig/install-sandboxes")
    return path


def programs_for(kind):
    """What must be on PATH for a kind of sandbox to work."""
    if kind == "bubblewrap":
        return [program("bwrap")]
    needs = [str(SRT), "node", "rg"]
    if sys.platform == "linux":
        needs += ["bwrap", "socat"]
    return [program(name) for name in needs]


class Unguarded(Srt):
    """srt's folders without srt, to show what a test's script does when nothing stops it."""

    name = "unguarded"

    @contextmanager
    def cell(self, reach, tree, folder):
        with super().cell(reach, tree, folder) as cell:
            yield replace(cell, launcher=[])


class Bench:
    """A project under a home folder, with a pristine copy of it from before and after a change."""

    def __init__(self, folder, kind):
        self.folder = Path(folder).resolve()
        self.home, self.bin, self.scratch = (self.folder / n for n in ("home", "bin", "scratch"))
        self.project = self.home / "code/my app"
        self.before, self.after = self.scratch / "before", self.scratch / "after"
        for path in (self.project, self.bin, self.before, self.after):
            path.mkdir(parents=True)
        self.env = {"HOME": str(self.home), "PATH": str(self.bin)}
        programs = programs_for(kind)
        self.install(*programs)
        self.sandbox = {"bubblewrap": Bubblewrap, "srt": Srt}[kind](programs[0])

    def install(self, *programs):
        for path in map(Path, programs):
            if not (self.bin / path.name).exists():
                (self.bin / path.name).symlink_to(path)

    def write(self, name, text, before=None):
        """A tracked file. It is the same on both sides unless `before` is given."""
        put(self.project / name, text)
        put(self.after / name, text)
        put(self.before / name, text if before is None else before)

    async def open(self, has_before=True, hidden=(), **limits):
        before = self.before if has_before else None
        return await Prober.open(
            [self.sandbox],
            Trees(project=self.project, after=self.after, before=before),
            scratch=self.scratch,
            limits=ProbeLimits(**limits),
            redact=Redactor(),
            hidden=hidden,
        )

    def probes(self, *scripts, **options):
        async def run():
            prober = await self.open(**options)
            probes = [Probe(id="P1", turn="turn", script=script) for script in scripts]
            return await asyncio.gather(*map(prober.run, probes))

        return asyncio.run(run())

    def probe(self, script, **options):
        return self.probes(script, **options)[0]

    def unguarded(self, script):
        """Runs one of the test's own scripts with no sandbox. A Prober would refuse to."""
        reach = survey(self.project, [self.after], [], [])
        executor = Executor(Unguarded(str(SRT)), reach, ProbeLimits(), self.scratch)
        return asyncio.run(executor.run(script, self.after))


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if text.startswith("#!"):
        path.chmod(0o755)
    return path


def running(word):
    """The live processes that have `word` as an argument."""
    found = psutil.process_iter(["cmdline"])
    return [process for process in found if word in (process.info["cmdline"] or [])]
