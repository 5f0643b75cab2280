"""Writes to a run's folder, under the lock that makes one process its only writer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import Timeout, UnixFileLock

from rebuttal.errors import RunBusy, StorageError
from rebuttal.model.events import Event, Warned
from rebuttal.model.run import Listener
from rebuttal.store.layout import CANCEL, LOCK
from rebuttal.store.reader import PresentationOf, Reader

PATIENCE = 2.0  # a reader's probe takes the lock for an instant


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Holds an OS lock, which ends with this process however that ends."""
    lock = UnixFileLock(path, timeout=PATIENCE, mode=0o600)
    try:
        lock.acquire(poll_interval=0.02)
    except Timeout:
        raise RunBusy(
            f"Another process is working on {path.parent.name}. Wait for it, or cancel it."
        ) from None
    except OSError as error:
        raise StorageError(
            f"Cannot write in {path.parent}: {error.strerror}. Make it writable."
        ) from None
    try:
        yield
    finally:
        lock.release()


class Writer:
    """The lock's holder. Listeners hear each event once it is on disk."""

    def __init__(self, reader: Reader, listeners: Sequence[Listener]) -> None:
        self.folder = reader.folder
        self.run = reader.run
        self._journal = reader.journal
        self._listeners = listeners

    def record(self, event: Event) -> None:
        """Saves an event, applies it and announces it."""
        saved = self._journal.append(event)
        self.run.apply(saved)
        for listener in self._listeners:
            with self.showing():
                listener(self.run, saved)

    @contextmanager
    def showing(self) -> Iterator[None]:
        """Turns a view's failure into a warning, since no view may end a paid debate."""
        try:
            yield
        except Exception as error:
            cause = error.strerror if isinstance(error, OSError) else repr(error)
            warning = f"A view of this run could not be updated ({cause}). The journal is whole."
            if warning not in self.run.warnings:
                self.record(Warned(warning=warning))

    @property
    def asked_to_stop(self) -> bool:
        """Whether `ask_to_stop` was called since the lock was taken."""
        return (self.folder / CANCEL).exists()


@contextmanager
def writing(
    folder: Path, presentation_of: PresentationOf, listeners: Sequence[Listener] = ()
) -> Iterator[Writer]:
    """Takes a run's lock, or raises RunBusy."""
    with locked(folder / LOCK):
        (folder / CANCEL).unlink(missing_ok=True)
        writer = Writer(Reader(folder, presentation_of), listeners)
        try:
            yield writer
        finally:
            writer.run.note_lock(held=False)


def ask_to_stop(folder: Path) -> None:
    """Asks whichever process holds a run to cancel it."""
    (folder / CANCEL).touch()
