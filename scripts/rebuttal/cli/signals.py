"""What the signals that end a command do."""

import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def interrupt_on_signals() -> None:
    for number in SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup is respected
            signal.signal(number, signal.default_int_handler)


def ignore_signals() -> None:
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def run_cancellably(work: Coroutine[Any, Any, T]) -> T:
    """A signal cancels `work` and raises KeyboardInterrupt. A second one cannot cut its clean-up short."""
    import asyncio  # here, since `status` must not pay for it

    before = {number: signal.getsignal(number) for number in SIGNALS}

    async def guarded() -> T:
        task = asyncio.ensure_future(work)

        def cancel(*_: object) -> None:
            if not task.done():
                task.get_loop().call_soon_threadsafe(lambda: task.cancelling() or task.cancel())

        # Not loop.add_signal_handler: with that, a signal that lands while the loop closes prints a traceback.
        for number, handler in before.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, cancel)
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
