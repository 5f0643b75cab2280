"""Reads one run's folder, and keeps up with it while another process writes."""

import fcntl
from collections.abc import Callable
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.events import Exchange, Started
from rebuttal.model.run import Listener, Presentation, Run
from rebuttal.store.journal import Journal
from rebuttal.store.layout import CHAT, JOURNAL, LOCK

PresentationOf = Callable[[str], Presentation]  # takes a format's name


def is_held(folder: Path, name: str = LOCK) -> bool:
    """Whether a process is working on a run, and so holds the lock of that name."""
    # filelock has no shared probe, and with an exclusive one two readers would take each other
    # for a writer.
    try:
        with open(folder / name, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


class Reader:
    """Folds a journal into `run`."""

    def __init__(self, folder: Path, presentation_of: PresentationOf) -> None:
        self.folder = folder
        self.journal = Journal(folder / JOURNAL)
        # The probe comes first: a holder that leaves after it has written its closing event.
        held = is_held(folder)
        self.events = self.journal.read()
        start = self.events[0] if self.events else None
        if not isinstance(start, Started):
            raise UsageError(
                f"{folder} holds no run: it was stopped before it began. Start the debate again."
            )
        chat = [event for event in Journal(folder / CHAT).read() if isinstance(event, Exchange)]
        self.run = Run(start, str(folder), presentation_of(start.request.format), chat)
        try:
            for event in self.events[1:]:
                self.run.apply(event)
        except LookupError as error:
            raise UsageError(
                f"{self.journal.path} is damaged ({error!r}). Restore it from a copy."
            ) from None
        self.run.note_lock(held)

    def catch_up(self, listener: Listener) -> None:
        """Applies the events that are new, and tells `listener` of each."""
        held = is_held(self.folder)
        for event in self.journal.read():
            self.events.append(event)
            self.run.apply(event)
            listener(self.run, event)
        self.run.note_lock(held)
