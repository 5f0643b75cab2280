"""A desktop notification when a review ends."""

import shutil
import subprocess
from contextlib import suppress

from rebuttal.request.settings import Settings
from rebuttal.runs.folder import Listener
from rebuttal.runs.records import Json
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip

APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"]
NOTIFIERS = [["notify-send"], ["osascript", *(word for line in APPLESCRIPT for word in ("-e", line))]]


def notifier(settings: Settings) -> Listener:
    def notify(run: Run, event: Json) -> None:
        if event["type"] not in ("done", "failed") or not settings.get(
            "notification.enabled", run.request.format == "review"
        ):
            return
        command = settings.get("notification.command") or next(
            (each for each in NOTIFIERS if shutil.which(each[0])), None
        )
        message = f"Finished. {clip(run.verdict.final_judgment, 160)}" if run.verdict else f"Failed: {run.id}"
        with suppress(OSError, subprocess.TimeoutExpired):  # no desktop is no fault
            if command:
                nowhere = subprocess.DEVNULL
                subprocess.run([*command, "Debate", message], stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=2)

    return notify
