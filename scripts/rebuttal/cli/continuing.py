"""`answer`, `resume`, `wait`, `watch` and `cancel`: the subcommands that act on a saved run."""

import sys
from argparse import Namespace
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rebuttal.cli.common import chosen_run
from rebuttal.cli.displays import display_for
from rebuttal.cli.following import cancel, finish, follow, patience
from rebuttal.cli.reading import print_status
from rebuttal.errors import RunBusy, UsageError
from rebuttal.runs import store
from rebuttal.runs.folder import JOURNAL, Reader, load_run
from rebuttal.runs.journal import Journal
from rebuttal.surroundings import refuse_a_sandbox
from rebuttal.text.files import CONTEXT_LIMIT, read_text

if TYPE_CHECKING:
    from rebuttal.request.settings import Settings

CHANGEABLE = ("max_calls", "max_minutes", "max_cost", "on_failure", "no_questions")


def _settings(args: Namespace, folder: Path) -> "Settings":
    from rebuttal import api

    refuse_a_sandbox()
    api.install_extra = args.launcher and args.launcher.install_extra
    return api.settings_for(load_run(folder), args.config)


def do_answer(args: Namespace) -> int:
    from rebuttal import amend
    from rebuttal.cli.driving import drive

    if not args.words or bool(args.words[1:]) == bool(args.file):
        raise UsageError("Give the run's id, and then the answer or --file: debate answer ID 'About 50 a second'")
    folder = store.find(store.runs_root(args.runs_dir), args.words[0])
    if args.dry_run:
        return print_status(args, load_run(folder))
    settings = _settings(args, folder)
    text = (
        read_text(args.file, settings.get("limits.context", CONTEXT_LIMIT)) if args.file else " ".join(args.words[1:])
    )
    with suppress(RunBusy):
        if load_run(folder).state != "running" and amend.answer(folder, text, args.question):
            return drive(args, folder, settings)
    print("That question is not open, so nothing was changed.", file=sys.stderr)
    # The first answer's worker may not have taken the lock yet; the lock lets only one of us go on.
    return drive(args, folder, settings) if load_run(folder).state == "interrupted" else _wait(args, folder)


def do_resume(args: Namespace) -> int:
    from rebuttal import amend
    from rebuttal.cli.driving import drive

    folder = chosen_run(args)
    if args.dry_run:
        return print_status(args, load_run(folder))
    settings = _settings(args, folder)
    options = {name: value for name in CHANGEABLE if (value := getattr(args, name))}
    if options or args.replace or args.judge_now:
        amend.amend(folder, settings, args.replace, args.judge_now, options)
    return drive(args, folder, settings)


def do_wait(args: Namespace) -> int:
    return _wait(args, chosen_run(args))


def _wait(args: Namespace, folder: Path) -> int:
    display, reader = display_for(args, folder), Reader(folder)
    display.begin(reader.run, fresh=False)
    return finish(display, lambda: follow(reader, display, patience(args)))


def do_watch(args: Namespace) -> int:
    folder = chosen_run(args)
    display, reader = display_for(args, folder), Reader(folder)
    display.begin(reader.run, fresh=True)
    past: dict[str, Container[object]] = {"turn": reader.run.turns, "ledger": reader.run.batches}
    for event in Journal(folder / JOURNAL).read():
        if event.get("key") in past.get(event["type"], {}):
            display.event(reader.run, event)
    return finish(display, lambda: follow(reader, display, None), only_watching=True)


def do_cancel(args: Namespace) -> int:
    folder = chosen_run(args)
    run = load_run(folder) if args.dry_run else cancel(folder)
    print_status(args, run)
    return 1 if run.state == "running" and not args.dry_run else 0
