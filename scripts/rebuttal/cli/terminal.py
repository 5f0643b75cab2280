"""The live display in a terminal. Finished turns stay in the scrollback."""

import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from rich.console import Console, RenderableType
from rich.live import Live
from rich.text import Text

from rebuttal.cli.displays import Display
from rebuttal.runs.progress import Progress
from rebuttal.runs.records import Json, Question, Verdict
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip
from rebuttal.views import live, state


class Terminal(Display):
    def __init__(self, args: Namespace, folder: Path) -> None:
        super().__init__(args, folder)
        self.console = Console(highlight=False)
        self.live: Live | None = None

    def show(self, renderable: RenderableType | None, soft_wrap: bool = False) -> None:
        with suppress(OSError):  # the terminal may be gone
            if renderable is not None:
                self.console.print(renderable, soft_wrap=soft_wrap)

    def say(self, text: str) -> None:
        self.show(Text(text), soft_wrap=True)  # unbroken, so that a command can be copied

    def warn(self, text: str) -> None:
        self.show(Text(text, style="yellow"), soft_wrap=True)

    def begin(self, run: Run, fresh: bool) -> None:
        self.show(Text(clip(run.request.topic, 300), style="bold"))
        self.show(
            Text(
                "\n".join([f"Run: {run.id}", *(state.plan(run.request, run.seats.values()) if fresh else ())]),
                style="dim",
            )
        )
        for warning in run.warnings if fresh else ():
            self.warn(f"Warning: {warning}")

    def said(self, run: Run, role: str, title: str, text: str) -> None:
        self.show(live.said(run, role, title, text))

    def checks(self, run: Run, batch: Json) -> None:
        self.show(live.checked(run, batch))

    def tick(self, run: Run, progress: Progress) -> None:
        with suppress(OSError):
            if self.live is None:
                self.live = Live(console=self.console, transient=True, auto_refresh=False)
                self.live.start()
            self.live.update(live.in_flight(run, progress, time.time(), *self.console.size), refresh=True)

    def rest(self) -> None:
        with suppress(OSError):
            if self.live:
                self.live.stop()
        self.live = None

    def question(self, run: Run, question: Question) -> None:
        self.say("")
        self.show(live.question_panel(run, question))

    def verdict(self, run: Run, verdict: Verdict) -> None:
        self.say("")
        self.show(live.verdict_panel(run, verdict))
        self.say("")
        self.show(detail := live.verdict_detail(run))
        # The answer must be on the screen when the command ends.
        if len(self.console.render_lines(detail, pad=False)) > self.console.height - 14:
            self.show(live.recap(run, verdict))
