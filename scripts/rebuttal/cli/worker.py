"""The detached worker, which outlives a host's shell command."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rebuttal.errors import RunBusy

if TYPE_CHECKING:
    from rebuttal.cli.main import Launcher

LOG = "worker.log"


def detach(folder: Path, session: dict[str, Any], launcher: "Launcher | None") -> None:
    """Starts a worker on a run, and returns once it holds the lock or has given up."""
    entry = [launcher.path] if launcher else ["-m", "rebuttal"]
    heard, told = os.pipe()
    order = json.dumps({"folder": str(folder), "session": session, "tell": told})
    with open(folder / LOG, "ab") as log, open(heard, "rb") as pipe:
        try:
            # -P: a project's own yaml.py must not shadow ours.
            subprocess.run(
                [sys.executable, "-P", *entry, "_worker", order],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[told],
                start_new_session=True,
            )
        finally:
            os.close(told)
            pipe.read()


def work(text: str, launcher: "Launcher | None") -> int:
    # A host ends a command by walking its process tree, so only a second fork gets out of reach.
    if os.fork():
        os._exit(0)
    from rebuttal import api
    from rebuttal.cli.driving import advance_here

    order = json.loads(text)
    os.set_inheritable(order["tell"], False)
    api.install_extra = launcher.install_extra if launcher else None
    session = api.Session(**order["session"])
    session.listeners.append(lambda run, event: os.close(order["tell"]) if event["type"] == "opened" else None)
    with suppress(RunBusy):
        advance_here(Path(order["folder"]), session)
    return 0
