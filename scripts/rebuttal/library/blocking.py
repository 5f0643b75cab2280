"""Runs a coroutine from ordinary code, even where a loop is already running, as in a notebook."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run_to_its_end(work: Coroutine[Any, Any, T]) -> T:
    """Its result. Ctrl-C cancels it, and waits for its tools to end."""
    if _a_loop_is_running():
        return _in_a_thread(work)
    return asyncio.run(work)


def _a_loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _in_a_thread(work: Coroutine[Any, Any, T]) -> T:
    interrupted = threading.Event()

    async def watched() -> T:
        task = asyncio.create_task(work)
        while not task.done() and not interrupted.is_set():
            await asyncio.wait([task], timeout=0.1)
        task.cancel()
        return await task

    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(asyncio.run, watched()).result()
        finally:
            interrupted.set()  # after Ctrl-C, this ends the tools before the pool lets us go
