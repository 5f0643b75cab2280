"""Follows, or stops, a run that another process holds."""

import os
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rebuttal.cli.common import exit_status
from rebuttal.cli.displays import Display
from rebuttal.cli.signals import ignore_signals
from rebuttal.errors import RunBusy
from rebuttal.runs import lock
from rebuttal.runs.folder import CANCEL, LOCK, Reader, load_run
from rebuttal.runs.progress import load_progress
from rebuttal.runs.run import Run

POLL = 0.05
LONGEST_STOP = 10.0


def patience(args: Namespace) -> float | None:
    """How long to wait for a worker; None where the debate runs in the foreground."""
    if args.background:
        return 0
    if args.wait is None and args.host:
        # Claude Code allows a command ten minutes, and the other hosts about two.
        others = any(map(os.environ.get, ("CODEX_THREAD_ID", "COPILOT_CLI", "GEMINI_CLI", "OPENCODE")))
        return 540 if os.environ.get("CLAUDECODE") and not others else 90
    seconds: float | None = args.wait
    return seconds


def follow(reader: Reader, display: Display, seconds: float | None) -> Run:
    """Until no process holds the run, or for `seconds`."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    while True:
        reader.catch_up(display.event)
        if not reader.run.held or time.monotonic() >= deadline:
            return reader.run
        display.tick(reader.run, load_progress(reader.folder))
        time.sleep(POLL)


def finish(display: Display, work: Callable[[], Run], only_watching: bool = False) -> int:
    """Shows how `work` leaves a run, and returns the exit status. A signal meanwhile cancels the run."""
    try:
        run = work()
    except KeyboardInterrupt:
        if only_watching:
            raise
        run = cancel(display.folder)
    finally:
        display.rest()
    display.end(run, status := exit_status(run))
    return status


def cancel(folder: Path) -> Run:
    ignore_signals()
    deadline = time.monotonic() + LONGEST_STOP
    while lock.is_held(folder / LOCK) and time.monotonic() < deadline:
        (folder / CANCEL).touch()
        time.sleep(POLL)
    if load_run(folder).closed not in ("done", "cancelled"):
        from rebuttal.amend import mark_cancelled

        with suppress(RunBusy):
            mark_cancelled(folder)
    return load_run(folder)
