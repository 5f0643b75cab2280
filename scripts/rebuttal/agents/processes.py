"""Starts a tool in a process group of its own, reads it without blocking, and ends its whole tree."""

import asyncio
import os
import signal
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from rebuttal.agents.environment import SESSION
from rebuttal.agents.launch import Launch
from rebuttal.agents.protocol import Failure

if TYPE_CHECKING:
    import psutil

GRACE = 0.7  # between asking a tree to end and killing it
POLL = 0.05


@asynccontextmanager
async def started(launch: Launch, **streams: Any) -> AsyncIterator[asyncio.subprocess.Process]:
    """A running tool. However the block ends, nothing of its process group is left."""
    since = time.time()
    try:
        process = await asyncio.create_subprocess_exec(
            *launch.argv, cwd=launch.folder, env=launch.env, start_new_session=True, **streams
        )
    except OSError as error:
        raise Failure("missing", f"{error.filename or launch.argv[0]}: {error.strerror}") from None
    try:
        yield process
    finally:
        tree = []
        try:
            if process.returncode is None:
                tree = _marked(since, {name: launch.env[name] for name in (SESSION, "DEBATE_TURN")}, process.pid)
                _signal(process.pid, tree, signal.SIGTERM)
                await _exit_of(process)
        finally:
            _signal(process.pid, tree, signal.SIGKILL)
            await _exit_of(process)


async def _exit_of(process: asyncio.subprocess.Process) -> None:
    # Not process.wait(): that also waits for pipes, which a grandchild may hold.
    deadline = time.monotonic() + GRACE
    while process.returncode is None and time.monotonic() < deadline:
        await asyncio.sleep(0.005)


def _signal(group: int | None, processes: "list[psutil.Process]", number: int) -> None:
    if group:
        with suppress(OSError):
            os.killpg(group, number)
    for process in processes:
        with suppress(Exception):  # it has ended already
            process.send_signal(number)


def _marked(since: float, marks: dict[str, str], root: int | None = None) -> "list[psutil.Process]":
    """Our processes: those that carry `marks`, which finds one that left its group, and those below `root`."""
    import psutil

    found = []
    with suppress(psutil.Error):
        found += psutil.Process(root).children(recursive=True) if root else []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            # Start times are derived from the boot time, which is known only to the second.
            if process.create_time() > since - 2 and marks.items() <= process.environ().items():
                found.append(process)
    return found


def end_strays(session: str, since: float) -> None:
    """Kills whatever a session started and left running."""
    import psutil

    strays = _marked(since, {SESSION: session})
    for stray in list(strays):
        with suppress(psutil.Error):
            strays += stray.children(recursive=True)
    _signal(None, strays, signal.SIGKILL)


def is_alive(pid: int, since: float) -> bool:
    """Whether the process that had this id at `since` still runs."""
    import psutil

    try:
        process = psutil.Process(pid)
        return process.create_time() < since + 2 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


async def converse(
    launch: Launch,
    prompt: bytes,
    sinks: tuple[Callable[[bytes], None], Callable[[bytes], None]],
    enough: Callable[[float], bool],
    stdout_to_file: bool = False,
) -> int | None:
    """Runs a tool on `prompt`, passing its output and its errors to `sinks`.

    Returns its exit status, or None once `enough(seconds of silence)` says that we need not wait for one.
    """
    loop = asyncio.get_running_loop()
    woken = asyncio.Event()
    with ExitStack() as stack:
        # A file, so that the whole prompt is there at once and ends, whenever the tool chooses to read it.
        stdin = stack.enter_context(tempfile.TemporaryFile(dir=launch.scratch))
        stdin.write(prompt)
        stdin.seek(0)
        channels = [_file(launch) if stdout_to_file else os.pipe(), os.pipe()]
        for ours, theirs in channels:
            # We keep the writing ends open too: the tool's exit ends the call, never the end of its output.
            stack.callback(os.close, ours)
            stack.callback(os.close, theirs)
            os.set_blocking(ours, False)
        for ours, _ in channels[stdout_to_file:]:
            loop.add_reader(ours, woken.set)
            stack.callback(loop.remove_reader, ours)
        async with started(launch, stdin=stdin, stdout=channels[0][1], stderr=channels[1][1]) as process:
            exited = asyncio.ensure_future(process.wait())
            exited.add_done_callback(lambda _: woken.set())
            stack.callback(exited.cancel)
            silence = 0.0
            while True:
                status = process.returncode
                woken.clear()
                if any([_read(ours, sink) for (ours, _), sink in zip(channels, sinks, strict=True)]):  # noqa: C419
                    silence = 0.0
                    woken.set()
                elif status is not None:
                    return status
                if enough(silence):
                    return status
                timer = loop.call_later(POLL, woken.set)
                await asyncio.sleep(0)
                await woken.wait()
                timer.cancel()
                silence += POLL


def _file(launch: Launch) -> tuple[int, int]:
    theirs, path = tempfile.mkstemp(dir=launch.scratch)
    ours = os.open(path, os.O_RDONLY)
    os.unlink(path)
    return ours, theirs


def _read(descriptor: int, sink: Callable[[bytes], None]) -> bool:
    try:
        data = os.read(descriptor, 2**18)
    except BlockingIOError:
        return False
    if data:
        sink(data)
    return bool(data)
