"""Finds saved runs, and opens them to read."""

import os
from pathlib import Path

from rebuttal.errors import NoRuns
from rebuttal.formats import presentation_of
from rebuttal.model.progress import Progress
from rebuttal.model.run import Run
from rebuttal.model.summary import Summary
from rebuttal.store import catalog
from rebuttal.store.progress import load_progress
from rebuttal.store.reader import Reader
from rebuttal.workspace.project import project_top

__all__ = ["Reader", "find", "follow", "load", "progress_of", "runs_root", "summaries"]

RunsDir = str | Path | None  # None is the usual place


def runs_root(runs_dir: RunsDir = None) -> Path:
    """Where runs are saved."""
    return catalog.runs_root(runs_dir)


def find(runs_dir: RunsDir, given: str | None) -> Path:
    """The folder of the run that the user named, or else of this project's latest."""
    root = runs_root(runs_dir)
    if given:
        return catalog.find(root, given)
    for latest in summaries(root):
        return root / latest.id
    raise NoRuns('No runs found for this folder. "debate list --all" shows those of other folders.')


def summaries(runs_dir: RunsDir, everywhere: bool = False) -> list[Summary]:
    """This project's runs, or all, the newest first."""
    found = catalog.summaries(runs_root(runs_dir))
    if everywhere:
        return found
    here = os.getcwd()
    project = project_top(here)
    return [each for each in found if each.project == project or each.folder in (here, project)]


def load(folder: Path) -> Run:
    """A run as it stands now."""
    return follow(folder).run


def follow(folder: Path) -> Reader:
    """A run as it stands now, and the means to keep up with it."""
    return Reader(folder, presentation_of)


def progress_of(folder: Path) -> Progress:
    """What the calls in flight are doing, in a run that another process holds."""
    return load_progress(folder)
