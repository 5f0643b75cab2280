"""Takes a run forward, in this process or in a worker, and shows it."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rebuttal.cli.asking import ask_in_place
from rebuttal.cli.chatting import offer_chat
from rebuttal.cli.displays import display_for
from rebuttal.cli.displays.plain import Display
from rebuttal.cli.event_loop import run_cancellably
from rebuttal.cli.following import finish, follow
from rebuttal.cli.invocation import Invocation
from rebuttal.errors import RunBusy, RunLost, StorageError
from rebuttal.model.events import Closing, Failed
from rebuttal.model.run import Run
from rebuttal.request.settings import Settings
from rebuttal.service import amendments, history, workers
from rebuttal.service.notifications import notifier
from rebuttal.service.sessions import Terms, advance


def terms_of(call: Invocation, settings: Settings) -> Terms:
    """What an invocation brings to a session."""
    config = call.args.config
    return Terms(
        timeout=getattr(call.args, "timeout", None),
        retries=getattr(call.args, "max_retries", None),
        config=config and os.path.abspath(os.path.expanduser(config)),
        settings=settings,
        install_extra=call.install_extra,
    )


def drive(call: Invocation, folder: Path, settings: Settings, fresh: bool = False) -> int:
    """Works on a run, or follows the process that already does. Returns the exit status."""
    display, terms = display_for(call, folder), terms_of(call, settings)

    def work() -> Run:
        reader = history.follow(folder)
        display.begin(reader.run, fresh)
        while not _another_sees_to_it(reader, display, call.patience):
            try:
                return _work_on(call, reader, terms, display)
            except RunBusy:
                reader = history.follow(folder)
        return reader.run

    status = finish(display, work)
    if call.at_a_terminal and call.patience is None and not (call.args.yes or call.args.quiet):
        with suppress(KeyboardInterrupt):
            offer_chat(call, history.load(folder), terms, display)
    return status


def _another_sees_to_it(reader: history.Reader, display: Display, patience: float | None) -> bool:
    """Follows whoever holds the run, and says whether that leaves us nothing to do.

    Holding the lock is not working: a process also takes it for a moment to record an answer.
    """
    seen = len(reader.events)
    run = follow(reader, display, patience)
    a_session_closed = any(isinstance(event, Closing) for event in reader.events[seen:])
    return bool(run.verdict or run.held or a_session_closed)


def _work_on(call: Invocation, reader: history.Reader, terms: Terms, display: Display) -> Run:
    """Raises RunBusy if another process has taken the run first."""
    folder = reader.folder
    if call.patience is None:
        return _in_the_foreground(folder, replace(terms, attended=call.at_a_terminal), display)
    workers.start_a_worker(folder, terms, call.script)
    run = follow(reader, display, call.patience)
    if run.state == "interrupted":
        display.warn(workers.last_words(folder))
    return run


def advance_here(folder: Path, terms: Terms) -> Run:
    """One session in this process."""
    settings = terms.settings_for(history.load(folder))
    listeners = [*terms.listeners, notifier(settings)]
    return run_cancellably(advance(folder, replace(terms, settings=settings, listeners=listeners)))


def _in_the_foreground(folder: Path, terms: Terms, display: Display) -> Run:
    """One session after another, for as long as someone answers the questions."""
    terms = replace(terms, listeners=[display.event], on_tick=display.tick)
    while True:
        try:
            run = advance_here(folder, terms)
        except RunLost:
            raise
        except StorageError as error:
            run = history.load(folder)
            run.apply(Failed(kind="storage", message=str(error)))  # the journal could not take it
        display.rest()
        if run.state != "needs_input":
            return run
        for question in run.open_questions:
            text = ask_in_place(run, question, display, terms.attended)
            if text is None:
                return history.load(folder)
            amendments.answer(folder, text, question.id)
