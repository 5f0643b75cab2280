"""Prints a run as it goes: plain lines for a pipe, short ones for a host, or only the result."""

import json
import os
import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from rebuttal.cli.common import commands_for
from rebuttal.runs.progress import Progress
from rebuttal.runs.records import Json, Question, Turn, Verdict
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip
from rebuttal.views import state
from rebuttal.views.report import citation_line

HEARTBEAT = 60.0
HOST_ROOM = {True: 24_500, False: 9_700}  # characters, by whether we exit 0
HOST_PROGRESS = 4_500


class Display:
    """Plain lines. The other displays change only what differs."""

    def __init__(self, args: Namespace, folder: Path) -> None:
        self.folder = folder
        self.commands = commands_for(args, folder)
        self.debug: bool = args.debug
        self.spoke_at = time.monotonic()

    def say(self, text: str) -> None:
        self.spoke_at = time.monotonic()
        with suppress(OSError):  # a closed pipe must not end a paid debate
            print(text)

    def warn(self, text: str) -> None:
        with suppress(OSError):
            print(text, file=sys.stderr)

    def begin(self, run: Run, fresh: bool) -> None:
        self.say(f"Run: {run.id}")
        if fresh:
            self.say(
                "\n".join([f"Topic: {clip(run.request.topic, 200)}", *state.plan(run.request, run.seats.values())])
            )
            for warning in run.warnings:
                self.warn(f"Warning: {warning}")

    def event(self, run: Run, event: Json) -> None:
        kind = event["type"]
        if kind == "turn":
            self.turn(run, run.turns[event["key"]])
        elif kind == "ledger":
            self.checks(run, event)
        elif kind == "attempt" and (event["retry_in"] is not None or len(run.in_flight) > 1):  # else the end says it
            again = {None: "", 0: " Asking again."}.get(
                event["retry_in"], f" Retrying in {event['retry_in'] or 0:g} s."
            )
            self.warn(f"{event['key']} failed: {event['message']}{again}")
        elif kind == "call" and self.debug:
            self.warn(f"Calling {event['tool']}; prompt and log: {run.path}/calls/{event['key'].replace('/', '-')}.*")
        elif event.get("warning"):
            self.warn(f"Warning: {event['warning']}")

    def turn(self, run: Run, turn: Turn) -> None:
        if turn.data is None:
            self.said(run, turn.role, state.turn_title(run, turn), turn.text)

    def said(self, run: Run, role: str, title: str, text: str) -> None:
        self.say(f"\n## {title}\n\n{text}")

    def checks(self, run: Run, batch: Json) -> None:
        for key in dict.fromkeys(citation["turn"] for citation in batch.get("citations", ())):
            self.say("\n" + "\n".join(f"Checked {each.place}: {citation_line(each)}" for each in run.citations[key]))

    def tick(self, run: Run, progress: Progress) -> None:
        if time.monotonic() - self.spoke_at >= HEARTBEAT:
            speaking = [f"{run.name(each.role)} for {state.duration(time.time() - each.started)}" for each in progress]
            self.say(f"Still running: waiting on {', '.join(speaking) or 'a retry'}.")

    def rest(self) -> None:
        """Nothing is in flight any more."""

    def question(self, run: Run, question: Question) -> None:
        options = "".join(f"\n  {number}. {option}" for number, option in enumerate(question.options, 1))
        print(f"\n{run.name(question.role) if question.role else 'The debate'} asks: {question.question}{options}")

    def verdict(self, run: Run, verdict: Verdict) -> None:
        from rebuttal.views.markdown import verdict_text

        self.say("\n" + verdict_text(run, verdict, str, table=False))

    def end(self, run: Run, status: int) -> None:
        if run.verdict:
            self.verdict(run, run.verdict)
        (self.warn if status == 1 else self.say)("\n" + state.closing(run, self.commands))


class Quiet(Display):
    def begin(self, run: Run, fresh: bool) -> None:
        pass

    def event(self, run: Run, event: Json) -> None:
        pass

    def tick(self, run: Run, progress: Progress) -> None:
        pass

    def end(self, run: Run, status: int) -> None:
        if run.verdict:
            self.verdict(run, run.verdict)
        else:
            super().end(run, status)


class Brief(Display):
    """One short line a turn."""

    def turn(self, run: Run, turn: Turn) -> None:
        self.say(state.turn_line(turn))

    def checks(self, run: Run, batch: Json) -> None:
        pass


class AsJson(Brief):
    def __init__(self, args: Namespace, folder: Path) -> None:
        super().__init__(args, folder)
        self.quiet: bool = args.quiet

    def say(self, text: str) -> None:
        self.spoke_at = time.monotonic()
        if not self.quiet:
            self.warn(text)

    def end(self, run: Run, status: int) -> None:
        from rebuttal.views.result import result

        if status == 1:
            self.warn(state.closing(run, self.commands))
        print(json.dumps(result(run, self.commands), indent=2))


class Host(Brief):
    """Fits what a host's shell tool passes on, and puts it all on one stream so that the order holds."""

    printed = 0
    full = False

    def say(self, text: str) -> None:
        if self.printed + len(text) > HOST_PROGRESS and not text.startswith("Still running"):
            text, self.full = "" if self.full else "More turns follow in the transcript.", True
        if text and self.printed < HOST_PROGRESS + 1000:
            self.printed += len(text) + 1
            super().say(text)

    def warn(self, text: str) -> None:
        self.say(clip(text, 500))

    def begin(self, run: Run, fresh: bool) -> None:
        super().begin(run, fresh)
        # Turns that finished between two commands have not been shown yet.
        with suppress(OSError, ValueError):
            for turn in list(run.turns.values())[int((self.folder / "relayed").read_text()) :]:
                self.turn(run, turn)

    def end(self, run: Run, status: int) -> None:
        from rebuttal.views.markdown import fitted_verdict

        room = HOST_ROOM[status == 0] - self.printed
        closing = state.closing(run, self.commands, room - 500)
        verdict = fitted_verdict(run, run.verdict, room - len(closing)) + "\n\n" if run.verdict else ""
        Display.say(self, f"\n{verdict}{closing}")
        with suppress(OSError):
            (self.folder / "relayed").write_text(str(len(run.turns)))


def styled() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") not in ("dumb", "unknown")


def display_for(args: Namespace, folder: Path) -> Display:
    if args.json or args.host or args.quiet:
        return (AsJson if args.json else Host if args.host else Quiet)(args, folder)
    if styled():
        from rebuttal.cli.terminal import Terminal

        return Terminal(args, folder)
    return Display(args, folder)
