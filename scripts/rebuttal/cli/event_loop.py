"""Runs calls to tools so that a signal cancels them cleanly."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

from rebuttal.cli.signals import SIGNALS

T = TypeVar("T")


def run_cancellably(work: Coroutine[Any, Any, T]) -> T:
    """A signal cancels `work` and raises KeyboardInterrupt. A second cannot cut that short."""
    before = {number: signal.getsignal(number) for number in SIGNALS}

    async def guarded() -> T:
        task = asyncio.create_task(work)

        def cancel_once() -> None:
            if not task.cancelling():
                task.cancel()

        def on_signal(*_: object) -> None:
            if not task.done():
                task.get_loop().call_soon_threadsafe(cancel_once)

        # With loop.add_signal_handler, a signal while the loop closes would print a traceback.
        for number, handler in before.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, on_signal)
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
