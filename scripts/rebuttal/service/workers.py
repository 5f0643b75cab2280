"""Starts a worker, which outlives its door. Its own code is cli/commands/worker.py."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from rebuttal.errors import RunBusy
from rebuttal.service.sessions import Terms
from rebuttal.store.layout import WORKER_LOG


@dataclass(frozen=True)
class Order:
    """What a worker is told."""

    folder: str
    timeout: float | None
    retries: int | None
    config: str | None
    tell: int  # a descriptor that it closes once it holds the run, or tells that it cannot


def start_a_worker(folder: Path, terms: Terms, script: str | None) -> None:
    """Returns once the worker holds the run's lock, or has ended. May raise RunBusy.

    `script` is the launcher's path, where that was the way in.
    """
    entry = [script] if script else ["-m", "rebuttal"]
    heard, told = os.pipe()
    order = Order(str(folder), terms.timeout, terms.retries, terms.config, told)
    # -P: a project's own yaml.py must not shadow ours.
    command = [sys.executable, "-P", *entry, "_worker", json.dumps(asdict(order))]
    with open(folder / WORKER_LOG, "ab") as log, open(heard, "rb") as pipe:
        try:
            subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[told],
                start_new_session=True,
            )
        finally:
            os.close(told)
            busy = pipe.read()
    if busy:
        raise RunBusy(busy.decode())


def last_words(folder: Path) -> str:
    """Why a worker ended with the run still open."""
    log = (folder / WORKER_LOG).read_text(errors="replace")
    return log[-600:].strip() or "The worker was killed."
