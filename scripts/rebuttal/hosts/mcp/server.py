"""The five tools. Every word of their descriptions is sent with each of the client's requests."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from rebuttal import __version__
from rebuttal.errors import RebuttalError
from rebuttal.hosts.mcp.arguments import TARGETS, for_a_request, for_a_review
from rebuttal.hosts.mcp.desk import Desk
from rebuttal.hosts.mcp.replies import ABOUT_THE_ENVIRONMENT, Reply
from rebuttal.hosts.mcp.tickets import NotReady, Tickets
from rebuttal.request.options import Options
from rebuttal.service import waiting
from rebuttal.text.redact import Redactor

PATIENCE = 40.0  # seconds. Some clients end a call at 60, and we promise 45.
SLICE = 0.5  # a thread cannot be cancelled, so none waits for longer
INSTRUCTIONS = (
    "Rebuttal has other AI coding tools debate a decision, or review a change or a plan. A run "
    "takes minutes and spends the user's quota, so start one only when asked. Follow each "
    'reply\'s "Next:" line while the state is running or needs_input.'
)

Folder = Annotated[str, Field(description="The project's absolute path")]
Seats = Annotated[tuple[str, ...], Field(description="Only if the user chose: TOOL or TOOL:MODEL")]
Paths = Annotated[tuple[str, ...], Field(description='Files, folders or globs to show, or "diff"')]
Effort = Literal["low", "medium", "high", "max"]
Seconds = Annotated[float, Field(ge=0)]


class Tools:
    """Each method is a tool, and its docstring is what the client's model reads."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._tickets = Tickets(PATIENCE)

    async def start(
        self,
        request: Annotated[str, Field(description='Such as "Postgres or SQLite for the cart?"')],
        folder: Folder = "",
        brief: Annotated[str, Field(description="What the conversation has established")] = "",
        context: Paths = (),
        tools: Seats = (),
        judge: str = "",
        rounds: int | None = None,
        effort: Effort | None = None,
        seconds: Seconds = PATIENCE,
    ) -> CallToolResult:
        """Start a debate. The debaters can read the project, but not this conversation."""
        options = Options(
            context_text=brief,
            context=list(context),
            tools=list(tools),
            judge=judge or None,
            rounds=rounds,
            effort=effort,
        )
        work = partial(self._desk.begin, for_a_request, request, options, folder)
        return await _result(self._tickets.begin(work), seconds)

    async def review(
        self,
        target: Annotated[str, Field(description=TARGETS)] = "",
        folder: Folder = "",
        tools: Seats = (),
        judge: str = "",
        rounds: int | None = None,
        effort: Effort | None = None,
        seconds: Seconds = PATIENCE,
    ) -> CallToolResult:
        """Have a code change reviewed, or a plan stress-tested."""
        options = Options(tools=list(tools), judge=judge or None, rounds=rounds, effort=effort)
        work = partial(self._desk.begin, for_a_review, target, options, folder)
        return await _result(self._tickets.begin(work), seconds)

    async def wait(
        self,
        id: str,
        resume: bool = False,
        replace: Annotated[tuple[str, ...], Field(description="Seats to change: OLD=NEW")] = (),
        seconds: Seconds = PATIENCE,
    ) -> CallToolResult:
        """Wait up to 40 seconds for a verdict or a question. resume restarts a stopped run."""
        work = partial(self._desk.take_up, resume=resume, replacements=replace)
        return await _result(self._on(id, work, "wait"), seconds)

    async def answer(
        self, id: str, text: str, question: int | None = None, seconds: Seconds = PATIENCE
    ) -> CallToolResult:
        """Give the user's answer to one question, or to all that are open, and go on."""
        work = partial(self._desk.answer, text=text, question=question)
        return await _result(self._on(id, work, "wait"), seconds)

    async def cancel(self, id: str) -> CallToolResult:
        """Stop a run. Its finished turns are kept."""
        return await _result(self._on(id, self._desk.cancel, "cancel"), seconds=0)

    async def _on(self, id: str, work: Callable[[str], Reply], next_tool: str) -> Reply:
        """Does the work on the run that an id or a ticket names."""
        if id not in self._tickets:
            return await asyncio.to_thread(work, id)
        begun = await self._tickets.redeem(id, next_tool)
        reply = await asyncio.to_thread(work, begun.id)
        reply.introduce()
        return reply


async def _result(work: Awaitable[Reply], seconds: float) -> CallToolResult:
    """Does the work, and follows its run for the rest of the time. Leaving early stops no run."""
    deadline = time.monotonic() + min(seconds, PATIENCE)
    try:
        reply = await work
        await _follow(reply, deadline)
        text = await asyncio.to_thread(reply.text)
    except NotReady as late:
        return _of(str(late), {"id": late.ticket, "state": "running"}, is_error=False)
    except (RebuttalError, OSError) as error:
        return _refusal(str(error))
    except Exception as error:  # the SDK would tell the client nothing of it
        logging.getLogger(__name__).exception("A tool failed")
        return _refusal(f"Rebuttal hit a fault of its own: {error!r}.")
    return _of(text, reply.fields(), is_error=False)


async def _follow(reply: Reply, deadline: float) -> None:
    while True:
        seconds = min(SLICE, deadline - time.monotonic())
        run = await asyncio.to_thread(waiting.follow, reply.reader, seconds, reply.event)
        if not run.held or time.monotonic() >= deadline:
            return


def _refusal(cause: str) -> CallToolResult:
    message = Redactor()(cause)
    if "install" in message.lower() or "API key" in message:
        message += f"\n\n{ABOUT_THE_ENVIRONMENT}"
    return _of(message, {"id": None, "state": "error"}, is_error=True)


def _of(text: str, fields: dict[str, object], is_error: bool) -> CallToolResult:
    # Where there is structured content, some clients show their model nothing else.
    return CallToolResult(
        content=[TextContent(type="text", text=text)],
        structured_content=fields | {"text": text},
        is_error=is_error,
    )


def serve(desk: Desk) -> None:
    """Answers on standard input and output until the client leaves."""
    server: MCPServer[None] = MCPServer(
        "debate", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    tools = Tools(desk)
    for tool in (tools.start, tools.review, tools.wait, tools.answer, tools.cancel):
        server.add_tool(tool, annotations=ToolAnnotations(destructive_hint=False))
    server.run()
