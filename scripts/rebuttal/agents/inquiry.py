"""Asks a tool about itself, as with `--version`. No model is called."""

import subprocess
import tempfile
from dataclasses import dataclass

from rebuttal.agents.environment import inquiry_environment
from rebuttal.agents.tools import Tool

PATIENCE = 60  # seconds; on a busy machine, a first start that unpacks a tool takes over 20
LONGEST_OUTPUT = 100_000  # bytes


@dataclass(frozen=True)
class Said:
    """What a tool printed. `status` is None if it could not be run, or did not end in time."""

    status: int | None
    text: str


def ask(tool: Tool, *arguments: str) -> Said:
    """Runs the tool without an event loop, which would never wake in a host's sandbox."""
    # In an empty folder no project's settings load, and with a file no grandchild holds us up.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        try:
            done = subprocess.run(
                [*tool.program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=folder,
                env=inquiry_environment(tool),
                timeout=PATIENCE,
            )
        except (OSError, subprocess.TimeoutExpired):
            return Said(None, "")
        output.seek(0)
        return Said(done.returncode, output.read(LONGEST_OUTPUT).decode("utf-8", "replace"))
