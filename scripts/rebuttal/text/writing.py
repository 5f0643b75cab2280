"""The one way in which a whole file is written."""

import os
from pathlib import Path

PRIVATE = 0o600
AS_THE_USER_PREFERS = 0o666  # less their umask


def write_atomic(path: Path, text: str, mode: int = PRIVATE) -> None:
    """Replaces a file in one step, so that a reader never sees half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(text.encode("utf-8", "replace"))
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
