"""Takes a saved run as far as it can go: to its verdict, a question, a failure or a cancel."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.agents.processes import end_strays, is_alive
from rebuttal.agents.scratch import remove_scratch_of
from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.budget import Budget
from rebuttal.engine.calls import Caller, Policy
from rebuttal.engine.clerk import Clerk
from rebuttal.engine.clock import TICK, Clock, stop
from rebuttal.engine.debate import Debate
from rebuttal.engine.evidence import Evidence
from rebuttal.engine.floor import Floor
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.probes import Probes
from rebuttal.engine.prompts import Prompter
from rebuttal.engine.speaker import Speaker
from rebuttal.engine.templates import Templates
from rebuttal.engine.user_input import UserInput
from rebuttal.errors import DebateFailed, StorageError, UsageError
from rebuttal.formats import get_format, presentation_of
from rebuttal.formats.shared.follow_on import as_played
from rebuttal.model.events import (
    Amended,
    Amendment,
    Cancelled,
    Closing,
    Event,
    Failed,
    Opened,
    Warned,
)
from rebuttal.model.progress import Progress
from rebuttal.model.run import Listener, Run
from rebuttal.request.settings import Settings
from rebuttal.service.comments import post_or_warn
from rebuttal.service.probing import probing
from rebuttal.service.reading_folder import reading_folder, start_folder_in
from rebuttal.service.run_files import save_run_files
from rebuttal.service.tools import InstallExtra, settings_for, toolbox_for
from rebuttal.store.progress import save_progress
from rebuttal.store.writer import Writer, writing
from rebuttal.workspace.git import remove_git_scratch_of
from rebuttal.workspace.project import project_top


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a caller brings to one session of work on a run."""

    timeout: float | None = None
    retries: int | None = None
    config: str | None = None
    settings: Settings | None = None  # where they have been read already
    install_extra: InstallExtra | None = None
    attended: bool = False  # someone sits at a terminal
    listeners: Sequence[Listener] = ()
    on_tick: Callable[[Run, Progress], None] = lambda run, progress: None

    def settings_for(self, run: Run) -> Settings:
        """The settings that hold for a run under these terms."""
        return self.settings or settings_for(run, self.config)

    def policy_for(self, run: Run, settings: Settings) -> Policy:
        """An earlier --timeout holds for the whole run, unless it is what stopped the run."""
        config = settings.config
        earlier = run.session.timeout if run.session else None
        policy = Policy(
            timeout=self.timeout or earlier,
            usual_timeout=config.timeout,
            attempts=config.retry.attempts if self.retries is None else self.retries + 1,
            delay=config.retry.delay,
            reply_limit=config.limits.reply,
        )
        if run.failure and run.failure.kind == "timeout":
            return replace(policy, timeout=self.timeout, least_timeout=earlier or 0)
        return policy


async def advance(folder: Path, terms: Terms) -> Run:
    """Works on a run in this process, and returns it as that leaves it. May raise RunBusy."""
    with writing(folder, presentation_of, [save_run_files, *terms.listeners]) as writer:
        run = writer.run
        waits_for_the_user = run.closed == "needs_input" and run.open_questions
        if not (run.verdict or waits_for_the_user):
            await Session(writer, terms).work()
            if run.verdict and run.request.comment:
                writer.record(post_or_warn(run))
        return run


def end_earlier_strays(run: Run) -> None:
    """After a kill -9 the tools run on, and their folders stay."""
    earlier = run.session
    # The process lives on where this is a copy of a live run, whose original must be left alone.
    if earlier and run.closed is None and not is_alive(earlier.pid, earlier.since):
        end_strays(earlier.session, earlier.since)
        remove_scratch_of(earlier.session)
        remove_git_scratch_of(earlier.pid)


def moved_here(run: Run) -> Amended | None:
    """The change that lets a run go on in the current folder, if its own is gone."""
    folder, here = run.request.folder, os.getcwd()
    if os.path.isdir(folder):
        return None
    return Amended(
        options=Amendment(folder=here, project=project_top(here)),
        warning=f"The run's folder, {folder}, is gone, so it went on in {here}.",
    )


