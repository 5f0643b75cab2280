"""The `debate` command: routes the arguments, and turns every ending into an exit status."""

import gc
import io
import json
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from rebuttal import __version__
from rebuttal.cli.arguments import HELP
from rebuttal.errors import DebateFailed, RebuttalError, UsageError

USAGE, FAILED, CANCELLED = 2, 1, 130
# Each module is imported only for its own subcommands: `status` must not pay for the engine.
HANDLERS = {
    "starting": ("run", "review", "demo"),
    "continuing": ("answer", "resume", "wait", "watch", "cancel"),
    "reading": ("status", "show", "export", "list"),
    "conversation": ("chat",),
    "doctor": ("doctor", "trust"),
}


class Launcher(NamedTuple):
    """What scripts/debate.py tells us when it is the way in."""

    path: str
    install_extra: Callable[[str], None]  # takes the name of a set of pins


def main(argv: list[str] | None = None, launcher: Launcher | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] in ([], ["-h"], ["--help"], ["help"]) and len(argv) < 2:
        print(HELP)
        return 0 if argv else USAGE
    if argv[0] in ("-V", "--version"):
        print(f"debate (rebuttal) {__version__}")
        return 0
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    try:
        return _dispatch(argv, launcher)
    except RebuttalError as error:
        return _refuse(error, as_json="--json" in argv)
    except KeyboardInterrupt:
        return CANCELLED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        cause = f"{error.filename or 'The system refused'}: {error.strerror or error}."
        return _refuse(
            DebateFailed(f"{cause} Correct that, then try again or resume.", kind="storage"), "--json" in argv
        )
    finally:
        gc.freeze()  # the exit need not collect every module


def _dispatch(argv: list[str], launcher: Launcher | None) -> int:
    from rebuttal.cli.routing import route
    from rebuttal.cli.signals import interrupt_on_signals
    from rebuttal.surroundings import refuse_to_nest, refuse_windows

    refuse_windows()
    interrupt_on_signals()
    if argv[0] == "_worker":
        from rebuttal.cli.worker import work

        return work(argv[1], launcher)
    name, args = route(argv)
    if name != "doctor":
        refuse_to_nest()
    args.launcher, args.command = launcher, name
    module = next(module for module, names in HANDLERS.items() if name in names)
    status: int = getattr(import_module(f"rebuttal.cli.{module}"), f"do_{name}")(args)
    return status


def _refuse(error: RebuttalError, as_json: bool) -> int:
    from rebuttal.text.redact import Redactor

    message, usage = Redactor()(str(error)), isinstance(error, UsageError)
    print(f"debate: {message}", file=sys.stderr)
    if as_json:
        kind = "usage" if usage else getattr(error, "kind", "storage")
        state = "error" if usage else "failed"
        print(json.dumps({"schema_version": 1, "state": state, "error": {"kind": kind, "message": message}}))
    return USAGE if usage else FAILED
