"""`chat`: one follow-up, or a conversation in the terminal."""

import json
from argparse import Namespace
from pathlib import Path

from rebuttal import api
from rebuttal.chat import chat, participant
from rebuttal.cli.asking import read_line
from rebuttal.cli.common import at_a_terminal
from rebuttal.cli.displays import Display, display_for
from rebuttal.cli.routing import looks_like_an_id
from rebuttal.cli.signals import run_cancellably
from rebuttal.errors import DebateFailed, UsageError
from rebuttal.runs import store
from rebuttal.runs.folder import load_run
from rebuttal.runs.run import Run
from rebuttal.surroundings import refuse_a_sandbox
from rebuttal.views.result import SCHEMA_VERSION


def do_chat(args: Namespace) -> int:
    refuse_a_sandbox()
    api.install_extra = args.launcher and args.launcher.install_extra
    named = bool(args.words) and looks_like_an_id(args.words[0])
    folder = store.find(store.runs_root(args.runs_dir), args.words[0] if named else None)
    run, message = load_run(folder), " ".join(args.words[named:])
    role = participant(run, args.partner).role
    if args.dry_run or not (message or at_a_terminal(args)):
        raise UsageError('Give the message, or run this in a terminal: debate chat --with TOOL "What about Redis?"')
    display = display_for(args, folder)
    if message:
        _exchange(args, run, role, message, display)
    else:
        _converse(args, run, role, display)
    return 0


def offer_chat(args: Namespace, run: Run, display: Display) -> None:
    if not run.verdict or run.request.scripted:
        return
    tools = ", ".join(dict.fromkeys(seat.tool for seat in run.debaters))
    while name := read_line(f"\nChat about it with whom ({tools}; Enter to finish)? "):
        if name.lower() in ("n", "no", "q", "exit", "quit"):
            return
        try:
            _converse(args, run, participant(run, None if name.lower() in ("y", "yes") else name).role, display)
            return
        except UsageError as error:
            display.warn(str(error))


def _converse(args: Namespace, run: Run, role: str, display: Display) -> None:
    print(f"Chatting with {run.name(role)}. An empty line ends it.")
    while (message := read_line("\nYou: ")) and message.lower() not in ("exit", "quit"):
        try:
            _exchange(args, run, role, message, display)
        except DebateFailed as error:
            display.warn(str(error))


def _exchange(args: Namespace, run: Run, role: str, message: str, display: Display) -> None:
    session = api.Session(args.timeout, args.max_retries, args.config)
    if at_a_terminal(args):
        display.say(f"Asking {run.name(role)}…")
    exchange = run_cancellably(chat(Path(run.path), role, message, session))
    if args.json:
        fields = {name: exchange[name] for name in ("role", "tool", "message", "reply")}
        print(json.dumps({"schema_version": SCHEMA_VERSION, "id": run.id} | fields, indent=2))
    elif args.host:
        more = f"\n… The rest is in {run.transcript}" if exchange["reply"][24_000:] else ""
        print(f"{run.name(role)}:\n{exchange['reply'][:24_000]}{more}")
    else:
        display.said(run, role, run.name(role), exchange["reply"])
