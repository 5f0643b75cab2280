"""A follow-up to a participant. It has its own journal and lock, so the verdict stays as it was."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from rebuttal import api
from rebuttal.agents.processes import end_strays
from rebuttal.agents.protocol import Call
from rebuttal.engine.calls import Caller
from rebuttal.engine.clock import Clock
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.prompts import Prompt, Prompter
from rebuttal.engine.templates import Templates
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.request.model import JUDGE, Seat
from rebuttal.runs import lock
from rebuttal.runs.folder import CHAT, load_run
from rebuttal.runs.journal import Journal
from rebuttal.runs.records import Json
from rebuttal.runs.run import Run
from rebuttal.text.files import write_atomic
from rebuttal.views.markdown import transcript


def participant(run: Run, name: str | None) -> Seat:
    """A seat by its tool or role; with none named, the winner's."""
    wanted = (name or (run.verdict and run.verdict.winner) or run.debaters[0].role).lower()
    for seat in run.seats.values():
        if wanted in (seat.role, seat.tool, seat.spec.lower()):
            return seat
    names = dict.fromkeys(name for seat in run.seats.values() for name in (seat.tool, seat.role))
    raise UsageError(f'"{name}" took no part in this run. {did_you_mean(wanted, names)}')


async def chat(folder: Path, name: str | None, message: str, session: api.Session) -> Json:
    """Returns the saved exchange."""
    if not message.strip():
        raise UsageError("The message is empty. Say what you want to ask.")
    with lock.hold(folder / "chat.lock"):
        run, journal = load_run(folder), Journal(folder / CHAT)
        journal.read()
        seat, settings = participant(run, name), api.settings_for(run, session.config)
        if not os.path.isdir(run.request.folder):
            run.apply({"type": "change", "at": run.updated, "options": {"folder": os.getcwd()}})
        mark, since, key = os.urandom(16).hex(), time.time(), f"chat{len(run.chat) + 1}/{seat.role}"

        def record(kind: str, /, **values: Any) -> None:
            journal.append(kind, **values)

        with api.toolbox_for(run, settings) as toolbox:
            toolbox.require(seat.tool, seat.model)
            caller = Caller(toolbox, api.policy_for(run, session, settings), Clock(), run, record)
            prompter = Prompter(run, Templates(settings.prompts), toolbox, Ledger(run.seats))
            message = caller.redact(message).strip()
            request, prompt = run.request, _prompt(run, prompter, seat, message)
            call = Call(
                run.id, key, mark, prompt, prompter.system(seat), seat.model, request.effort, None, request.readable,
                browse=seat.role != JUDGE, web=request.web, temperature=request.temperature,
            )  # fmt: skip
            try:
                reply = await caller.call(seat, "chat", call)
            finally:
                end_strays(mark, since)
        exchange = journal.append(
            "chat", role=seat.role, tool=seat.tool, message=message, reply=reply.text, **vars(reply.spent)
        )
        with suppress(OSError):
            write_atomic(Path(run.transcript), transcript(load_run(folder)))
        return exchange


def _prompt(run: Run, prompter: Prompter, seat: Seat, message: str) -> str:
    prompter.ledger.objections = run.objections
    prompter.user_input = [vars(question) for question in run.questions if question.answered_at]
    earlier = [each | {"label": run.seats[each["role"]].label or "the judge"} for each in run.chat]
    values = {"verdict": run.verdict and vars(run.verdict), "chat": earlier, "message": message}
    return prompter.render(seat, Prompt("shared/chat", run.said, values=values | {"me": seat.label or "the judge"}))
