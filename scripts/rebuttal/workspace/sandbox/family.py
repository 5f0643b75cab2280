"""Keeps track of every process that a sandbox starts, in order to measure them and end them."""

import asyncio
import os
import signal
import subprocess
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

MARK = "PROBE_ID"  # in a script's environment; it tells a process that has left its parent
PATIENCE = 5  # seconds for killed processes to go


class Family:
    """A process and all that descends from it."""

    def __init__(self, pid: int, output: asyncio.StreamReader, mark: str) -> None:
        self.output = output
        self._pid = pid
        self._mark = mark
        self._root = psutil.Process(pid)
        self._known = [self._root]

    @classmethod
    @asynccontextmanager
    async def started(
        cls, command: list[str], env: Mapping[str, str], folder: Path, mark: str
    ) -> AsyncIterator["Family"]:
        """Starts a command with a pipe from us as its input. However the block ends, so does it."""
        output = asyncio.StreamReader()
        # Not asyncio's subprocess: cancelled as it starts, that kills only the first process.
        with subprocess.Popen(
            command,
            env=env,
            cwd=folder,
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            family = cls(process.pid, output, mark)
            pipe = None
            try:
                pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
                    lambda: asyncio.StreamReaderProtocol(output), process.stdout
                )
                yield family
            finally:
                if pipe:
                    pipe.close()
                await family._end()

    def members(self) -> list[psutil.Process]:
        """Those that are alive now, eldest first, with any whose parent has since ended."""
        found = list(self._known)
        with suppress(psutil.Error):
            found += self._root.children(recursive=True)
        self._known = [process for process in dict.fromkeys(found) if _is_alive(process)]
        return self._known

    def memory(self) -> int:
        """The bytes that the members last seen hold in memory."""
        total = 0
        for process in self._known:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    async def _end(self) -> None:
        doomed = self.members() + self._strays()
        with suppress(OSError):
            os.killpg(self._pid, signal.SIGKILL)
        for process in doomed:
            with suppress(psutil.Error):
                process.kill()
        deadline = time.monotonic() + PATIENCE
        while any(map(_is_alive, doomed)) and time.monotonic() < deadline:
            await asyncio.sleep(0.005)

    def _strays(self) -> list[psutil.Process]:
        """Daemons, on a system with no namespace to hold them."""
        strays = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                is_younger = process.create_time() >= self._root.create_time()
                if is_younger and process.environ().get(MARK) == self._mark:
                    strays.append(process)
        return strays


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
