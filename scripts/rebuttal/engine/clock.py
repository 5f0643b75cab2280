"""Time that counts toward deadlines: not while the machine sleeps or the process is stopped."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")
TICK = 0.1
LONGEST_GAP = 1.0  # the clock is read every tick, so a longer gap was sleep


class Clock:
    """The seconds that a run has worked, over all its sessions."""

    def __init__(self, elapsed: float = 0.0) -> None:
        self._elapsed = elapsed
        self._read_at = time.monotonic()

    def now(self) -> float:
        """Reads the clock, which must happen every tick for time to count."""
        read_at = time.monotonic()
        self._elapsed += min(read_at - self._read_at, LONGEST_GAP)
        self._read_at = read_at
        return self._elapsed

    async def within(self, seconds: float, work: Coroutine[Any, Any, T]) -> T:
        """Stops `work` and raises TimeoutError if it takes too long.

        Work that finishes as it is stopped is kept, since it has been paid for.
        """
        deadline = self.now() + seconds
        task = asyncio.ensure_future(work)
        try:
            while not task.done() and self.now() < deadline:
                await asyncio.wait([task], timeout=TICK)
        except asyncio.CancelledError:
            await stop([task])
            if task.cancelled() or task.exception():
                raise
        await stop([task])
        if task.cancelled():
            raise TimeoutError
        return task.result()


async def stop(tasks: list[asyncio.Task[T]]) -> None:
    """Cancels tasks, and waits until they have cleaned up."""
    running = [task for task in tasks if not task.done()]
    for task in running:
        task.cancel()
    if running:
        await asyncio.wait(running)
