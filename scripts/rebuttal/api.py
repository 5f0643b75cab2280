"""Wires the request, the formats, the engine and the views, for the command line and the library alike."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rebuttal.agents.processes import end_strays, is_alive
from rebuttal.agents.protocol import REPLY_LIMIT
from rebuttal.agents.scratch import remove_scratch_of
from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.calls import Caller, Policy
from rebuttal.engine.clock import TICK, Clock, stop
from rebuttal.engine.debate import Debate
from rebuttal.engine.templates import Templates
from rebuttal.errors import DebateFailed, StorageError, UsageError
from rebuttal.formats import get_format
from rebuttal.request.build import build_request
from rebuttal.request.model import Request
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings, load_settings
from rebuttal.request.trust import is_trusted
from rebuttal.runs.folder import CANCEL, Listener, Writer, writing
from rebuttal.runs.progress import Progress, save_progress
from rebuttal.runs.run import CLOSING, Run
from rebuttal.saving import save_views
from rebuttal.text.redact import Redactor

install_extra: Callable[[str], None] | None = None  # the plugin's launcher sets this


@dataclass
class Session:
    """One stretch of work on a run, and what its caller brings to it."""

    timeout: float | None = None
    retries: int | None = None
    config: str | None = None
    attended: bool = False  # someone sits at a terminal
    settings: Settings | None = None  # where they have been read already
    listeners: list[Listener] = field(default_factory=list)
    on_tick: Callable[[Run, Progress], None] = lambda run, progress: None


def prepare(options: Options, settings: Settings) -> Request:
    """A request that can run. Nothing is started or saved."""
    folder = os.getcwd()
    try:
        request = build_request(options, settings, folder, Redactor())
    except UsageError as error:
        # The cause may be a tool that an untrusted config defines.
        raise UsageError("\n".join([str(error), *settings.warnings])) from None
    Templates(settings.prompts).check()
    return request


def ready(request: Request, settings: Settings, strict: bool = True) -> Request:
    """Refuses a seat that cannot work, or in a dry run warns of it. Warns of one that must sit outside the project."""
    toolbox = Toolbox(settings.tools, request.folder, is_trusted)
    warnings = []
    for tool, model in dict.fromkeys((seat.tool, seat.model) for seat in request.seats):
        try:
            toolbox.require(tool, model, install_extra if strict else None)
        except UsageError as error:
            if strict:
                raise
            warnings.append(str(error))
    warnings += [
        f'{tool} sits in an empty folder, because it would obey the project\'s {path}. Read that, then "debate trust".'
        for tool in dict.fromkeys(seat.tool for seat in request.debaters)
        if (path := toolbox.untrusted_code(tool, request.readable))
    ]
    redact = Redactor(toolbox.secrets)  # now with the keys from .env
    if toolbox.secrets:
        context = tuple(replace(item, text=redact(item.text)) for item in request.context)
        if context != request.context or redact(request.topic) != request.topic:
            warnings.append("The topic or context was changed: an API key in it was redacted.")
        request = replace(request, topic=redact(request.topic), context=context)
    return replace(request, warnings=(*request.warnings, *warnings))


def settings_for(run: Run, config: str | None = None) -> Settings:
    """Today's settings for a saved run."""
    saved = run.request.config if os.path.isfile(run.request.config or "") else None
    settings = load_settings(run.request.folder if os.path.isdir(run.request.folder) else os.getcwd(), config or saved)
    if run.request.scripted:
        from rebuttal.demo import speakers

        settings.tools = speakers()
    return settings


def toolbox_for(run: Run, settings: Settings) -> Toolbox:
    toolbox = Toolbox(settings.tools, run.request.folder, is_trusted)
    for seat in run.seats.values():
        with suppress(UsageError):  # it fails in its own turn, if it still has one
            toolbox.require(seat.tool, seat.model, install_extra)
    return toolbox


