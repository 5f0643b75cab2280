"""Keeps the files that show a run in step with its journal."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rebuttal.formats import get_format
from rebuttal.model.events import (
    Attempt,
    Batch,
    Called,
    Closing,
    Done,
    Event,
    Opened,
    Step,
    Turn,
    Warned,
)
from rebuttal.model.probes import Probe
from rebuttal.model.run import Run
from rebuttal.store.summaries import save_summary
from rebuttal.text.writing import AS_THE_USER_PREFERS, PRIVATE, write_atomic
from rebuttal.views import markdown
from rebuttal.views.agentsys import last_debate
from rebuttal.views.exports import export, kind_of
from rebuttal.views.transcript import transcript


@dataclass(frozen=True)
class File:
    """One file to write."""

    path: Path
    text: str
    mode: int = PRIVATE


def save_run_files(run: Run, event: Event) -> None:
    """A listener. One file that cannot be written does not keep the others back."""
    ends_a_batch = isinstance(event, Turn) and not run.in_flight  # its `ledger` event comes at once
    if isinstance(event, Called | Attempt | Step) or ends_a_batch:
        return
    failures = []
    for file in _files(run, event):
        try:
            write_atomic(file.path, file.text, file.mode)
        except OSError as error:
            failures.append(OSError(error.errno, f"{file.path}: {error.strerror}"))
    if isinstance(event, Closing | Warned):
        save_summary(run)
    if failures:
        raise failures[0]


def _new_probes(run: Run, event: Event) -> list[Probe]:
    if isinstance(event, Opened):
        return run.inheritance.probes
    return event.probes if isinstance(event, Batch) else []


def _files(run: Run, event: Event) -> Iterator[File]:
    format, output = get_format(run.request.format), run.request.output
    yield File(Path(run.transcript), transcript(run))

    in_its_folder = format.files(run, event, markdown)
    if run.verdict:
        in_its_folder |= run.verdict.files
    for name, text in in_its_folder.items():
        yield File(Path(run.path, Path(name).name), text)

    for probe in _new_probes(run, event):
        script = Path(run.path, probe.file)
        script.parent.mkdir(exist_ok=True)
        yield File(script, probe.script)

    if output and isinstance(event, Done):
        kind = kind_of(output, "json")
        text = export(run, kind, full=kind == "md")  # a copy of the transcript; a page folds
        yield File(Path(output), text, AS_THE_USER_PREFERS)

    agentsys_state = os.environ.get("AI_STATE_DIR")
    if agentsys_state and isinstance(event, Closing):
        folder = Path(agentsys_state, "debate")
        folder.mkdir(parents=True, exist_ok=True)
        yield File(folder / "last-debate.json", last_debate(run), AS_THE_USER_PREFERS)
