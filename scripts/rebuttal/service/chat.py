"""A follow-up to a participant. It has its own journal and lock, so the verdict stays as it was."""

import os
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from rebuttal.agents.processes import end_strays
from rebuttal.agents.protocol import Call
from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.calls import Caller
from rebuttal.engine.clock import Clock
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.prompts import Prompter
from rebuttal.engine.reading.second_thoughts import read_second_thoughts
from rebuttal.engine.slots import Prompt, UsersWords
from rebuttal.engine.templates import Templates
from rebuttal.engine.user_input import UserInput
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.model.events import Event, Exchange
from rebuttal.model.request import Seat
from rebuttal.model.run import Run
from rebuttal.service import history
from rebuttal.service.reading_folder import reading_folder
from rebuttal.service.sessions import Terms, moved_here
from rebuttal.service.tools import toolbox_for
from rebuttal.store.journal import Journal
from rebuttal.store.layout import CHAT, CHAT_LOCK
from rebuttal.store.writer import locked
from rebuttal.text.writing import write_atomic
from rebuttal.views.next_steps import Commands
from rebuttal.views.transcript import transcript

LONGEST_QUOTED = 200  # characters of a message that is repeated in a command


def participant(run: Run, name: str | None) -> Seat:
    """A seat by its tool or role; with none named, the winner's."""
    winner = run.verdict.winner if run.verdict else None
    wanted = name or winner or run.debaters[0].role
    names = []
    for seat in run.seats.values():
        if seat.goes_by(wanted):
            return seat
        names += [seat.tool, seat.role]
    hint = did_you_mean(wanted, dict.fromkeys(names))
    raise UsageError(f'"{name}" took no part in this run. {hint}')


async def chat(
    folder: Path, name: str | None, message: str, terms: Terms, commands: Commands | None = None
) -> Exchange:
    """Puts a message to a participant, and saves it with the reply."""
    if not message.strip():
        raise UsageError("The message is empty. Say what you want to ask.")
    with locked(folder / CHAT_LOCK):
        journal = Journal(folder / CHAT)
        journal.read()
        run = history.load(folder)
        exchange = await _exchange(run, participant(run, name), message, terms, journal)
        exchange = _naming_reopen(run, exchange, commands or Commands())
        journal.append(exchange)
        with suppress(OSError):
            write_atomic(Path(run.transcript), transcript(history.load(folder)))
        return exchange


def _naming_reopen(run: Run, exchange: Exchange, commands: Commands) -> Exchange:
    """A participant who has changed its mind cannot change the verdict, but the user can."""
    reply, has_changed = read_second_thoughts(exchange.reply)
    if has_changed and run.verdict:
        message = exchange.message
        fits = len(message) <= LONGEST_QUOTED and message.isprintable() and "`" not in message
        if not fits or message.startswith("-"):
            message = "WHAT IS NEW"
        command = commands.on(run, "reopen", message)
        reply += f"\n\nThe verdict stays as it was. For a new one, run `{command}`"
    return replace(exchange, reply=reply.strip())


async def _exchange(run: Run, seat: Seat, message: str, terms: Terms, journal: Journal) -> Exchange:
    def record(event: Event) -> None:
        journal.append(event)

    settings = terms.settings_for(run)
    moved = moved_here(run)
    if moved:
        run.apply(moved)
    mark, since = os.urandom(16).hex(), time.time()
    with (
        toolbox_for(run, settings, terms.install_extra) as toolbox,
        reading_folder(run, toolbox, mark, settings.config.limits.context) as project,
    ):
        toolbox.require(seat.tool, seat.model)
        caller = Caller(run, record, toolbox, terms.policy_for(run, settings), Clock())
        message = caller.redact(message).strip()
        call = _call(run, seat, message, Templates(settings.prompts), toolbox, mark, project)
        try:
            reply = await caller.call(seat, "chat", call)
        finally:
            end_strays(mark, since)
    return Exchange(
        role=seat.role, tool=seat.tool, message=message, reply=reply.text, **vars(reply.spent)
    )


def _call(
    run: Run,
    seat: Seat,
    message: str,
    templates: Templates,
    toolbox: Toolbox,
    mark: str,
    project: str | None,
) -> Call:
    """The participant sees the whole debate as it ended, and the chat so far."""
    ledger, user_input = Ledger(), UserInput()
    ledger.apply(run.inheritance.moves)
    for batch in run.batches.values():
        ledger.apply(batch.moves)
    user_input.add_questions(each for each in run.questions if each.answered_at)
    prompter = Prompter(
        run,
        templates=templates,
        toolbox=toolbox,
        ledger=ledger,
        user_input=user_input,
        session=mark,
        project=project,
    )
    values = {
        "me": _label(seat),
        "verdict": run.verdict and asdict(run.verdict),
        "chat": [_as_shown(run, exchange) for exchange in run.chat],
        "message": UsersWords(message),
    }
    key = f"chat{len(run.chat) + 1}/{seat.role}"
    return prompter.call(key, seat, Prompt("following/chat", run.said, values=values))


def _as_shown(run: Run, exchange: Exchange) -> dict[str, object]:
    label = _label(run.seats[exchange.role])
    return asdict(exchange) | {"label": label, "message": UsersWords(exchange.message)}


def _label(seat: Seat) -> str:
    return seat.label or "the judge"
