"""Finds saved runs, and opens them to read.

`folder` is where the caller works, and so which project is meant. By default it is the current one.
"""

import os
from pathlib import Path

from rebuttal.errors import NoRuns, UsageError
from rebuttal.formats import presentation_of
from rebuttal.model.progress import Progress
from rebuttal.model.run import Run
from rebuttal.model.summary import Summary
from rebuttal.request.runs_folder import runs_root
from rebuttal.store import catalog
from rebuttal.store.layout import RELAYED
from rebuttal.store.progress import load_progress
from rebuttal.store.reader import Reader
from rebuttal.store.skimming import completed
from rebuttal.text.words import clip
from rebuttal.workspace.project import project_top

__all__ = [
    "RELAYED",
    "Reader",
    "find",
    "follow",
    "load",
    "progress_of",
    "runs_root",
    "search",
    "summaries",
]

RunsDir = str | Path | None  # None is the usual place
THE_LATEST = ("last", "latest")
MOST_CHOICES = 5


def find(
    runs_dir: RunsDir, given: str | None, folder: str | None = None, *, to_read: bool = False
) -> Path:
    """The folder of the run that an id, "last" or a word of its topic names; else the latest.

    A word that fits several runs is refused, unless the run is only `to_read`. Then the newest
    will do, and so will one that only mentions the word.
    """
    root = runs_root(runs_dir, folder)
    if not given or given.lower() in THE_LATEST:
        for latest in summaries(root, folder=folder):
            return root / latest.id
        raise NoRuns(
            'No runs found for this folder. "debate list --all" shows those of other folders.'
        )
    by_id = catalog.find(root, given)
    if by_id:
        return by_id
    fitting = _about(root, given, folder)
    if to_read and given.strip() and not fitting:
        fitting = search(root, given, folder=folder)
    if not fitting:
        raise UsageError(
            f'There is no run "{given}" in {root}. "debate list --all" shows the saved runs.'
        )
    if len(fitting) > 1 and not to_read:
        choices = [f"  {each.id}  {clip(each.topic, 60)}" for each in fitting[:MOST_CHOICES]]
        question = f'"{given}" fits {len(fitting)} runs, so nothing was done. Give the id of one:'
        raise UsageError("\n".join([question, *choices]))
    return root / fitting[0].id


def _about(root: Path, words: str, folder: str | None) -> list[Summary]:
    return [each for each in summaries(root, folder=folder) if each.is_about(words)]


def summaries(
    runs_dir: RunsDir, everywhere: bool = False, folder: str | None = None
) -> list[Summary]:
    """This project's runs, or all, the newest first."""
    found = catalog.summaries(runs_root(runs_dir, folder))
    if everywhere:
        return found
    here = folder or os.getcwd()
    project = project_top(here)
    return [each for each in found if each.project == project or each.folder in (here, project)]


def search(
    runs_dir: RunsDir, words: str, everywhere: bool = False, folder: str | None = None
) -> list[Summary]:
    """Those of them whose topic, verdict or objections hold the words, each with its decision."""
    root = runs_root(runs_dir, folder)
    whole = [completed(root, each) for each in summaries(root, everywhere, folder)]
    return [each for each in whole if each.mentions(words)]


def load(folder: Path) -> Run:
    """A run as it stands now."""
    return follow(folder).run


def follow(folder: Path) -> Reader:
    """A run as it stands now, and the means to keep up with it."""
    reader = Reader(folder, presentation_of)
    if reader.run.verdict:  # nothing follows on from an unfinished run
        reader.run.note_followers(catalog.followers(folder.parent, (reader.run.id, folder.name)))
    return reader


def progress_of(folder: Path) -> Progress:
    """What the calls in flight are doing, in a run that another process holds."""
    return load_progress(folder)
