"""`DebateOrchestrator`: the library's door to the service."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import DebateFailed
from rebuttal.library.blocking import run_to_its_end
from rebuttal.library.callbacks import Callbacks, OnQuestion, OnTurn
from rebuttal.library.checks import (
    CheckedChat,
    CheckedRecheck,
    CheckedReopen,
    CheckedResume,
    CheckedSequel,
    CheckedSetup,
    checked,
    checked_arguments,
)
from rebuttal.library.history import DebateHistory
from rebuttal.library.options import options_of_a_change, options_of_a_debate
from rebuttal.library.records import (
    ChangeInput,
    DebateInput,
    DebateResult,
    RecheckInput,
    ReopenInput,
    result_from,
)
from rebuttal.model.events import Amendment
from rebuttal.model.run import Run
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service import amendments, chat, follow_on, history, start, tools, vocabulary
from rebuttal.service.sessions import Terms, advance
from rebuttal.service.surroundings import refuse_a_sandbox, refuse_to_nest


class DebateOrchestrator:
    """Runs debates. A callback may be async, and one given to a method beats the one given here.

    Each method raises UsageError before any call, or DebateFailed, whose `run_id` can be resumed.
    """

    def __init__(
        self,
        model: str | None = None,
        temperature: float | None = None,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
        runs_dir: str | Path | None = None,
        config: str | Path | None = None,
        timeout: float | None = None,
        folder: str | Path | None = None,
        max_calls: int | None = None,
        max_minutes: float | None = None,
        max_cost: float | None = None,
        max_retries: int | None = None,
        on_failure: str | None = None,
    ) -> None:
        self.model = model
        self.temperature = temperature
        self.on_turn = on_turn
        self.on_question = on_question
        self.runs_dir = runs_dir
        self.config = str(config) if config else None
        self.timeout = timeout
        self.folder = folder
        self.max_calls = max_calls
        self.max_minutes = max_minutes
        self.max_cost = max_cost
        self.max_retries = max_retries
        self.on_failure = on_failure

    @property
    def history(self) -> DebateHistory:
        """The saved runs of the same project."""
        return DebateHistory(self.folder, runs_dir=self.runs_dir, config=self.config)

    def run_debate(
        self,
        debate: DebateInput,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """Holds a debate of any format."""
        return run_to_its_end(self.arun_debate(debate, on_turn=on_turn, on_question=on_question))

    def review_change(
        self,
        change: ChangeInput | None = None,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """Reviews a change in the project's repository."""
        return run_to_its_end(self.areview_change(change, on_turn=on_turn, on_question=on_question))

    def resume(
        self,
        run_id: str,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
        replace: Mapping[str, str] | None = None,
        judge_now: bool = False,
    ) -> DebateResult:
        """Goes on with a saved run, perhaps with other tools. No finished turn is repeated."""
        return run_to_its_end(
            self.aresume(
                run_id,
                on_turn=on_turn,
                on_question=on_question,
                replace=replace,
                judge_now=judge_now,
            )
        )

    def reopen(self, run_id: str, how: str | ReopenInput) -> DebateResult:
        """Follows a finished debate with a new run. A text alone is the message."""
        return run_to_its_end(self.areopen(run_id, how))

    def recheck(self, run_id: str, how: RecheckInput | None = None) -> DebateResult:
        """Says in a new run what became of a review's findings, as the work now stands."""
        return run_to_its_end(self.arecheck(run_id, how))

    def chat(self, run_id: str, message: str, *, to: str | None = None) -> str:
        """A participant's reply to a follow-up. `to` is a tool or a role; else it is the winner."""
        return run_to_its_end(self.achat(run_id, message, to=to))

    async def arun_debate(
        self,
        debate: DebateInput,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """`run_debate`, for async code."""
        return await self._start(options_of_a_debate(debate), self._callbacks(on_turn, on_question))

    async def areview_change(
        self,
        change: ChangeInput | None = None,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """`review_change`, for async code."""
        options = options_of_a_change(change or ChangeInput())
        return await self._start(options, self._callbacks(on_turn, on_question))

    async def aresume(
        self,
        run_id: str,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
        replace: Mapping[str, str] | None = None,
        judge_now: bool = False,
    ) -> DebateResult:
        """`resume`, for async code."""
        setup, callbacks = self._setup(), self._callbacks(on_turn, on_question)
        given = checked_arguments(CheckedResume, "resume", replace=replace, judge_now=judge_now)
        path = self.history.path_of(run_id)
        changes = Amendment(
            max_calls=setup.max_calls,
            max_minutes=setup.max_minutes,
            max_cost=setup.max_cost,
            on_failure=setup.on_failure,
        )
        swaps = [f"{old}={new}" for old, new in (given.replace or {}).items()]
        if changes != Amendment() or swaps or given.judge_now:
            amendments.amend(path, self._terms(), changes, swaps, given.judge_now)
        return await self._finish(path, callbacks)

    async def areopen(self, run_id: str, how: str | ReopenInput) -> DebateResult:
        """`reopen`, for async code."""
        if isinstance(how, str):
            how = ReopenInput(how)
        given = checked(CheckedReopen, how, "ReopenInput")
        path, options, settings = self._following(run_id, given)
        sequel = follow_on.reopen(
            path,
            replace(options, rounds=given.rounds),
            settings,
            message=given.message,
            dismiss=given.dismiss,
            revise=given.revise,
        )
        return await self._finish(follow_on.create(sequel, path.parent), self._callbacks())

    async def arecheck(self, run_id: str, how: RecheckInput | None = None) -> DebateResult:
        """`recheck`, for async code."""
        given = checked(CheckedRecheck, how or RecheckInput(), "RecheckInput")
        path, options, settings = self._following(run_id, given)
        plan = str(Path(self._folder(), Path(given.plan).expanduser())) if given.plan else None
        sequel = follow_on.recheck(
            path,
            replace(options, plan=plan),
            settings,
            probes_only=given.probes_only,
            dismiss=given.dismiss,
        )
        return await self._finish(follow_on.create(sequel, path.parent), self._callbacks())

    async def achat(self, run_id: str, message: str, *, to: str | None = None) -> str:
        """`chat`, for async code."""
        terms = self._terms()
        given = checked_arguments(CheckedChat, "chat", message=message, to=to)
        exchange = await chat.chat(self.history.path_of(run_id), given.to, given.message, terms)
        return exchange.reply

    async def _start(self, options: Options, callbacks: Callbacks) -> DebateResult:
        options = self._on_these_terms(options, callbacks)
        settings = tools.settings_in(self._folder(), self.config)
        options = replace(
            self._seated(options, settings), tool_models=tools.preferred_models(self.model)
        )
        path = start.create(start.prepare(options, settings), self.runs_dir)
        return await self._finish(path, callbacks)

    def _following(self, run_id: str, given: CheckedSequel) -> tuple[Path, Options, Settings]:
        """What a run needs that follows on from another."""
        options = Options(
            tools=given.tools, judge=given.judge, fail_on=given.fail_on, fail_at=given.fail_at
        )
        options = self._on_these_terms(options, self._callbacks())
        path = self.history.path_of(run_id)
        return path, options, tools.settings_for(history.load(path), options.config)

    async def _finish(self, path: Path, callbacks: Callbacks) -> DebateResult:
        """Takes a saved run to its verdict."""
        terms = replace(self._terms(), listeners=[callbacks.hear])
        run = await advance(path, terms)
        while run.state == "needs_input":
            for question in run.open_questions:
                amendments.answer(path, await callbacks.answer_to(question), question.id)
            run = await advance(path, terms)
        warnings = await callbacks.failures()
        if run.verdict is None:
            raise _failure_of(run)
        return result_from(run, warnings)

    def _setup(self) -> CheckedSetup:
        """Read afresh each time, since a program may set an attribute between calls."""
        refuse_to_nest()
        refuse_a_sandbox()
        return checked(CheckedSetup, self, "DebateOrchestrator")

    def _folder(self) -> str:
        return tools.whole_folder(self._setup().folder or ".")

    def _callbacks(
        self, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> Callbacks:
        return Callbacks(on_turn or self.on_turn, on_question or self.on_question)

    def _terms(self) -> Terms:
        setup = self._setup()
        config = str(Path(self._folder(), Path(self.config).expanduser())) if self.config else None
        return Terms(timeout=setup.timeout, retries=setup.max_retries, config=config)

    def _on_these_terms(self, options: Options, callbacks: Callbacks) -> Options:
        setup = self._setup()
        return replace(
            options,
            temperature=setup.temperature,
            config=self._terms().config,
            runs_dir=str(setup.runs_dir) if setup.runs_dir else None,
            no_questions=not callbacks.can_answer,
            max_calls=setup.max_calls,
            max_minutes=setup.max_minutes,
            max_cost=setup.max_cost,
            on_failure=setup.on_failure,
        )

    def _seated(self, options: Options, settings: Settings) -> Options:
        only = None if options.tools else tools.tool_for_every_seat(settings, self.model)
        if only is None:
            return options
        format = vocabulary.get_format(options.format or "")
        judge = None if format.judge == "nobody" else only
        seats = [only] * max(format.fewest, len(options.stances))
        return replace(options, tools=seats, defender=only, judge=options.judge or judge)


def _failure_of(run: Run) -> DebateFailed:
    if run.failure:
        message, kind = run.failure.message, run.failure.kind
    else:
        message, kind = "The run was cancelled.", "cancelled"
    return DebateFailed(f"{message} Then resume {run.id}.", run.id, kind)
