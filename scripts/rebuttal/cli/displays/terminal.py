"""The live display in a terminal. Finished turns stay in the scrollback."""

import time
from contextlib import suppress
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from rebuttal.cli.displays.plain import Display
from rebuttal.cli.invocation import Invocation
from rebuttal.model.events import Batch
from rebuttal.model.progress import Progress
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import clip
from rebuttal.views import terminal
from rebuttal.views.report import report
from rebuttal.views.state import plan_of

LINES_AFTER_THE_REPORT = 5  # the closing lines and the prompt


class Terminal(Display):
    """In colour, with what each seat is writing shown as it comes."""

    def __init__(self, call: Invocation, folder: Path) -> None:
        super().__init__(call, folder)
        self._console = Console(highlight=False)
        self._live: Live | None = None

    def _show(self, renderable: RenderableType, soft_wrap: bool = False) -> None:
        with suppress(OSError):  # the terminal may be gone
            self._console.print(renderable, soft_wrap=soft_wrap)

    def say(self, text: str) -> None:
        """Leaves lines unbroken, so that a command can be copied."""
        self._show(Text(text), soft_wrap=True)

    def warn(self, text: str) -> None:
        """In yellow."""
        self._show(Text(text, style="yellow"), soft_wrap=True)

    def begin(self, run: Run, fresh: bool) -> None:
        """The topic stands out, and the rest is dim."""
        self._show(Text(clip(run.request.topic, 300), style="bold"))
        self._show(Text(f"Run: {run.id}", style="dim"))
        if fresh:
            self._show(Text("\n".join([*plan_of(run), *run.request.notices]), style="dim"))
            for warning in run.warnings:
                self.warn(f"Warning: {warning}")

    def said(self, run: Run, role: str, title: str, text: str) -> None:
        """As rendered Markdown, in the seat's colour."""
        self._show(terminal.said(run, role, title, text))

    def checks(self, run: Run, batch: Batch) -> None:
        """The citations, and the new objections."""
        checked = terminal.checked(batch)
        if checked:
            self._show(checked)

    def tick(self, run: Run, progress: Progress) -> None:
        """Redraws the live view."""
        with suppress(OSError):
            if self._live is None:
                self._live = Live(console=self._console, transient=True, auto_refresh=False)
                self._live.start()
            view = terminal.in_flight(run, progress, time.time(), *self._console.size)
            self._live.update(view, refresh=True)

    def rest(self) -> None:
        """Takes the live view away."""
        with suppress(OSError):
            if self._live:
                self._live.stop()
        self._live = None

    def question(self, run: Run, question: Question) -> None:
        """In a panel."""
        self.say("")
        self._show(terminal.question_panel(run, question))

    def verdict(self, run: Run, verdict: Verdict) -> None:
        """The answer must be on the screen when the command ends, so a long report repeats it."""
        told = report(run, verdict, self._full)
        whole = Group(terminal.verdict_panel(told), terminal.verdict_detail(run, told, self._full))
        self.say("")
        self._show(whole)
        height = len(self._console.render_lines(whole, pad=False))
        # With no judge's summing-up or outcome, there is no short answer to repeat.
        summed_up = verdict.confidence is not None or verdict.outcome
        if summed_up and height + LINES_AFTER_THE_REPORT > self._console.height:
            self._show(terminal.recap(told, verdict))
