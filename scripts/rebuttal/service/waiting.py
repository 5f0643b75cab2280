"""Waits on a run that another process holds."""

import math
import time
from collections.abc import Callable

from rebuttal.model.progress import Progress
from rebuttal.model.run import Listener, Run
from rebuttal.service import history

POLL = 0.05


def follow(
    reader: history.Reader,
    seconds: float | None,
    on_event: Listener = lambda run, event: None,
    on_tick: Callable[[Run, Progress], None] = lambda run, progress: None,
) -> Run:
    """Until no process holds the run, or for `seconds`."""
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    while True:
        reader.catch_up(on_event)
        if not reader.run.held or time.monotonic() >= deadline:
            return reader.run
        on_tick(reader.run, history.progress_of(reader.folder))
        time.sleep(POLL)
