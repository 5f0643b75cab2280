"""`Progress`: what the calls in flight are doing. It lives in a side file, and nothing replays from it."""

import json
from dataclasses import dataclass
from pathlib import Path

from rebuttal.runs.records import load
from rebuttal.text.files import write_atomic


@dataclass(frozen=True)
class Speaking:
    role: str
    stage: str
    started: float  # Unix time
    text: str = ""  # the last whole lines, redacted
    activity: str = ""


Progress = list[Speaking]


def save_progress(folder: Path, progress: Progress) -> None:
    write_atomic(folder / "progress.json", json.dumps(progress, default=vars))


def load_progress(folder: Path) -> Progress:
    try:
        return [load(Speaking, item) for item in json.loads((folder / "progress.json").read_bytes())]
    except (OSError, ValueError):
        return []
