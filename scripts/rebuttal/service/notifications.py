"""A desktop notification when a run ends."""

import shutil
import subprocess
from contextlib import suppress

from rebuttal.formats import get_format
from rebuttal.model.events import Done, Event, Failed
from rebuttal.model.run import Listener, Run
from rebuttal.request.settings import Settings
from rebuttal.text.words import clip

# The title and the message go as arguments, so neither is ever read as AppleScript.
APPLESCRIPT = (
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
)
NOTIFIERS = (["notify-send"], ["osascript", "-e", APPLESCRIPT])


def notifier(settings: Settings) -> Listener:
    """A listener that notifies where the config, or else the format, asks for it."""
    wishes = settings.config.notification

    def notify(run: Run, event: Event) -> None:
        if not isinstance(event, Done | Failed):
            return
        enabled = wishes.enabled
        if enabled is None:
            enabled = get_format(run.request.format).notifies
        command = wishes.command or _desktops_own()
        if enabled and command:
            _send(command, _message(run))

    return notify


def _desktops_own() -> list[str] | None:
    return next((command for command in NOTIFIERS if shutil.which(command[0])), None)


def _message(run: Run) -> str:
    if run.verdict:
        agree = "They agree. " if run.verdict.agreed else ""
        return f"Finished. {agree}{clip(run.verdict.final_judgment, 160)}"
    return f"Failed: {run.id}"


def _send(command: list[str], message: str) -> None:
    nowhere = subprocess.DEVNULL
    with suppress(OSError, subprocess.TimeoutExpired):  # no desktop is no fault
        subprocess.run(
            [*command, "Debate", message], stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=2
        )
