"""An append-only file of JSON events, one a line, flushed to disk one by one."""

import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from rebuttal.errors import StorageError, UsageError
from rebuttal.runs.records import Json

VERSION = 1


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = 0  # the bytes of the whole lines read or written so far

    def read(self) -> list[Json]:
        """The events that were added since the last call. A torn last line is not one."""
        try:
            with open(self.path, "rb") as file:
                file.seek(self.size)
                *lines, _torn = file.read().split(b"\n")
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UsageError(f"{self.path} cannot be read: {error.strerror}.") from None
        events = []
        for number, line in enumerate(lines, 1):
            try:
                event = json.loads(line)
                event["type"]
            except (ValueError, TypeError, KeyError):
                if number == len(lines):
                    break  # after a power cut the last block may hold anything
                raise UsageError(
                    f"{self.path} is damaged at byte {self.size}. Restore it from a copy, or cut the file there."
                ) from None
            events.append(event)
            self.size += len(line) + 1
        return events

    def append(self, kind: str, /, **values: object) -> Json:
        """Adds an event, and returns it as a reader will see it. Only the lock's holder may, after `read`."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        line = json.dumps({"type": kind, "at": now, **values}, default=vars).encode("ascii") + b"\n"
        try:
            with open(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as file:
                file.truncate(self.size)  # repairs a torn last line
                file.write(line)
                file.flush()
                if kind != "call":  # a power cut that loses this one loses only a count
                    os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                os.truncate(self.path, self.size)
            raise StorageError(
                f"Cannot write {self.path}: {error.strerror}. Every earlier turn is saved. Make room, then resume."
            ) from None
        self.size += len(line)
        event: Json = json.loads(line)
        return event
