"""`DebateOrchestrator`: the library's door to the service."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import DebateFailed, UsageError
from rebuttal.library.blocking import run_to_its_end
from rebuttal.library.checks import (
    CheckedChange,
    CheckedDebate,
    CheckedInput,
    CheckedSetup,
    checked,
    refuse_what_cannot_be_called,
)
from rebuttal.library.records import (
    ChangeInput,
    DebateInput,
    DebateMessage,
    DebateQuestion,
    DebateResult,
    result_from,
)
from rebuttal.model.events import Event, Turn
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service import amendments, history, start, tools, vocabulary
from rebuttal.service.sessions import Terms, advance
from rebuttal.service.surroundings import refuse_a_sandbox, refuse_to_nest
from rebuttal.views.result import logged, result

OnTurn = Callable[[DebateMessage], object]
OnQuestion = Callable[[DebateQuestion], str | Awaitable[str | None] | None]
NO_ANSWER = "No answer is available. State an assumption and go on."


class DebateOrchestrator:
    """Runs debates. A callback may be async, and one given to a method beats the one given here."""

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
    ) -> None:
        self.model = model
        self.temperature = temperature
        self.on_turn = on_turn
        self.on_question = on_question
        self.runs_dir = runs_dir
        self.config = str(config) if config else None
        self.timeout = timeout

    def run_debate(
        self,
        debate: DebateInput,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """Raises UsageError before any call, or DebateFailed, whose `run_id` can be resumed."""
        return run_to_its_end(self.arun_debate(debate, on_turn=on_turn, on_question=on_question))

    def review_change(
        self,
        change: ChangeInput | None = None,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """Reviews a change in the current folder's repository. It raises as `run_debate` does."""
        return run_to_its_end(self.areview_change(change, on_turn=on_turn, on_question=on_question))

    def resume(
        self, run_id: str, *, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> DebateResult:
        """Goes on with a saved run. No finished turn is repeated."""
        return run_to_its_end(self.aresume(run_id, on_turn=on_turn, on_question=on_question))

    async def arun_debate(
        self,
        debate: DebateInput,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """`run_debate`, for async code."""
        given = checked(CheckedDebate, debate, "DebateInput")
        if not given.question.strip():
            raise UsageError("DebateInput.question is empty. Give the topic to debate.")
        options = replace(
            _shared_options(given), topic=given.question, format=given.format, rounds=given.rounds
        )
        return await self._start(options, on_turn, on_question)

    async def areview_change(
        self,
        change: ChangeInput | None = None,
        *,
        on_turn: OnTurn | None = None,
        on_question: OnQuestion | None = None,
    ) -> DebateResult:
        """`review_change`, for async code."""
        change = change or ChangeInput()
        given = checked(CheckedChange, change, "ChangeInput")
        options = replace(
            _shared_options(given),
            target=change.target,
            exclude=given.exclude,
            comment=given.comment,
            own={"focus": given.focus} if given.focus else {},
            format=vocabulary.format_for("change"),
        )
        return await self._start(options, on_turn, on_question)

    async def aresume(
        self, run_id: str, *, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> DebateResult:
        """`resume`, for async code."""
        refuse_to_nest()
        refuse_a_sandbox()
        setup = self._checked(on_turn, on_question)
        folder = history.find(setup.runs_dir, run_id and str(run_id))
        turns = _TurnListener(on_turn or self.on_turn)
        terms = Terms(timeout=setup.timeout, config=self.config, listeners=[turns.hear])
        run = await advance(folder, terms)
        while run.state == "needs_input":
            for question in run.open_questions:
                answer = await _answer_to(question, on_question or self.on_question)
                amendments.answer(folder, answer, question.id)
            run = await advance(folder, terms)
        warnings = await turns.failures()
        if run.verdict is None:
            raise _failure_of(run)
        data = result(run)
        return result_from(run, data | {"warnings": data["warnings"] + warnings})

    async def _start(
        self, options: Options, on_turn: OnTurn | None, on_question: OnQuestion | None
    ) -> DebateResult:
        refuse_to_nest()
        refuse_a_sandbox()
        setup = self._checked(on_turn, on_question)
        settings = tools.settings_here(self.config)
        options = replace(
            self._seated(options, settings),
            tool_models=tools.preferred_models(self.model),
            temperature=setup.temperature,
            config=self.config,
            runs_dir=str(self.runs_dir) if self.runs_dir else None,
            no_questions=not (on_question or self.on_question),
        )
        folder = start.create(start.prepare(options, settings), self.runs_dir)
        return await self.aresume(str(folder), on_turn=on_turn, on_question=on_question)

    def _checked(self, on_turn: OnTurn | None, on_question: OnQuestion | None) -> CheckedSetup:
        refuse_what_cannot_be_called(
            on_turn=on_turn or self.on_turn, on_question=on_question or self.on_question
        )
        return checked(CheckedSetup, self, "DebateOrchestrator")

    def _seated(self, options: Options, settings: Settings) -> Options:
        only = None if options.tools else tools.tool_for_every_seat(settings, self.model)
        if only is None:
            return options
        seats = vocabulary.get_format(options.format or "").fewest
        return replace(options, tools=[only] * seats, defender=only, judge=options.judge or only)


def _shared_options(given: CheckedInput) -> Options:
    options = Options(
        tools=given.tools, judge=given.judge, effort=given.effort, probes=given.probes
    )
    if isinstance(given.context, Path):
        return replace(options, context=[f"file={given.context}"])
    return replace(options, context_text=given.context or "")


class _TurnListener:
    """Passes each debater's turn to `on_turn`, without waiting for an async one."""

    def __init__(self, on_turn: OnTurn | None) -> None:
        self._on_turn = on_turn
        self._started: list[asyncio.Future[object]] = []

    def hear(self, run: Run, event: Event) -> None:
        if self._on_turn and isinstance(event, Turn) and event.argues:
            outcome = self._on_turn(DebateMessage(**logged(event)))
            if inspect.isawaitable(outcome):
                self._started.append(asyncio.ensure_future(outcome))

    async def failures(self) -> list[str]:
        outcomes = await asyncio.gather(*self._started, return_exceptions=True)
        return [f"on_turn failed: {each!r}" for each in outcomes if isinstance(each, Exception)]


async def _answer_to(question: Question, on_question: OnQuestion | None) -> str:
    if on_question is None:
        return NO_ANSWER
    reply = on_question(DebateQuestion(question.id, question.question, question.options))
    answer = await reply if inspect.isawaitable(reply) else reply
    if answer is None:
        return NO_ANSWER
    return str(answer).strip() or NO_ANSWER


def _failure_of(run: Run) -> DebateFailed:
    if run.failure:
        message, kind = run.failure.message, run.failure.kind
    else:
        message, kind = "The run was cancelled.", "cancelled"
    return DebateFailed(f"{message} Then resume {run.id}.", run.id, kind)
