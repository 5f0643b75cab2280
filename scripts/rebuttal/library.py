"""The Python library. It prints nothing and never exits the process."""

import asyncio
import inspect
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rebuttal import amend, api
from rebuttal.agents.web_apis import api_key
from rebuttal.errors import DebateFailed, UsageError
from rebuttal.formats import get_format
from rebuttal.request.options import Options
from rebuttal.request.seating import installed
from rebuttal.request.settings import Settings, load_settings
from rebuttal.runs import store
from rebuttal.runs.records import Json, load
from rebuttal.runs.run import Run
from rebuttal.surroundings import refuse_to_run_here
from rebuttal.views.result import logged, result


@dataclass(frozen=True)
class DebateInput:
    question: str
    context: str | None = ""
    format: str = "personas"
    tools: Sequence[str] | None = None  # each TOOL or TOOL:MODEL
    judge: str | None = None
    rounds: int | None = None
    effort: str | None = None


@dataclass(frozen=True)
class DebateMessage:
    key: str
    round: int
    role: str
    agent: str
    tool: str
    message: str
    seconds: float | None
    tokens_in: int | None
    tokens_out: int | None
    cost_usd: float | None


@dataclass(frozen=True)
class DebateQuestion:
    id: int
    question: str
    options: list[str]

    def __str__(self) -> str:
        return self.question


@dataclass(frozen=True)
class DebateResult:
    """The fields of `debate --json`."""

    id: str
    state: str
    partial: bool
    format: str
    topic: str
    transcript: str
    final_judgment: str
    reasoning: str
    confidence: float | None
    debate_log: list[DebateMessage]
    verdict: Json
    seats: list[Json]
    questions: list[Json]
    objections: list[Json]
    citations: list[Json]
    usage: Json
    warnings: list[str]
    _json: Json = field(repr=False)

    def to_dict(self) -> Json:
        return self._json


OnTurn = Callable[[DebateMessage], object]
OnQuestion = Callable[[DebateQuestion], str | Awaitable[str | None] | None]
NO_ANSWER = "No answer is available. State an assumption and go on."


class DebateOrchestrator:
    """Runs debates. A callback given to a method beats the one given here; either may be a coroutine function."""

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
        self, debate: DebateInput, *, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> DebateResult:
        """Raises UsageError before any call, or DebateFailed, whose `run_id` can be resumed."""
        return _blocking(self.arun_debate(debate, on_turn=on_turn, on_question=on_question))

    def resume(
        self, run_id: str, *, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> DebateResult:
        return _blocking(self.aresume(run_id, on_turn=on_turn, on_question=on_question))

    async def arun_debate(
        self, debate: DebateInput, *, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> DebateResult:
        refuse_to_run_here()
        settings = load_settings(os.getcwd(), self.config)
        options = self._options(debate, settings, no_questions=not (on_question or self.on_question))
        folder = store.create(store.runs_root(self.runs_dir), api.ready(api.prepare(options, settings), settings))
        return await self.aresume(str(folder), on_turn=on_turn, on_question=on_question)

    async def aresume(
        self, run_id: str, *, on_turn: OnTurn | None = None, on_question: OnQuestion | None = None
    ) -> DebateResult:
        refuse_to_run_here()
        folder = store.find(store.runs_root(self.runs_dir), run_id)
        on_turn, on_question = on_turn or self.on_turn, on_question or self.on_question
        callbacks: list[asyncio.Future[Any]] = []

        def listen(run: Run, event: Json) -> None:
            if on_turn and event["type"] == "turn" and event["data"] is None:
                outcome = on_turn(DebateMessage(**logged(run.turns[event["key"]])))
                callbacks.extend([asyncio.ensure_future(outcome)] if inspect.isawaitable(outcome) else [])

        session = api.Session(self.timeout, config=self.config, listeners=[listen])
        while (run := await api.advance(folder, session)).state == "needs_input":
            for question in run.open_questions:
                reply = on_question and on_question(DebateQuestion(question.id, question.question, question.options))
                text = await reply if inspect.isawaitable(reply) else reply
                amend.answer(folder, str(text or "").strip() or NO_ANSWER, question.id)
        errors = [
            each for each in await asyncio.gather(*callbacks, return_exceptions=True) if isinstance(each, Exception)
        ]
        if run.verdict is None:
            failure = run.failure or {"message": "The run was cancelled.", "kind": "cancelled"}
            raise DebateFailed(f"{failure['message']} Then resume {run.id}.", run.id, failure["kind"])
        data = result(run)
        data["warnings"] += [f"on_turn failed: {error!r}" for error in errors]
        return load(
            DebateResult, data | {"debate_log": [DebateMessage(**each) for each in data["debate_log"]], "_json": data}
        )

    def _options(self, debate: DebateInput, settings: Settings, no_questions: bool) -> Options:
        if not isinstance(debate.question, str) or not debate.question.strip():
            raise UsageError("DebateInput.question is empty. Give the topic to debate.")
        tools = debate.tools.split(",") if isinstance(debate.tools, str) else list(debate.tools or ())
        options = Options(
            topic=debate.question,
            context_text=debate.context or "",
            format=debate.format,
            tools=tools,
            judge=debate.judge,
            rounds=debate.rounds,
            effort=debate.effort,
            tool_models={"claude": self.model, "anthropic": self.model} if self.model else {},
            temperature=self.temperature,
            no_questions=no_questions,
            config=self.config,
        )
        if not tools and (claude := self._claude(settings)):
            format = get_format(debate.format)
            options.tools, options.judge = [claude] * format.fewest, debate.judge or claude
            options.strategist = claude if format.judge == "strategist" else None
        return options

    def _claude(self, settings: Settings) -> str | None:
        """Claude for every seat: where a model was named, or where an API key is all that there is."""
        present = [name for name in installed(settings) if settings.tools[name].picked]
        if self.model and "claude" in present:
            return "claude"
        if present and not self.model:
            return None
        # Without the extra we cannot read .env, and the seat's own error gives the install command.
        has_key = api_key(settings.tools["anthropic"], os.getcwd()) or (
            os.path.isfile(".env") and not find_spec("dotenv")
        )
        return "anthropic" if has_key else "claude" if self.model else None


def _blocking(work: Coroutine[Any, Any, DebateResult]) -> DebateResult:
    """Runs a coroutine to its end, even where this thread already has an event loop, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_a_thread(work)
    return asyncio.run(work)


def _in_a_thread(work: Coroutine[Any, Any, DebateResult]) -> DebateResult:
    interrupted = threading.Event()

    async def watched() -> DebateResult:
        task = asyncio.ensure_future(work)
        while not task.done() and not interrupted.is_set():
            await asyncio.wait([task], timeout=0.1)
        task.cancel()
        return await task

    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(asyncio.run, watched()).result()
        finally:
            interrupted.set()  # after Ctrl-C, this ends the tools before the pool lets us go
