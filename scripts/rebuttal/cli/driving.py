"""Takes a run forward, in this process or in a worker, and shows it."""

import os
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
from rebuttal.cli.signals import run_cancellably
from rebuttal.cli.worker import LOG, detach
from rebuttal.errors import RunBusy, StorageError
from rebuttal.request.settings import Settings
from rebuttal.runs.folder import Reader, load_run
from rebuttal.runs.run import Run


def advance_here(folder: Path, session: api.Session) -> Run:
    """One session in this process."""
    session.settings = session.settings or api.settings_for(load_run(folder), session.config)
    session = replace(session, listeners=[*session.listeners, notifier(session.settings)])
    return run_cancellably(api.advance(folder, session))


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
