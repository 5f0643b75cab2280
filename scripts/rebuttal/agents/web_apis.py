"""What the seats that call a vendor's HTTP API share. Each SDK has a module of its own."""

import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rebuttal.agents.answer import Answer
from rebuttal.agents.failures import http_failure
from rebuttal.agents.keys import keys_in_dotenv
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply, Spent
from rebuttal.agents.tools import Tool

FINISHED = ("end_turn", "stop_sequence", "stop")
AT_THE_LIMIT = ("max_tokens", "model_context_window_exceeded", "length")
# The optional parts of a request, and what a server's complaint may call each.
OPTIONAL = {
    "temperature": ("temperature",),
    "effort": ("effort",),
    "schema": ("schema", "response_format", "output_config", "structured"),
    "usage": ("stream_options",),
}


@dataclass(frozen=True)
class ApiRequest:
    """A call, where it goes, and those of its optional parts that are to be sent."""

    call: Call
    key: str
    base_url: str | None
    options: dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """How a streamed message ended."""

    model: object
    spent: Spent
    stop_reason: object
    refusal: Failure | None = None


class BadRequest(Failure):
    """The server refused something in the request itself, which may be an optional part."""


Sender = Callable[[ApiRequest, Answer], Awaitable[Outcome]]


def api_key(tool: Tool, folder: str) -> str | None:
    """From the environment, else from the folder's .env. Nothing but the key is read from there."""
    for name in tool.keys or ():
        if os.environ.get(name):
            return os.environ[name]
    saved = keys_in_dotenv(Path(folder, ".env"), tool.keys or ())
    return next(iter(saved.values()), None)


class ApiAgent:
    """Makes a call again without an optional part that the server refuses."""

    def __init__(self, tool: Tool, key: str | None, send: Sender) -> None:
        self.tool = tool
        self.key = key or "none"  # local servers want none, and the SDKs want one
        self.send = send
        self.dropped: set[str] = set()

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        """Makes the call, or raises Failure."""
        while True:
            request = ApiRequest(call, self.key, self.tool.base_url, self._options(call))
            answer = Answer(progress, call.reply_limit, call.schema)
            try:
                outcome = await self.send(request, answer)
            except BadRequest as complaint:
                refused = _part_named_by(complaint, request)
                if refused is None:
                    raise
                self.dropped.add(refused)
            else:
                return replace(_reply_of(answer, outcome), dropped=sorted(self.dropped))

    def _options(self, call: Call) -> dict[str, Any]:
        wanted = {
            "temperature": call.temperature,
            "effort": None if call.effort == "medium" else call.effort,
            "schema": call.schema,
            "usage": True,
        }
        return {
            name: value
            for name, value in wanted.items()
            if value is not None and name not in self.dropped
        }


def _part_named_by(complaint: Failure, request: ApiRequest) -> str | None:
    for name in request.options:
        if any(word in complaint.detail for word in OPTIONAL[name]):
            return name
    return None


def _reply_of(answer: Answer, outcome: Outcome) -> Reply:
    if outcome.refusal:
        raise Failure("refusal", outcome.refusal.detail, outcome.spent)
    if outcome.stop_reason in AT_THE_LIMIT:
        answer.cut()
    elif outcome.stop_reason not in FINISHED:
        cause = outcome.stop_reason or "the stream was cut"
        raise Failure("empty", f"it stopped early: {cause}", outcome.spent)
    text = answer.text()
    if not text:
        raise Failure("empty", answer.why_empty(), outcome.spent)
    model = outcome.model if isinstance(outcome.model, str) else None
    return Reply(text, model, outcome.spent, ending=answer.ending)


def status_failure(message: str, status: int, headers: Mapping[str, str]) -> Failure:
    """The failure that an SDK's HTTP error stands for."""
    failure = http_failure(message, status, headers)
    if status in (400, 422):
        return BadRequest(failure.kind, failure.detail)
    return failure
