"""Gives a tool its prompt and reads what it prints, without ever blocking on it."""

import asyncio
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rebuttal.agents.launch import Launch
from rebuttal.agents.processes import started

POLL = 0.05  # seconds

Sink = Callable[[bytes], None]


@dataclass(frozen=True)
class Channel:
    """One of a tool's output streams: the end that it writes, and the end that we read."""

    ours: int
    theirs: int
    sink: Sink

    def pass_on(self) -> bool:
        """Gives the sink what has come, and says whether anything had."""
        try:
            data = os.read(self.ours, 2**18)
        except BlockingIOError:
            return False
        if data:
            self.sink(data)
        return bool(data)


async def converse(
    launch: Launch,
    prompt: bytes,
    stdout: Sink,
    stderr: Sink,
    enough: Callable[[float], bool],
    stdout_to_file: bool = False,
) -> int | None:
    """Runs a tool on `prompt`, and returns its exit status.

    Returns None once `enough(seconds of silence)` says that we need not wait for its exit.
    """
    woken = asyncio.Event()
    with ExitStack() as stack:
        # A file, so that the whole prompt is there and ends, whenever the tool chooses to read it.
        stdin = stack.enter_context(tempfile.TemporaryFile(dir=launch.scratch))
        stdin.write(prompt)
        stdin.seek(0)
        if stdout_to_file:
            output = _through_a_file(stack, stdout, launch.scratch)
        else:
            output = _through_a_pipe(stack, stdout, woken)
        errors = _through_a_pipe(stack, stderr, woken)
        streams = {"stdin": stdin, "stdout": output.theirs, "stderr": errors.theirs}
        async with started(launch, **streams) as process:
            exited = asyncio.ensure_future(process.wait())
            exited.add_done_callback(lambda _: woken.set())
            stack.callback(exited.cancel)
            return await _read_until(enough, process, output, errors, woken)


async def _read_until(
    enough: Callable[[float], bool],
    process: asyncio.subprocess.Process,
    output: Channel,
    errors: Channel,
    woken: asyncio.Event,
) -> int | None:
    # Counted in polls, not by the clock, so that a laptop's sleep is no silence.
    silence = 0.0
    while True:
        status = process.returncode  # before reading, so that nothing printed earlier is missed
        woken.clear()
        had_output, had_errors = output.pass_on(), errors.pass_on()
        if had_output or had_errors:
            silence = 0.0
            woken.set()
        elif status is not None:
            return status
        if enough(silence):
            return status
        timer = asyncio.get_running_loop().call_later(POLL, woken.set)
        await asyncio.sleep(0)  # a tool that never stops printing must not starve the others
        await woken.wait()
        timer.cancel()
        silence += POLL


def _through_a_pipe(stack: ExitStack, sink: Sink, woken: asyncio.Event) -> Channel:
    ours, theirs = os.pipe()
    # We keep the writing end open too: the tool's exit ends the call, never the end of its output.
    stack.callback(os.close, ours)
    stack.callback(os.close, theirs)
    os.set_blocking(ours, False)
    loop = asyncio.get_running_loop()
    loop.add_reader(ours, woken.set)
    stack.callback(loop.remove_reader, ours)
    return Channel(ours, theirs, sink)


def _through_a_file(stack: ExitStack, sink: Sink, scratch: Path) -> Channel:
    theirs, path = tempfile.mkstemp(dir=scratch)
    stack.callback(os.close, theirs)
    ours = os.open(path, os.O_RDONLY)
    stack.callback(os.close, ours)
    os.unlink(path)
    return Channel(ours, theirs, sink)
