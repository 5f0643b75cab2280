"""Hands the arguments to one subcommand, and turns every error into an exit status."""

import json
import sys
from argparse import Namespace
from importlib import import_module

from rebuttal.cli import exits
from rebuttal.cli.invocation import Invocation
from rebuttal.cli.launcher import Launcher
from rebuttal.cli.routing import route
from rebuttal.errors import DebateFailed, RebuttalError, UsageError
from rebuttal.request.runs_folder import runs_root
from rebuttal.service.surroundings import refuse_to_nest
from rebuttal.text.redact import Redactor
from rebuttal.views.result import SCHEMA_VERSION

WORKER = "_worker"  # only we start it
ANY_FOLDER = ("gate", "mcp")  # each is told its folder later, and reads the config there


def dispatch(argv: list[str], launcher: Launcher | None) -> int:
    """No error of ours, and none of the system's, leaves as a traceback."""
    try:
        return _run(argv, launcher)
    except RebuttalError as error:
        return _refuse(error, as_json="--json" in argv)
    except OSError as error:
        cause = f"{error.filename or 'The system refused'}: {error.strerror or error}."
        failure = DebateFailed(f"{cause} Correct that, then try again or resume.", kind="storage")
        return _refuse(failure, as_json="--json" in argv)


def _run(argv: list[str], launcher: Launcher | None) -> int:
    if argv[0] == WORKER:
        name, args = "worker", Namespace(order=argv[1])
    else:
        name, args = route(argv)
        if args.config and not args.runs_dir and name not in ANY_FOLDER:
            args.runs_dir = str(runs_root(config=args.config))
    if name not in ("doctor", "gate"):  # a hook that exits 2 would block its host
        refuse_to_nest()
    # Only this one command is loaded, so that `status` does not wait for the transports.
    command = import_module(f"rebuttal.cli.commands.{name}")
    status: int = command.main(Invocation(name, args, launcher))
    return status


def _refuse(error: RebuttalError, as_json: bool) -> int:
    message = Redactor()(str(error))
    print(f"debate: {message}", file=sys.stderr)
    if isinstance(error, UsageError):
        status, state, kind = exits.USAGE, "error", "usage"
    else:
        status, state, kind = exits.FAILED, "failed", getattr(error, "kind", "storage")
    if as_json:
        fault = {"kind": kind, "message": message}
        print(json.dumps({"schema_version": SCHEMA_VERSION, "state": state, "error": fault}))
    return status
