"""Keeps each run's summary beside its journal, so that a listing need not read every journal."""

import json
import os
from dataclasses import asdict, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.run import Presentation, Run
from rebuttal.model.summary import Summary, summarize
from rebuttal.model.values import typed
from rebuttal.store.layout import JOURNAL, SUMMARY
from rebuttal.store.reader import Reader, is_held
from rebuttal.text.writing import write_atomic


def save_summary(run: Run) -> None:
    """Saves it with the journal's size, by which a reader knows that it is current."""
    size = os.path.getsize(f"{run.path}/{JOURNAL}")
    write_atomic(Path(run.path, SUMMARY), json.dumps(asdict(summarize(run)) | {"size": size}))


def load_summary(root: Path, name: str) -> Summary | None:
    """The summary of the run of that name; None where it is no run that opens."""
    summary = _saved(root, name) or _from_the_journal(root / name)
    if summary and summary.state is None:
        return replace(summary, state="running" if is_held(root / name) else "interrupted")
    return summary


def _saved(root: Path, name: str) -> Summary | None:
    try:
        with open(f"{root}/{name}/{SUMMARY}", "rb") as file:
            saved = json.loads(file.read())
        if saved["size"] != os.path.getsize(f"{root}/{name}/{JOURNAL}"):
            return None
        return typed(Summary, saved | {"id": name})  # its folder may have been renamed
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _from_the_journal(folder: Path) -> Summary | None:
    try:
        return summarize(Reader(folder, lambda format: Presentation()).run)
    except UsageError:
        return None
