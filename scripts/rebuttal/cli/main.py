"""The `debate` command's entry. It answers --help and --version before anything else is loaded."""

import sys
from importlib import import_module
from pathlib import Path

from rebuttal import __version__
from rebuttal.cli.exits import CANCELLED, USAGE
from rebuttal.cli.launcher import Launcher
from rebuttal.cli.signals import ignore_signals, interrupt_on_signals
from rebuttal.cli.streams import prepare_streams
from rebuttal.errors import UsageError, refuse_windows

__all__ = ["Launcher", "main"]

HELP = Path(__file__).with_name("help.txt").read_text(encoding="utf-8")


def main(argv: list[str] | None = None, launcher: Launcher | None = None) -> int:
    """Runs one command, and returns its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    prepare_streams()
    if argv in ([], ["-h"], ["--help"], ["help"]):
        print(HELP, end="")
        return 0 if argv else USAGE
    if argv[0] in ("-V", "--version"):
        print(f"debate (rebuttal) {__version__}")
        return 0
    try:
        refuse_windows()
    except UsageError as error:
        print(f"debate: {error}", file=sys.stderr)
        return USAGE
    try:
        return _interruptibly(argv, launcher)
    except KeyboardInterrupt:
        return CANCELLED


def _interruptibly(argv: list[str], launcher: Launcher | None) -> int:
    """A signal interrupts the command, even while it loads, but not Python's exit after it."""
    interrupt_on_signals()
    try:
        status: int = import_module("rebuttal.cli.dispatch").dispatch(argv, launcher)
    finally:
        ignore_signals()
    return status
