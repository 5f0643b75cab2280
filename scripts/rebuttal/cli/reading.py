"""`status`, `show`, `export` and `list`: the subcommands that only read."""

import json
import os
import shutil
import sys
from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from rebuttal.cli.common import chosen_run, commands_for, output_path, refuse_extra_words
from rebuttal.runs import store
from rebuttal.runs.folder import load_run
from rebuttal.runs.run import Run
from rebuttal.text.files import write_atomic
from rebuttal.views import export, kind_of, state
from rebuttal.views.listing import listing
from rebuttal.views.result import SCHEMA_VERSION, result

SCREENFUL = 20


def print_status(args: Namespace, run: Run) -> int:
    commands = commands_for(args, Path(run.path))
    if args.json:
        print(json.dumps(result(run, commands), indent=2))
    else:
        print("\n".join([*state.status(run), state.closing(run, commands)]))
    return 0


def do_status(args: Namespace) -> int:
    try:
        return print_status(args, load_run(chosen_run(args)))
    except store.NoRuns as nothing:
        print(json.dumps({"schema_version": SCHEMA_VERSION, "id": None, "state": None}) if args.json else nothing)
        return 0


def do_show(args: Namespace) -> int:
    from rebuttal.cli.displays import display_for

    folder = chosen_run(args)
    run, display = load_run(folder), display_for(args, folder)
    if not (args.json or args.quiet):
        display.begin(run, fresh=False)
        for turn in run.said if args.full or not run.verdict else ():
            display.turn(run, turn)
    display.end(run, 0)
    return 0


def do_export(args: Namespace) -> int:
    text = export(load_run(chosen_run(args)), args.kind or kind_of(args.output or "", "json" if args.json else "md"))
    if args.output and args.output != "-":
        write_atomic(Path(output_path(args.output)), text, 0o666)
        print(f"Saved {args.output}", file=sys.stderr)
    else:
        sys.stdout.write(text)
    return 0


def do_list(args: Namespace) -> int:
    refuse_extra_words(args)
    here, word = os.getcwd(), "".join(args.words).casefold()
    found = [
        each
        for each in store.summaries(store.runs_root(args.runs_dir), None if args.all else here)
        if (
            not word
            or word
            in " ".join([each["id"], each["topic"], each["state"], each["outcome"] or "", *each["tools"]]).casefold()
        )
    ]
    shown = found[: args.limit or (SCREENFUL if not args.json and (args.host or sys.stdout.isatty()) else None)]
    if args.json:
        print(json.dumps({"schema_version": SCHEMA_VERSION, "runs": shown}))
    elif found:
        more = f"\n{len(found) - len(shown)} more; --limit N shows them." if found[len(shown) :] else ""
        print(listing(shown, datetime.now(UTC), shutil.get_terminal_size((200, 24)).columns) + more)
    else:
        print("No runs found." + ("" if args.all else " --all looks in every folder."))
    return 0