class Session:
    """One stretch of work, from its `opened` event to its closing one."""

    def __init__(self, writer: Writer, terms: Terms) -> None:
        self._writer = writer
        self._terms = terms
        self._run = writer.run
        self._settings = terms.settings_for(self._run)
        self._policy = terms.policy_for(self._run, self._settings)
        self._clock = Clock(self._run.usage.seconds)
        self._mark = os.urandom(16).hex()  # on every process and folder that the session makes
        self._leftovers = ExitStack()

    async def work(self) -> None:
        """Plays the run's format from the top. Finished turns come back from the journal."""
        end_earlier_strays(self._run)
        moved = moved_here(self._run)
        if moved:
            self._record(moved)
        since, timeout = time.time(), self._policy.timeout
        self._record(Opened(session=self._mark, pid=os.getpid(), since=since, timeout=timeout))
        with self._leftovers:
            toolbox = toolbox_for(self._run, self._settings, self._terms.install_extra)
            self._leftovers.enter_context(toolbox)
            self._leftovers.callback(end_strays, self._mark, since)
            self._warn_of_billing(toolbox)
            caller = Caller(self._run, self._record, toolbox, self._policy, self._clock)
            debate = asyncio.create_task(self._play(toolbox, caller))
            try:
                await self._supervise(debate, caller)
            finally:
                await stop([debate])
                save_progress(self._writer.folder, [])
                if debate.cancelled():
                    self._record(Cancelled())
            error = None if debate.cancelled() else debate.exception()
            if error:
                self._record_failure(error, caller)

    def _warn_of_billing(self, toolbox: Toolbox) -> None:
        """A key or a seat may be new since the run began."""
        for warning in toolbox.billing_warnings(seat.tool for seat in self._run.seats.values()):
            if warning not in self._run.warnings:
                self._record(Warned(warning=warning))

    def _record(self, event: Event) -> None:
        if isinstance(event, Closing):
            self._leftovers.close()  # first, since nothing would tidy a closed run after a kill -9
        self._writer.record(replace(event, elapsed=round(self._clock.now(), 2)))

    async def _play(self, toolbox: Toolbox, caller: Caller) -> None:
        limits = self._settings.config.probes.limits
        async with probing(self._run, limits, caller.redact, self._mark) as probes:
            await self._play_with(toolbox, caller, probes)

    async def _play_with(self, toolbox: Toolbox, caller: Caller, probes: Probes) -> None:
        run, request, record = self._run, self._run.request, self._record
        format = as_played(get_format(request.format), request)
        ledger = Ledger(format.defender, format.every_answer_counts)
        ledger.apply(run.inheritance.moves)
        user_input = UserInput(run.inheritance.questions)
        limit = self._settings.config.limits.context
        project = self._leftovers.enter_context(reading_folder(run, toolbox, self._mark, limit))
        prompter = Prompter(
            run,
            templates=Templates(self._settings.prompts),
            toolbox=toolbox,
            ledger=ledger,
            user_input=user_input,
            session=self._mark,
            project=project,
            judge_reads=format.judge_reads,
            sandbox=probes.inventory,
        )
        speaker = Speaker(run, record, caller, prompter, ledger)
        budget = Budget(run, self._clock, format.verdict_calls(request))
        evidence = Evidence(
            project, request.context, caller.redact, start_folder_in(project, request)
        )
        floor = Floor(run, record, speaker, budget)
        clerk = Clerk(run, record, ledger, user_input, evidence, probes)
        debate = Debate(run, record, floor, clerk, self._terms.attended)
        await debate.play(format.argue, format.conclude)

    async def _supervise(self, debate: asyncio.Task[None], caller: Caller) -> None:
        """Shows progress until the debate ends, or another process asks it to."""
        saved: Progress = []
        while not debate.done() and not self._writer.asked_to_stop:
            await asyncio.wait([debate], timeout=TICK)
            self._clock.now()
            progress = caller.progress
            if progress != saved:
                save_progress(self._writer.folder, progress)
                saved = progress
            with self._writer.showing():
                self._terms.on_tick(self._run, progress)

    def _record_failure(self, error: BaseException, caller: Caller) -> None:
        if isinstance(error, StorageError):
            with suppress(StorageError):
                self._record(Failed(kind="storage", message=str(error)))
            if not self._run.failure:
                raise error
        elif isinstance(error, DebateFailed):
            self._record(Failed(kind=error.kind, message=str(error)))
        elif isinstance(error, UsageError):
            self._record(Failed(kind="setup", message=str(error)))
        else:
            message = caller.redact(f"Rebuttal hit a fault of its own: {error!r}.")
            self._record(Failed(kind="bug", message=message))
            if os.environ.get("DEBATE_DEBUG"):
                raise error
