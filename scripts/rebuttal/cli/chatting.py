"""Follow-up chat: one exchange, or a conversation in the terminal."""

from dataclasses import dataclass
from pathlib import Path

from rebuttal.cli.asking import read_line
from rebuttal.cli.displays.plain import Display
from rebuttal.cli.event_loop import run_cancellably
from rebuttal.cli.fitting import THE_LATEST, looks_like_an_id
from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.errors import DebateFailed, UsageError
from rebuttal.model.run import Run
from rebuttal.service.chat import chat, participant
from rebuttal.service.sessions import Terms
from rebuttal.views.result import exchanged

LEAVING = ("exit", "quit")
HOST_ROOM = 24_000  # characters


@dataclass(frozen=True)
class Chat:
    """With the seat in one role."""

    call: Invocation
    run: Run
    role: str
    terms: Terms
    display: Display

    def converse(self) -> None:
        """Takes messages until an empty line."""
        print(f"Chatting with {self.run.name(self.role)}. An empty line ends it.")
        while True:
            message = read_line("\nYou: ")
            if not message or message.lower() in LEAVING:
                return
            try:
                self.send(message)
            except DebateFailed as error:
                self.display.warn(str(error))

    def send(self, message: str) -> None:
        """Sends one message, and shows the reply."""
        run, name = self.run, self.run.name(self.role)
        if self.call.at_a_terminal:
            self.display.say(f"Asking {name}…")
        folder = Path(run.path)
        commands = self.call.commands_for(folder)
        exchange = run_cancellably(chat(folder, self.role, message, self.terms, commands))
        if self.call.args.json:
            print_json({"id": run.id, **exchanged(exchange)})
        elif self.call.args.host:
            print(f"{name}:\n{exchange.reply[:HOST_ROOM]}")
            if len(exchange.reply) > HOST_ROOM:
                print(f"… The rest is in {run.transcript}")
        else:
            self.display.said(run, self.role, name, exchange.reply)


def run_and_message(call: Invocation) -> tuple[str | None, str]:
    """The word that names a run, if the first does, and the rest as a message."""
    first, *rest = call.args.words or [""]
    is_alone = not rest and first.lower() in THE_LATEST
    # "caching" names a run in `chat caching "And Redis?"`, but "why" does not in `chat why Redis`.
    precedes_a_text = (
        len(rest) == 1 and " " not in first and (" " in rest[0] or first in THE_LATEST)
    )
    if looks_like_an_id(first) or is_alone or precedes_a_text:
        return first, " ".join(rest)
    return None, " ".join(call.args.words)


def offer_chat(call: Invocation, run: Run, terms: Terms, display: Display) -> None:
    """After a verdict, asks a person at a terminal whether to talk it over."""
    if not run.verdict or run.request.scripted:
        return
    tools = ", ".join(dict.fromkeys(seat.tool for seat in run.debaters))
    while True:
        name = read_line(f"\nChat about it with whom ({tools}; Enter to finish)? ")
        if not name or name.lower() in ("n", "no", "q", *LEAVING):
            return
        try:
            seat = participant(run, None if name.lower() in ("y", "yes") else name)
            Chat(call, run, seat.role, terms, display).converse()
            return
        except UsageError as error:
            display.warn(str(error))
