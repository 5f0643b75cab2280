"""Chooses saved runs to delete, and deletes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from rebuttal.errors import RunBusy, UsageError
from rebuttal.formats import get_format, presentation_of
from rebuttal.model.events import Opened
from rebuttal.model.run import Run
from rebuttal.model.summary import Summary
from rebuttal.service import history
from rebuttal.store import removal
from rebuttal.store.reader import Reader
from rebuttal.store.skimming import completed
from rebuttal.store.summaries import load_summary
from rebuttal.views import markdown

HOUR, DAY = 3600, 86400
SECONDS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("min", "minute"), 60),  # a bare "m" could as well be months
    **dict.fromkeys(("h", "hour"), HOUR),
    **dict.fromkeys(("d", "day"), DAY),
    **dict.fromkeys(("w", "week"), 7 * DAY),
    **dict.fromkeys(("mo", "month"), 30 * DAY),
    **dict.fromkeys(("y", "year"), 365 * DAY),
}
NUMBER = r"[0-9]{1,9}(?:\.[0-9]+)?"
PLURAL = r"(?<=[a-z]{3})s"
AGE = re.compile(rf"({NUMBER}) ?({'|'.join(SECONDS)})(?:{PLURAL})?")  # "30d", "2 weeks"


@dataclass(frozen=True)
class Choice:
    """The runs of one folder that a deletion would take."""

    root: Path
    runs: list[Summary] = field(default_factory=list)
    live: list[Summary] = field(default_factory=list)  # these are passed over


def named(runs_dir: history.RunsDir, names: Sequence[str]) -> Choice:
    """If any name is not that of a run which may go, none is chosen."""
    root = history.runs_root(runs_dir)
    runs = {}
    for name in names:
        if not name.strip():
            raise UsageError('The id is empty. "debate list" shows the ids of the saved runs.')
        summary = _deletable(root, history.find(root, name))
        runs[summary.id] = summary
    return Choice(root, list(runs.values()))


def _deletable(root: Path, folder: Path) -> Summary:
    if folder.parent.resolve() != root.resolve():
        raise UsageError(
            f"{folder} is not in the runs' folder, {root}, so nothing was deleted. "
            "If you mean it, name its parent with --runs-dir."
        )
    summary = removal.started_at(folder) and load_summary(root, folder.name)
    if not summary:
        raise UsageError(
            f"{folder} is a link, or does not open as a run of ours, so nothing was deleted. "
            "If you mean it, remove it by hand."
        )
    if removal.is_live(folder):
        raise RunBusy(
            f"{folder.name} is running, so nothing was deleted. Wait for it, or cancel it first."
        )
    return completed(root, summary)


def older_than(runs_dir: history.RunsDir, age: str, everywhere: bool) -> Choice:
    """This project's runs, or all, that began more than `age` ago."""
    latest = datetime.now(UTC).timestamp() - _seconds(age)
    root = history.runs_root(runs_dir)
    choice = Choice(root)
    for summary in history.summaries(root, everywhere):
        began = removal.started_at(root / summary.id)
        if began and datetime.fromisoformat(began).timestamp() < latest:
            among = choice.live if removal.is_live(root / summary.id) else choice.runs
            among.append(completed(root, summary))
    return choice


def _seconds(age: str) -> float:
    match = AGE.fullmatch(age.strip().lower())
    if not match:
        raise UsageError(
            f'--older-than takes a number and a unit, such as 12h, 30d, 2w or 6mo, not "{age}".'
        )
    return float(match[1]) * SECONDS[match[2]]


def delete(folder: Path) -> list[Path]:
    """Deletes one run, or raises RunBusy. Returns the files there that were not ours to delete."""
    run = Reader(folder, presentation_of).run
    return removal.remove(folder, run.id, _formats_files(run))


def _formats_files(run: Run) -> list[str]:
    """A format writes all its files whenever a session opens."""
    names = list(run.verdict.files) if run.verdict else []
    session = run.session or Opened(session="", pid=0, since=0)
    names += get_format(run.request.format).files(run, session, markdown)
    return [Path(name).name for name in names]
