"""Runs one script once in a sandbox, holds it to its limits, and leaves nothing running."""

import asyncio
import os
import re
import secrets
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from rebuttal.model.probes import MEGABYTE, ProbeLimits
from rebuttal.workspace.sandbox.dependencies import moved
from rebuttal.workspace.sandbox.family import MARK, Family
from rebuttal.workspace.sandbox.protocol import SCRIPT, Cell, Sandbox
from rebuttal.workspace.sandbox.reach import Reach

POLL = 0.1
SETUP_SECONDS = 120
# Tools that would otherwise wait for a network, or for a person.
SETTINGS = {
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "NO_COLOR": "1",
    "CI": "true",
    "PYTHONUNBUFFERED": "1",
    "CARGO_NET_OFFLINE": "true",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
}

# Outside the sandbox. Its input is a pipe from us, which closes however we end, even by kill -9.
KEEPER = """
exec 3<&0
(trap '' HUP INT TERM; read _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
"""
# Inside the sandbox. It reports the script's status itself, since a sandbox that fails to start
# exits 1 as a failing test does. Then it stays, so that the files can be measured a last time.
# tar takes half the time of cp. The ulimits only catch what is too quick for the watch outside.
WARDEN = f"""
pristine=$1 top=$2 script=$3 kilobytes=$4 tasks=$5
set -o pipefail
cd "$top" && tar -C "$pristine" -cf - . | tar -xf - --no-same-owner || exit
ulimit -c 0; ulimit -f "$kilobytes" -u "$tasks" 2>/dev/null
trap : HUP INT TERM
echo "${MARK} began"
bash -c 'exec 9>&2
command_not_found_handle() {{ echo "$0: $1: command not found" >&9; return 127; }}
. "$0"' "$script"
echo "${MARK} ended $?"
exec sleep 10
"""


@dataclass(frozen=True, kw_only=True)
class Execution:
    """How one run of a script went."""

    exit: int | None
    seconds: float
    output: str
    stopped: str = ""  # why it did not reach its own end, as in "ran for more than 60 s"


class Transcript:
    """What a sandbox has printed so far, with the warden's two lines picked out of it."""

    def __init__(self, mark: str) -> None:
        self._began = f"{mark} began\n".encode()
        self._ended = re.compile(rf"{mark} ended (\d+)\n".encode())
        self.printed = bytearray()
        self.began_at: float | None = None
        self.exit: int | None = None

    async def read(self, stream: asyncio.StreamReader, most: int) -> None:
        """Reads until the script ends, the sandbox dies, or there are more than `most` bytes."""
        while len(self.printed) <= most and (chunk := await stream.read(2**16)):
            recent = max(0, len(self.printed) - 100)
            self.printed += chunk
            if self.began_at is None and self._began in self.printed:
                self.began_at = time.monotonic()
                self.printed = self.printed.partition(self._began)[2]
                recent = 0
            if ended := self._ended.search(self.printed, recent):
                self.exit = int(ended[1])
                self.printed = self.printed[: ended.start()]
                return

    @property
    def seconds(self) -> float:
        """How long the script has run, without the time that the sandbox took to start."""
        if self.began_at is None:
            return 0
        return time.monotonic() - self.began_at


@dataclass(frozen=True)
class Executor:
    """Runs scripts in one kind of sandbox, each on a fresh copy of a tree."""

    sandbox: Sandbox
    reach: Reach
    limits: ProbeLimits
    scratch: Path

    async def run(self, script: str, tree: Path) -> Execution:
        """Runs `script` from the top of a copy of `tree`."""
        project = str(self.reach.project)
        async with self._folder() as folder:
            with self.sandbox.cell(self.reach, tree, folder) as cell:
                script = _respelled(script, project, str(cell.top))
                (folder / SCRIPT).write_text(script, encoding="utf-8", errors="replace")
                transcript, seconds, stopped = await self._run_in(cell, folder)
        output = transcript.printed.decode(errors="replace").replace(str(cell.script), SCRIPT)
        return Execution(
            exit=None if stopped else transcript.exit,
            seconds=round(seconds, 2),
            output=_respelled(output, str(cell.top), project),
            stopped=stopped,
        )

    @asynccontextmanager
    async def _folder(self) -> AsyncIterator[Path]:
        folder = tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True)
        try:
            yield Path(folder.name)
        finally:
            await asyncio.to_thread(folder.cleanup)

    async def _run_in(self, cell: Cell, folder: Path) -> tuple[Transcript, float, str]:
        mark = secrets.token_hex(8)
        transcript = Transcript(mark)
        command = ["/bin/sh", "-c", KEEPER, "sh", *cell.launcher, *self._warden(cell, mark)]
        async with Family.started(command, cell.launcher_env, folder, mark) as family:
            reading = asyncio.create_task(transcript.read(family.output, self.limits.printed))
            try:
                return transcript, *await self._watch(cell, family, transcript, reading)
            finally:
                reading.cancel()

    async def _watch(
        self, cell: Cell, family: Family, transcript: Transcript, reading: asyncio.Task[None]
    ) -> tuple[float, str]:
        """Waits for the script's end or a limit. Returns its time, and why it was stopped."""
        deadline = time.monotonic() + SETUP_SECONDS
        while True:
            ended, _ = await asyncio.wait([reading], timeout=POLL)
            seconds = transcript.seconds
            if transcript.began_at is None:
                if ended or time.monotonic() > deadline:
                    return 0, "did not start, because its sandbox failed"
                continue
            if len(transcript.printed) > self.limits.printed:
                return seconds, f"printed more than {self.limits.printed / MEGABYTE:g} MB"
            if excess := await asyncio.to_thread(self._excess, cell, family):
                return seconds, excess
            if ended:
                return seconds, "ended its own sandbox" if transcript.exit is None else ""
            if seconds > self.limits.timeout:
                return seconds, f"ran for more than {self.limits.timeout:g} s"

    def _excess(self, cell: Cell, family: Family) -> str:
        processes = family.members()
        most = self.limits.memory
        if len(processes) > self.limits.processes:
            return f"started more than {self.limits.processes} processes"
        if family.memory() > most * MEGABYTE:
            return f"used more than {most} MB of memory"
        if cell.written(processes) > most * MEGABYTE:
            return f"kept more than {most} MB of files"
        return ""

    def _warden(self, cell: Cell, mark: str) -> list[str]:
        variables = SETTINGS | {
            MARK: mark,
            "HOME": str(cell.home),
            "TMPDIR": str(cell.tmp),
            "PATH": self._search_path(self.reach.path, cell),
        }
        if self.reach.python_path:
            variables["PYTHONPATH"] = self._search_path(self.reach.python_path, cell)
        kilobytes = 2 * self.limits.memory * 1024
        # The kernel counts threads, and may count all of the user's.
        tasks = 16 * (self.limits.processes + len(psutil.pids()))
        return [
            "/usr/bin/env",
            "-i",
            *(f"{name}={value}" for name, value in variables.items()),
            *("bash", "-c", WARDEN, "sandbox"),
            *map(str, (cell.pristine, cell.top, cell.script, kilobytes, tasks)),
        ]

    def _search_path(self, folders: tuple[Path, ...], cell: Cell) -> str:
        return os.pathsep.join(str(moved(each, self.reach.project, cell.top)) for each in folders)


def _respelled(text: str, old: str, new: str) -> str:
    """`text`, with each path that starts at the folder `old` starting at `new`."""
    whole_path = rf"{re.escape(old)}(?<![\w.-]{re.escape(old)})(?![\w-])"
    return re.sub(whole_path, lambda _: new, text)
