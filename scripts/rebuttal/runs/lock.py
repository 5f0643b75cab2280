"""The OS lock that makes one process a journal's only writer. It ends with its holder."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rebuttal.errors import RunBusy, StorageError

PATIENCE = 2.0  # a reader's probe takes the lock for an instant


def _take(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def hold(path: Path) -> Iterator[None]:
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise StorageError(f"Cannot write in {path.parent}: {error.strerror}. Make it writable.") from None
    try:
        deadline = time.monotonic() + PATIENCE
        while not _take(descriptor, fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                raise RunBusy(f"Another process is working on {path.parent.name}. Wait for it, or cancel it.")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    """A shared probe, so that two readers never take each other for a writer."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return False
    try:
        return not _take(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)
