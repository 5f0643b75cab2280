"""Follows a run that another process holds, and shows how any run ends."""

from collections.abc import Callable
from pathlib import Path

from rebuttal.cli import exits
from rebuttal.cli.displays import display_for
from rebuttal.cli.displays.plain import Display
from rebuttal.cli.invocation import Invocation
from rebuttal.cli.signals import ignore_signals
from rebuttal.model.gate import fails_its_gate
from rebuttal.model.run import Run
from rebuttal.service import amendments, history, waiting


def wait_for(call: Invocation, folder: Path) -> int:
    """Follows a run for as long as the invocation allows, and returns the exit status."""
    display, reader = display_for(call, folder), history.follow(folder)
    display.begin(reader.run, fresh=False)
    return finish(display, lambda: follow(reader, display, call.patience))


def follow(reader: history.Reader, display: Display, seconds: float | None) -> Run:
    """Until no process holds the run, or for `seconds`."""
    return waiting.follow(reader, seconds, display.event, display.tick)


def finish(display: Display, work: Callable[[], Run], only_watching: bool = False) -> int:
    """Shows how `work` leaves a run, and returns the exit status. A signal cancels the run."""
    try:
        run = work()
    except KeyboardInterrupt:
        if only_watching:
            raise
        ignore_signals()
        run = amendments.cancel(display.folder)
    finally:
        display.rest()
    status = exit_status(run)
    display.end(run, status)
    return status


def exit_status(run: Run) -> int:
    """That of the run's state, unless its verdict fails the gate that the user set."""
    if fails_its_gate(run):
        return exits.GATED
    return exits.BY_STATE[run.state]
