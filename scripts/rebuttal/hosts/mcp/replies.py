"""What a tool returns: the text of --host, in which the next step is another tool."""

import json
from dataclasses import dataclass

from rebuttal.model.events import Event, Turn
from rebuttal.model.run import Run
from rebuttal.service.history import Reader
from rebuttal.text.words import clip
from rebuttal.views import state
from rebuttal.views.markdown import fitted_verdict
from rebuttal.views.next_steps import Commands

ROOM = 24_000  # characters
ROOM_FOR_PROGRESS = 5_000
LONGEST_WARNING = 500
ABOUT_THE_ENVIRONMENT = (
    "This server has only the environment that its client passes on. If the tools work in a "
    "terminal, add PATH and any API key to the server's entry in the client's settings."
)
WHAT_TO_DO = {
    "needs_input": "Put the question to the user, unless they have already given the answer.",
    "failed": "Tell the user the cause. Ask before going on: they may want to mend it first.",
    "done": "The user may not see this output, so relay the verdict.",
}


@dataclass(frozen=True, kw_only=True)
class ToolCalls(Commands):
    """Spells a next step as a call of one of our tools, where there is one that does it."""

    id: str

    def on(self, run: Run, subcommand: str, *more: str) -> str:
        """Any other step stays a command for a terminal."""
        id = f"id={json.dumps(self.id)}"
        match subcommand, more:
            case "wait", ():
                return f"wait({id})"
            case "resume", ():
                return f"wait({id}, resume=true)"
            case "resume", ("--replace", *_) if set(more[::2]) == {"--replace"}:
                return f"wait({id}, resume=true, replace={json.dumps(more[1::2])})"
            case "answer", ("--question", number, text):
                return f'answer({id}, question={number}, text="{text}")'
        return super().on(run, subcommand, *more)


class Reply:
    """Gathers what happens to a run during one call of a tool."""

    def __init__(self, reader: Reader, calls: ToolCalls) -> None:
        self.reader = reader
        self.run = reader.run
        self.id = calls.id
        self._calls = calls
        self._lines = [f"Run: {calls.id}"]

    def say(self, line: str) -> None:
        """Adds a line, while that leaves room for the verdict."""
        if sum(map(len, self._lines)) < ROOM_FOR_PROGRESS:
            self._lines.append(line)

    def introduce(self) -> None:
        """Says what a new run is about, and who sits."""
        run = self.run
        self.say(f"Topic: {clip(run.request.topic, 200)}")
        for line in (*state.seats_and_format(run), *run.request.notices):
            self.say(line)
        for warning in run.warnings:
            self._warn(warning)

    def event(self, run: Run, event: Event) -> None:
        """A listener."""
        if isinstance(event, Turn):
            self.say(state.turn_line(event))
        if event.warning:
            self._warn(event.warning)

    def _warn(self, warning: str) -> None:
        self.say(f"Warning: {clip(warning, LONGEST_WARNING)}")

    def text(self) -> str:
        """The lines so far, any verdict, and the state with the next step."""
        run, progress = self.run, "\n".join(self._lines)
        room = ROOM - len(progress)
        closing = state.closing(run, self._calls, room)
        blocks = [progress]
        if run.verdict:
            blocks.append(fitted_verdict(run, run.verdict, room - len(closing), full=False))
        if run.state in WHAT_TO_DO:
            blocks.append(WHAT_TO_DO[run.state])
        if run.failure and run.failure.kind in ("login", "missing"):
            blocks.append(ABOUT_THE_ENVIRONMENT)
        return "\n\n".join([*blocks, closing])

    def fields(self) -> dict[str, object]:
        """The structured content, but for the text."""
        run = self.run
        fields: dict[str, object] = {"id": self.id, "state": run.state}
        if run.state == "needs_input":
            fields["questions"] = [
                {"id": each.id, "question": each.question, "options": list(each.options)}
                for each in run.open_questions
            ]
        if run.verdict and run.verdict.outcome:
            fields["outcome"] = run.verdict.outcome
        return fields
