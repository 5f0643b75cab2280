"""What the subcommands share: finding the run, spelling commands, and the exit status of a state."""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.runs import store
from rebuttal.runs.run import Run
from rebuttal.views.state import Commands

EXITS = {"done": 0, "needs_input": 42, "running": 75, "failed": 1, "interrupted": 1, "cancelled": 130}
GATED = 3
FAILS = {"blocked": ("BLOCKED",), "conditional": ("BLOCKED", "CONDITIONAL")}


def exit_status(run: Run) -> int:
    gated = run.verdict and run.verdict.outcome in FAILS.get(run.request.fail_on or "", ())
    return GATED if gated else EXITS[run.state]


def at_a_terminal(args: Namespace) -> bool:
    """Whether a person can be asked in place."""
    return os.isatty(0) and sys.stdout.isatty() and not (args.host or args.json)


def program(args: Namespace) -> str:
    """Spelled as the skill's permission rule spells it."""
    if not args.launcher:
        return "debate"
    path: str = args.launcher.path
    return f"python3 {shlex.quote(path)}" if set(path) & set('"$`\\!') else f'python3 "{path}"'


def commands_for(args: Namespace, folder: Path) -> Commands:
    elsewhere = folder.parent != store.runs_root()
    return Commands(program(args), str(folder.parent) if elsewhere else None, args.host)


def refuse_extra_words(args: Namespace, most: int = 1) -> None:
    if len(args.words) > most:
        whole = shlex.quote(" ".join([args.command, *args.words]))
        takes = "one argument" if most else "no argument"
        raise UsageError(
            f'"{args.command}" is a subcommand, and takes {takes}. To debate those words: debate run {whole}'
        )


def chosen_run(args: Namespace) -> Path:
    refuse_extra_words(args)
    return store.find(store.runs_root(args.runs_dir), getattr(args, "run", None) or next(iter(args.words), None))


def output_path(path: str) -> str:
    """A file that we will be able to write."""
    whole = Path(os.path.realpath(os.path.expanduser(path)))
    if (whole.exists() and not whole.is_file()) or not os.access(whole.parent, os.W_OK) or not whole.parent.is_dir():
        raise UsageError(f"--output cannot write {path}. Name a plain file in a folder that exists.")
    return str(whole)
