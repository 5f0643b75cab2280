"""The side file through which other processes see the calls in flight."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from rebuttal.model.progress import Progress, Speaking
from rebuttal.model.values import typed
from rebuttal.store.layout import PROGRESS
from rebuttal.text.writing import write_atomic


def save_progress(folder: Path, progress: Progress) -> None:
    """Saves it if it can: a run never fails for this file."""
    with suppress(OSError):
        write_atomic(folder / PROGRESS, json.dumps([asdict(each) for each in progress]))


def load_progress(folder: Path) -> Progress:
    """What was last saved, or nothing."""
    try:
        return typed(list[Speaking], json.loads((folder / PROGRESS).read_bytes()))
    except (OSError, ValueError):
        return []
