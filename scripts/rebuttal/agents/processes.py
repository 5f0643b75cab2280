"""Starts a tool in a process group of its own, and sees to it that its whole tree ends."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import IO, Any

import psutil

from rebuttal.agents.environment import SESSION, TURN
from rebuttal.agents.launch import Launch
from rebuttal.agents.protocol import Failure

GRACE = 0.7  # seconds between asking a tree to end and killing it
CLOCK_SLACK = 2  # a start time is derived from the boot time, which is known only to the second

# Reads a process group's id, waits for the end of its input, and runs its arguments on that id.
WATCHER = 'read group; read _; exec "$@" "$group"'
# The launcher may have put our dependencies on sys.path, where a new Python would not look.
RUN_MODULE = (
    "import json, runpy, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__')"
)


def module_command(module: str) -> list[str]:
    """The command that runs one of our modules as a program."""
    path = [os.path.abspath(folder) for folder in sys.path]
    return [sys.executable, "-P", "-B", "-c", RUN_MODULE, json.dumps(path), module]


@asynccontextmanager
async def started(launch: Launch, **streams: Any) -> AsyncIterator[asyncio.subprocess.Process]:
    """A running tool. However the block ends, even by our own death, its tree ends too."""
    since = time.time()
    with _watched(launch.env[SESSION], since) as lifeline:
        try:
            process = await asyncio.create_subprocess_exec(
                *launch.argv, cwd=launch.folder, env=launch.env, start_new_session=True, **streams
            )
        except OSError as error:
            program = error.filename or launch.argv[0]
            raise Failure("missing", f"{program}: {error.strerror}") from None
        try:
            with suppress(BrokenPipeError):
                lifeline.write(b"%d\n" % process.pid)
            yield process
        finally:
            marks = {SESSION: launch.env[SESSION], TURN: launch.env[TURN]}
            await _end_tree(process, marks, since)


@contextmanager
def _watched(session: str, since: float) -> Iterator[IO[bytes]]:
    """A pipe to a watcher, which runs reaper.py if this process dies and so closes the pipe.

    The watcher is a shell because one starts in a millisecond, and it is hardly ever needed.
    """
    reaper = [*module_command("rebuttal.agents.reaper"), session, str(since)]
    with subprocess.Popen(
        ["/bin/sh", "-c", WATCHER, "watcher", *reaper],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        cwd="/",
        start_new_session=True,
    ) as watcher:
        assert watcher.stdin is not None
        try:
            yield watcher.stdin
        finally:
            watcher.kill()


async def _end_tree(
    process: asyncio.subprocess.Process, marks: Mapping[str, str], since: float
) -> None:
    tree: list[psutil.Process] = []
    try:
        if process.returncode is None:
            tree = _below(process.pid) + _marked(marks, since)
            _signal_group(process.pid, signal.SIGTERM)
            _signal_each(tree, signal.SIGTERM)
            await _exit_of(process)
    finally:
        _signal_group(process.pid, signal.SIGKILL)
        _signal_each(tree, signal.SIGKILL)
        await _exit_of(process)


async def _exit_of(process: asyncio.subprocess.Process) -> None:
    # Not process.wait(): that also waits for pipes, which a grandchild may hold.
    deadline = time.monotonic() + GRACE
    while process.returncode is None and time.monotonic() < deadline:
        await asyncio.sleep(0.005)


def end_group(group: int) -> None:
    """Kills a process group, and all that descends from its leader."""
    tree = _below(group)
    _signal_group(group, signal.SIGKILL)
    _signal_each(tree, signal.SIGKILL)


def end_strays(session: str, since: float) -> None:
    """Kills whatever a session started and left running. It never raises."""
    strays = _marked({SESSION: session}, since)
    for stray in list(strays):
        strays += _below(stray.pid)
    _signal_each(strays, signal.SIGKILL)


def is_alive(pid: int, since: float) -> bool:
    """Whether the process that had this id at `since` still runs."""
    with _whatever_psutil_raises():
        process = psutil.Process(pid)
        is_the_same = process.create_time() < since + CLOCK_SLACK
        return is_the_same and process.status() != psutil.STATUS_ZOMBIE
    return False


def _whatever_psutil_raises() -> suppress:
    """Clean-up must never fail a run, and on macOS psutil can raise even SystemError."""
    return suppress(Exception)


def _below(pid: int) -> list[psutil.Process]:
    with _whatever_psutil_raises():
        return psutil.Process(pid).children(recursive=True)
    return []


def _marked(marks: Mapping[str, str], since: float) -> list[psutil.Process]:
    """The processes with `marks` in their environment, which finds one that left its group."""
    pids: list[int] = []
    with _whatever_psutil_raises():
        pids = psutil.pids()
    found = []
    for pid in pids:
        with _whatever_psutil_raises():
            process = psutil.Process(pid)
            is_recent = process.create_time() > since - CLOCK_SLACK
            if is_recent and marks.items() <= process.environ().items():
                found.append(process)
    return found


def _signal_group(group: int, number: int) -> None:
    with suppress(OSError):  # it has ended already
        os.killpg(group, number)


def _signal_each(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with _whatever_psutil_raises():
            process.send_signal(number)
