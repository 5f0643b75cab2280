"""Takes a run forward, in this process or in a worker, and shows it."""

import asyncio
import os
import signal
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rebuttal import amend, api
from rebuttal.cli.asking import ask_in_place
from rebuttal.cli.common import at_a_terminal
from rebuttal.cli.displays import Display, display_for
from rebuttal.cli.following import finish, follow, patience
from rebuttal.cli.notify import notifier
from rebuttal.cli.worker import LOG, detach
from rebuttal.errors import RunBusy, StorageError
from rebuttal.request.settings import Settings
from rebuttal.runs.folder import Reader, load_run
from rebuttal.runs.run import Run

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def advance_here(folder: Path, session: api.Session) -> Run:
    """One session in this process. A signal cancels it, and a second one cannot cut the clean-up short."""
    session.settings = session.settings or api.settings_for(load_run(folder), session.config)
    session = replace(session, listeners=[*session.listeners, notifier(session.settings)])
    before = {number: signal.getsignal(number) for number in SIGNALS}

    async def guarded() -> Run:
        task = asyncio.ensure_future(api.advance(folder, session))
        for number in SIGNALS:
            if before[number] != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def drive(args: Namespace, folder: Path, settings: Settings, fresh: bool = False) -> int:
    display, reader = display_for(args, folder), Reader(folder)
    seconds, attended = patience(args), at_a_terminal(args)
    options = {
        "timeout": getattr(args, "timeout", None),
        "retries": getattr(args, "max_retries", None),
        "config": args.config and os.path.abspath(os.path.expanduser(args.config)),
    }

    def work() -> Run:
        display.begin(reader.run, fresh)
        if reader.run.verdict or reader.run.held:
            return follow(reader, display, seconds)
        if seconds is None:
            shown: dict[str, Any] = {"listeners": [display.event], "on_tick": display.tick}
            return _in_the_foreground(
                folder, api.Session(**options, **shown, attended=attended, settings=settings), display
            )
        detach(folder, options, args.launcher)
        if (run := follow(reader, display, seconds)).state == "interrupted":
            display.warn((folder / LOG).read_text(errors="replace")[-600:].strip() or "The worker was killed.")
        return run

    status = finish(display, work)
    if attended and seconds is None and not (args.yes or args.quiet):
        from rebuttal.cli.conversation import offer_chat

        with suppress(KeyboardInterrupt):
            offer_chat(args, load_run(folder), display)
    return status


def _in_the_foreground(folder: Path, session: api.Session, display: Display) -> Run:
    while True:
        try:
            run = advance_here(folder, session)
        except RunBusy:
            return follow(Reader(folder), display, None)
        except StorageError as error:
            run = load_run(folder)
            run.closed, run.failure = "failed", {"kind": "storage", "message": str(error)}
        display.rest()
        if run.state != "needs_input":
            return run
        for question in run.open_questions:
            if (text := ask_in_place(run, question, display, session.attended)) is None:
                return load_run(folder)
            amend.answer(folder, text, question.id)