def policy_for(run: Run, session: Session, settings: Settings) -> Policy:
    # An earlier --timeout holds for the whole run, unless it is what stopped the run.
    earlier, timed_out = run.session.get("timeout"), (run.failure or {}).get("kind") == "timeout"
    return Policy(
        timeout=session.timeout or (None if timed_out else earlier),
        usual_timeout=settings.get("timeout"),
        least_timeout=(earlier or 0) if timed_out else 0,
        attempts=settings.get("retry.attempts", Policy.attempts) if session.retries is None else session.retries + 1,
        delay=settings.get("retry.delay", Policy.delay),
        reply_limit=settings.get("limits.reply", REPLY_LIMIT),
    )


async def advance(folder: Path, session: Session) -> Run:
    """Takes a run as far as it can go: to its verdict, a question, a failure or a cancellation."""
    with writing(folder, [save_views, *session.listeners]) as writer:
        run = writer.run
        if run.verdict or (run.closed == "needs_input" and run.open_questions):
            return run
        settings = session.settings or settings_for(run, session.config)
        policy, clock = policy_for(run, session, settings), Clock(run.usage.seconds)
        end_earlier_strays(run)
        if not os.path.isdir(run.request.folder):
            warning = f"The run's folder, {run.request.folder}, is gone, so it went on in {os.getcwd()}."
            writer.record("change", options={"folder": os.getcwd()}, warning=warning)
        leftovers = ExitStack()

        def record(kind: str, /, **values: Any) -> None:
            if kind in CLOSING:
                leftovers.close()  # first, since nothing would tidy a closed run after a kill -9
            writer.record(kind, **values, elapsed=round(clock.now(), 2))

        run.held = True
        record("opened", session=os.urandom(16).hex(), pid=os.getpid(), since=time.time(), timeout=policy.timeout)
        with leftovers:
            toolbox = leftovers.enter_context(toolbox_for(run, settings))
            leftovers.callback(end_strays, run.session["session"], run.session["since"])
            caller, format = Caller(toolbox, policy, clock, run, record), get_format(run.request.format)
            debate = Debate(
                writer, caller, Templates(settings.prompts), format.verdict_calls(run.request), session.attended
            )
            try:
                await _supervise(
                    asyncio.ensure_future(debate.play(format.argue, format.conclude)), writer, caller, session
                )
            finally:
                with suppress(OSError):
                    save_progress(folder, [])
        return run


async def _supervise(work: "asyncio.Task[None]", writer: Writer, caller: Caller, session: Session) -> None:
    """Shows progress and watches for `cancel` while the debate runs, then records how it closed."""
    run, shown = writer.run, caller.progress
    try:
        while not work.done() and not (writer.folder / CANCEL).exists():
            await asyncio.wait([work], timeout=TICK)
            caller.clock.now()
            if shown != (shown := caller.progress):
                with suppress(OSError):
                    save_progress(writer.folder, shown)
            with writer.showing():
                session.on_tick(run, shown)
    finally:
        await stop([work])
        if work.cancelled():
            caller.record("cancelled")
    error = None if work.cancelled() else work.exception()
    if isinstance(error, StorageError):
        with suppress(StorageError):
            caller.record("failed", kind="storage", message=str(error))
        if not run.failure:
            raise error
    elif isinstance(error, DebateFailed | UsageError):
        caller.record("failed", kind=getattr(error, "kind", "setup"), message=str(error))
    elif error:
        caller.record("failed", kind="bug", message=caller.redact(f"Rebuttal hit a fault of its own: {error!r}."))
        if os.environ.get("DEBATE_DEBUG"):
            raise error


def end_earlier_strays(run: Run) -> None:
    """After kill -9 the tools run on, and their folders stay. A copy of a live run leaves the original's alone."""
    earlier = run.session
    if earlier and run.closed is None and not is_alive(earlier["pid"], earlier["since"]):
        end_strays(earlier["session"], earlier["since"])
        remove_scratch_of(earlier["session"])
