"""The listener that keeps a run's files in step with its journal."""

import os
from pathlib import Path

from rebuttal.runs.records import Json
from rebuttal.runs.run import CLOSING, Run
from rebuttal.runs.store import save_summary
from rebuttal.text.files import write_atomic
from rebuttal.views import export, kind_of
from rebuttal.views.markdown import transcript


def save_views(run: Run, event: Json) -> None:
    kind = event["type"]
    # A batch's last turn is followed at once by its `ledger` event.
    if kind in ("call", "attempt", "step") or (kind == "turn" and not run.in_flight):
        return
    files = dict(run.verdict.files) if run.verdict else {}
    if run.request.format == "review":
        from rebuttal.views.review_files import review_files

        files |= review_files(run, event)
    writes = [(Path(run.transcript), transcript(run), 0o600)]
    writes += [(Path(run.path, Path(name).name), text, 0o600) for name, text in files.items()]
    if kind == "done" and run.request.output:
        writes.append((Path(run.request.output), export(run, kind_of(run.request.output, "json")), 0o666))
    if kind in CLOSING and (state := os.environ.get("AI_STATE_DIR")):
        from rebuttal.views.agentsys import last_debate

        Path(state, "debate").mkdir(parents=True, exist_ok=True)
        writes.append((Path(state, "debate/last-debate.json"), last_debate(run), 0o666))
    failures = []
    for path, text, mode in writes:
        try:
            write_atomic(path, text, mode)
        except OSError as error:
            failures.append(OSError(error.errno, f"{path}: {error.strerror}"))
    if kind in CLOSING or kind == "warning":
        save_summary(run)
    if failures:
        raise failures[0]
