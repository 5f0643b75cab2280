"""Tells a program of each turn, and asks it the debaters' questions."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable

from rebuttal.errors import UsageError
from rebuttal.library.records import DebateMessage, DebateQuestion
from rebuttal.model.events import Event, Turn
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.views.result import logged

OnTurn = Callable[[DebateMessage], object]
OnQuestion = Callable[[DebateQuestion], str | Awaitable[str | None] | None]
NO_ANSWER = "No answer is available. State an assumption and go on."


class Callbacks:
    """Those of one call to the library. Either may be async, or missing."""

    def __init__(self, on_turn: OnTurn | None, on_question: OnQuestion | None) -> None:
        # A bad one would otherwise fail only once turns had been paid for.
        for name, callback in (("on_turn", on_turn), ("on_question", on_question)):
            if callback and not callable(callback):
                raise UsageError(f"{name} is {callback!r:.80}. It should be a function.")
        self.can_answer = bool(on_question)
        self._on_turn = on_turn
        self._on_question = on_question
        self._started: list[asyncio.Future[object]] = []

    def hear(self, run: Run, event: Event) -> None:
        """Passes a debater's turn to `on_turn`, without waiting for an async one."""
        if self._on_turn and isinstance(event, Turn) and event.argues:
            outcome = self._on_turn(DebateMessage(**logged(event)))
            if inspect.isawaitable(outcome):
                self._started.append(asyncio.ensure_future(outcome))

    async def failures(self) -> list[str]:
        """Waits for every async `on_turn`, and gives a warning for each that raised."""
        outcomes = await asyncio.gather(*self._started, return_exceptions=True)
        return [f"on_turn failed: {each!r}" for each in outcomes if isinstance(each, Exception)]

    async def answer_to(self, question: Question) -> str:
        """What `on_question` says, or else that the debaters must assume."""
        if not self._on_question:
            return NO_ANSWER
        reply = self._on_question(DebateQuestion(question.id, question.question, question.options))
        answer = await reply if inspect.isawaitable(reply) else reply
        if answer is None:
            return NO_ANSWER
        return str(answer).strip() or NO_ANSWER
