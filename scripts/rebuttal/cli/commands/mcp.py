"""`debate mcp`: serves debates to an editor."""

import os
import signal
import sys
from functools import partial
from importlib import import_module

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.signals import SIGNALS
from rebuttal.errors import UsageError
from rebuttal.hosts.mcp.desk import Desk
from rebuttal.service.tools import InstallExtra


def main(call: Invocation) -> int:
    """Standard output carries the protocol, and nothing else."""
    call.refuse_extra_words(most=0)
    try:
        server = import_module("rebuttal.hosts.mcp.server")
    except ImportError as error:
        raise UsageError(
            f"debate mcp needs version 2 of the MCP SDK, from rebuttal[mcp] ({error}). "
            'In a clone of Rebuttal, run: pip install ".[mcp]"'
        ) from None
    if call.args.dry_run:
        return 0
    if os.isatty(0):
        print("This server is for an editor to start: see docs/mcp.md.", file=sys.stderr)
    # Workers hold the runs, so there is nothing to tidy, and a read of stdin would delay the exit.
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    runs_dir, config = _whole(call.args.runs_dir), _whole(call.args.config)
    install_extra = call.install_extra and partial(_install, call.install_extra)
    server.serve(Desk(call.program, call.script, install_extra, runs_dir, config))
    return 0


def _install(install_extra: InstallExtra, name: str) -> None:
    try:
        install_extra(name)
    except SystemExit:  # the launcher's, which must not end the server
        raise UsageError(
            "A seat's library could not be installed. The server's log says why."
        ) from None


def _whole(path: str | None) -> str | None:
    return path and os.path.abspath(os.path.expanduser(path))
