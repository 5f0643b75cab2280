"""An append-only file of JSON events, one a line, flushed to disk one by one."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from rebuttal.errors import RunLost, StorageError, UsageError
from rebuttal.model.events import Called, Event
from rebuttal.store.versions import upgraded

EVENTS: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])


class JournalUnwritable(StorageError):
    """An event could not be added."""

    def __init__(self, path: Path, error: OSError) -> None:
        self.cause = f"Cannot write {path}: {error.strerror}."
        super().__init__(f"{self.cause} Every earlier turn is saved. Make room, then resume.")


class Journal:
    """One journal file, read and written from where this object last left it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = 0  # the bytes of the whole lines read or written so far

    def read(self) -> list[Event]:
        """The events that were added since the last call. A torn last line is not one."""
        lines = self._new_lines()
        events = []
        for number, line in enumerate(lines, 1):
            if number == len(lines) and not _is_an_object(line):
                break  # after a power cut the last block may hold anything
            events.append(self._parse(line))
            self.size += len(line) + 1
        return events

    def append(self, event: Event) -> Event:
        """Adds an event, and returns it as a reader will see it.

        Only the lock's holder may, and only after `read`.
        """
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        fields = EVENTS.dump_python(replace(event, at=now))
        line = json.dumps({"type": event.type} | fields).encode("ascii")
        # A power cut that loses a `call` loses only a count.
        self._write(line + b"\n", sync=not isinstance(event, Called))
        return self._parse(line)

    def _require_what_was_seen(self) -> None:
        """To go on without the earlier lines would pay for a run that can never be opened."""
        try:
            size = self.path.stat().st_size
        except OSError:
            size = 0
        if size < self.size:
            raise RunLost(
                f"{self.path} was deleted, moved or cut short while it was in use, so the work "
                "stopped. If you have the run's folder elsewhere, resume it by its path. "
                "Otherwise start the debate again."
            )

    def _new_lines(self) -> list[bytes]:
        self._require_what_was_seen()
        try:
            with open(self.path, "rb") as file:
                file.seek(self.size)
                *lines, _torn = file.read().split(b"\n")
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UsageError(f"{self.path} cannot be read: {error.strerror}.") from None
        return lines

    def _parse(self, line: bytes) -> Event:
        try:
            return EVENTS.validate_python(upgraded(json.loads(line), self.path))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UsageError(
                f"{self.path} is damaged at byte {self.size}. "
                "Restore it from a copy, or cut the file there."
            ) from None

    def _write(self, line: bytes, sync: bool) -> None:
        self._require_what_was_seen()
        try:
            descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            with open(descriptor, "wb") as file:
                file.truncate(self.size)  # repairs a torn last line
                file.write(line)
                file.flush()
                if sync:
                    os.fsync(descriptor)
        except OSError as error:
            with suppress(OSError):
                os.truncate(self.path, self.size)
            raise JournalUnwritable(self.path, error) from None
        self.size += len(line)


def _is_an_object(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except ValueError:
        return False
