"""Plain lines, for a pipe. The other displays change only what differs."""

import math
import sys
import time
from contextlib import suppress
from pathlib import Path

from rebuttal.cli import exits
from rebuttal.cli.invocation import Invocation
from rebuttal.model.events import Attempt, Batch, Called, Event, Turn
from rebuttal.model.progress import Progress
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import clip, duration
from rebuttal.views import state
from rebuttal.views.markdown import AS_WRITTEN, verdict_text
from rebuttal.views.probes import outcome
from rebuttal.views.report import citation_line, has_more

HEARTBEAT = 60.0  # seconds of silence, after which we say that the run is alive


class Display:
    """Shows a run from `begin`, through its events, to `end`."""

    def __init__(self, call: Invocation, folder: Path) -> None:
        self.folder = folder
        self._args = call.args
        self._full: bool = getattr(call.args, "full", False)
        self._commands = call.commands_for(folder)
        self._spoke_at = time.monotonic()

    def say(self, text: str) -> None:
        """Prints ordinary output."""
        self._spoke_at = time.monotonic()
        with suppress(OSError):  # a closed pipe must not end a paid debate
            print(text)

    def warn(self, text: str) -> None:
        """Prints a warning or an error."""
        with suppress(OSError):
            print(text, file=sys.stderr)

    def begin(self, run: Run, fresh: bool) -> None:
        """Names the run, and introduces one that the reader has not seen."""
        self.say(f"Run: {run.id}")
        if fresh:
            topic = f"Topic: {clip(run.request.topic, 200)}"
            self.say("\n".join([topic, *state.plan_of(run), *run.request.notices]))
            for warning in run.warnings:
                self.warn(f"Warning: {warning}")

    def event(self, run: Run, event: Event) -> None:
        """A listener."""
        if isinstance(event, Turn) and run.presentation.quotes_its_turns:
            self.say(f"{event.tool} has answered.")
        elif isinstance(event, Turn):
            self.turn(run, event)
        elif isinstance(event, Batch):
            self.checks(run, event)
        elif isinstance(event, Attempt):
            self._failed_try(run, event)
        elif isinstance(event, Called) and self._args.debug:
            files = f"{run.path}/calls/{event.key.replace('/', '-')}.*"
            self.warn(f"Calling {event.tool}; prompt and log: {files}")
        if event.warning:
            self.warn(f"Warning: {event.warning}")

    def _failed_try(self, run: Run, attempt: Attempt) -> None:
        failed = f"{attempt.key} failed: {attempt.message}"
        if attempt.retry_in:
            self.warn(f"{failed} Retrying in {attempt.retry_in:g} s.")
        elif attempt.retry_in == 0:
            self.warn(f"{failed} Asking again.")
        elif len(run.in_flight) > 1:  # else the run ends now, and `end` says it
            self.warn(failed)

    def turn(self, run: Run, turn: Turn) -> None:
        """Shows a finished turn."""
        if turn.argues:
            self.said(run, turn.role, state.turn_title(run, turn), turn.text)

    def said(self, run: Run, role: str, title: str, text: str) -> None:
        """Shows a seat's words under a title."""
        self.say(f"\n## {title}\n\n{text}")

    def checks(self, run: Run, batch: Batch) -> None:
        """Shows what code made of a batch of turns."""
        lines = [f"Checked {each.place}: {citation_line(each)}" for each in batch.citations]
        lines += [f"Probe {outcome(probe)}" for probe in batch.probes]
        if lines:
            self.say("\n" + "\n".join(dict.fromkeys(lines)))

    def tick(self, run: Run, progress: Progress) -> None:
        """Called several times a second while calls are in flight."""
        if time.monotonic() - self._spoke_at < HEARTBEAT:
            return
        now = time.time()
        speaking = [
            f"{run.name(each.role)} for {duration(now - each.started)}" for each in progress
        ]
        self.say(f"Still running: waiting on {', '.join(speaking) or 'a retry or a probe'}.")

    def rest(self) -> None:
        """Nothing is in flight any more."""

    def question(self, run: Run, question: Question) -> None:
        """Shows a question that is about to be answered in place."""
        asker = run.name(question.role) if question.role else "The debate"
        print(f"\n{asker} asks: {state.numbered_options(question)}")

    def verdict(self, run: Run, verdict: Verdict) -> None:
        """Shows the report."""
        self.say("\n" + verdict_text(run, verdict, AS_WRITTEN, table=False, full=self._full))

    def end(self, run: Run, status: int) -> None:
        """Shows how the run stands, as the command exits with `status`."""
        if run.verdict:
            self.verdict(run, run.verdict)
        show = self.warn if status == exits.FAILED else self.say
        show("\n" + self._closing(run))

    def _closing(self, run: Run, room: float = math.inf) -> str:
        text = state.closing(run, self._commands, room)
        if run.verdict and not self._full and has_more(run, run.verdict):
            return f"Whole report: {self._commands.on(run, 'show', '--full')}\n{text}"
        return text
