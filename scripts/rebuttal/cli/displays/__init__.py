"""Prints a run as it goes, in the way that suits its reader."""

import os
import sys
from pathlib import Path

from rebuttal.cli.displays.brief import AsJson, Host, Quiet
from rebuttal.cli.displays.plain import Display
from rebuttal.cli.displays.terminal import Terminal
from rebuttal.cli.invocation import Invocation


def styled() -> bool:
    """Whether standard output may have colours and a live view."""
    plain_wanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") in ("dumb", "unknown")
    return sys.stdout.isatty() and not plain_wanted


def display_for(call: Invocation, folder: Path) -> Display:
    """The display for the run in `folder`."""
    if call.args.json:
        return AsJson(call, folder)
    if call.args.host:
        return Host(call, folder)
    if call.args.quiet:
        return Quiet(call, folder)
    return Terminal(call, folder) if styled() else Display(call, folder)
