"""Saves a run as a file to share."""

import os
from pathlib import Path

from rebuttal.model.run import Run
from rebuttal.request.outputs import output_path
from rebuttal.text.writing import AS_THE_USER_PREFERS, write_atomic
from rebuttal.views.exports import export


def save_export(run: Run, kind: str, path: str, full: bool = False) -> None:
    """Refuses to replace a file that the run read, or its own record."""
    request = run.request
    # An older run has no `inputs`, but its context is named by path.
    by_name = [os.path.join(request.folder, item.name) for item in request.context]
    records = [str(each) for each in Path(run.path).glob("*.jsonl")]
    whole = output_path(path, [*request.inputs, *by_name, *records])
    write_atomic(Path(whole), export(run, kind, full), AS_THE_USER_PREFERS)
