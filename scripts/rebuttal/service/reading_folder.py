"""The folder that a session's seats read: the project, or a copy of the code under review."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rebuttal.agents.scratch import scratch_folder
from rebuttal.agents.toolbox import Toolbox
from rebuttal.model.request import Request
from rebuttal.model.run import Run
from rebuttal.workspace.trees import is_working_tree, write_tree


@contextmanager
def reading_folder(run: Run, toolbox: Toolbox, session: str, limit: int) -> Iterator[str | None]:
    """None where the seats may read nothing. A copy is named for `session`, to be found again."""
    project, change = run.request.readable, run.request.change
    if (
        project is None
        or change is None
        or is_working_tree(Path(project), change, limit, runs=Path(run.path).parent)
    ):
        yield project
    else:
        with scratch_folder(session) as scratch:
            copy = scratch / (Path(project).name or "project")
            write_tree(Path(project), change, "after", copy)
            for seat in run.seats.values():
                _remove_what_it_would_obey(seat.tool, copy, toolbox)
            yield str(copy)


def start_folder_in(project: str | None, request: Request) -> str:
    """Where the folder in which a run began lies in what its seats read."""
    if project is None or request.readable is None:
        return request.folder
    inside = os.path.relpath(request.folder, request.readable)
    return os.path.normpath(os.path.join(project, inside))


def _remove_what_it_would_obey(tool: str, copy: Path, toolbox: Toolbox) -> None:
    """Nobody can trust a file in a copy, and one such would keep the tool from all the rest."""
    while True:
        path = toolbox.untrusted_code(tool, str(copy))
        if path is None or not path.is_relative_to(copy):
            return
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
