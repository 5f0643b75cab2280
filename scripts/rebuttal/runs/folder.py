"""One run's folder: reading it, following it, and writing it under its lock."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.runs import lock
from rebuttal.runs.journal import VERSION, Journal
from rebuttal.runs.records import Json
from rebuttal.runs.run import Run

JOURNAL = "journal.jsonl"
CHAT = "chat.jsonl"
LOCK = "lock"
CANCEL = "cancel"

Listener = Callable[[Run, Json], None]


class Reader:
    """Folds a journal into `run`, and keeps up with it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.journal = Journal(folder / JOURNAL)
        held = lock.is_held(folder / LOCK)
        events = self.journal.read()
        if not events or events[0]["type"] != "start":
            raise UsageError(f"{folder} holds no run: it was stopped before it began. Start the debate again.")
        try:
            if events[0]["version"] > VERSION:
                raise UsageError(
                    f"{folder.name} was saved by a newer version of Rebuttal (journal version "
                    f"{events[0]['version']}; this one reads up to {VERSION}). Upgrade to open it."
                )
            self.run = Run(events[0], str(folder))
            for event in events[1:]:
                self.run.apply(event)
        except (LookupError, TypeError) as error:
            raise UsageError(f"{self.journal.path} is damaged ({error!r}). Restore it from a copy.") from None
        self.run.chat = [event for event in Journal(folder / CHAT).read() if event["type"] == "chat"]
        self.run.held = held

    def catch_up(self, listener: Listener) -> None:
        # The probe comes first: a holder that leaves after it has already written its closing event.
        held = lock.is_held(self.folder / LOCK)
        for event in self.journal.read():
            self.run.apply(event)
            listener(self.run, event)
        self.run.held = held


class Writer(Reader):
    """The lock's holder. Listeners hear each event once it is on disk; their failure is only a warning."""

    def __init__(self, folder: Path, listeners: Sequence[Listener]) -> None:
        super().__init__(folder)
        self.listeners = list(listeners)

    def record(self, kind: str, /, **values: object) -> Json:
        event = self.journal.append(kind, **values)
        self.run.apply(event)
        for listener in self.listeners:
            with self.showing():
                listener(self.run, event)
        return event

    @contextmanager
    def showing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = error.strerror if isinstance(error, OSError) else repr(error)
            self.warn(f"A view of this run could not be updated ({cause}). The journal is whole.")

    def warn(self, text: str) -> None:
        if text not in self.run.warnings:
            self.record("warning", warning=text)


def load_run(folder: Path) -> Run:
    return Reader(folder).run


@contextmanager
def writing(folder: Path, listeners: Sequence[Listener] = ()) -> Iterator[Writer]:
    with lock.hold(folder / LOCK):
        (folder / CANCEL).unlink(missing_ok=True)
        writer = Writer(folder, listeners)
        try:
            yield writer
        finally:
            writer.run.held = False
