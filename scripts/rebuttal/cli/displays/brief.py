"""The displays that say little: for a script, for JSON, and for a host."""

import time
from contextlib import suppress
from pathlib import Path

from rebuttal.cli import exits
from rebuttal.cli.displays.plain import Display
from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.model.events import Batch, Event, Turn
from rebuttal.model.progress import Progress
from rebuttal.model.run import Run
from rebuttal.service.history import RELAYED
from rebuttal.text.words import clip
from rebuttal.views import state
from rebuttal.views.markdown import fitted_verdict
from rebuttal.views.result import result

# The characters that a host's shell tool passes on.
ROOM_AT_EXIT_0 = 24_500
ROOM_OTHERWISE = 9_700
ROOM_FOR_TURNS = 4_500
ROOM_FOR_PROGRESS = 5_500  # the turns, and the lines that say that the run is alive


class Quiet(Display):
    """Only the verdict, or why there is none."""

    def begin(self, run: Run, fresh: bool) -> None:
        """Says nothing."""

    def event(self, run: Run, event: Event) -> None:
        """Says nothing."""

    def tick(self, run: Run, progress: Progress) -> None:
        """Says nothing."""

    def end(self, run: Run, status: int) -> None:
        """Leaves out the closing lines where there is a verdict."""
        if run.verdict:
            self.verdict(run, run.verdict)
        else:
            super().end(run, status)


class Brief(Display):
    """One short line a turn."""

    def turn(self, run: Run, turn: Turn) -> None:
        """Gives its gist."""
        self.say(state.turn_line(turn))

    def checks(self, run: Run, batch: Batch) -> None:
        """Says nothing."""


class AsJson(Brief):
    """One object on standard output, and the progress on standard error."""

    def say(self, text: str) -> None:
        """Keeps standard output clear."""
        self._spoke_at = time.monotonic()
        if not self._args.quiet:
            self.warn(text)

    def end(self, run: Run, status: int) -> None:
        """Prints the object."""
        if status == exits.FAILED:
            self.warn(state.closing(run, self._commands))
        print_json(result(run, self._commands))


class Host(Brief):
    """Fits what a host's shell tool passes on, all on one stream so that the order holds."""

    def __init__(self, call: Invocation, folder: Path) -> None:
        super().__init__(call, folder)
        self._printed = 0
        self._overflowed = False

    def say(self, text: str) -> None:
        """Stops short, so as to leave room for the verdict."""
        is_heartbeat = text.startswith("Still running")
        if self._printed + len(text) > ROOM_FOR_TURNS and not is_heartbeat:
            if self._overflowed:
                return
            self._overflowed = True
            text = "More turns follow in the transcript."
        if self._printed < ROOM_FOR_PROGRESS:
            self._printed += len(text) + 1
            super().say(text)

    def warn(self, text: str) -> None:
        """Goes with the rest."""
        self.say(clip(text, 500))

    def begin(self, run: Run, fresh: bool) -> None:
        """Also shows the turns that finished between two commands."""
        super().begin(run, fresh)
        with suppress(OSError, ValueError):
            relayed = int((self.folder / RELAYED).read_text())
            for turn in list(run.turns.values())[relayed:]:
                self.turn(run, turn)

    def end(self, run: Run, status: int) -> None:
        """Shortens the verdict to the room that is left."""
        room = (ROOM_AT_EXIT_0 if status == 0 else ROOM_OTHERWISE) - self._printed
        text = self._closing(run, room - 500)
        if run.verdict:
            verdict = fitted_verdict(run, run.verdict, room - len(text), self._full)
            text = f"{verdict}\n\n{text}"
        super().say(f"\n{text}")
        with suppress(OSError):
            (self.folder / RELAYED).write_text(str(len(run.turns)))
