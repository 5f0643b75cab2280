"""The Agent Client Protocol transport. Loaded only when a seat uses it, since its SDK is slow."""

import asyncio
import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import acp
from acp import schema

from rebuttal.agents.failures import classify, refusal
from rebuttal.agents.launch import Launch
from rebuttal.agents.parsers.base import Parser
from rebuttal.agents.processes import started
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply, Spent
from rebuttal.agents.tools import Tool
from rebuttal.text.paths import is_secret

AUTH_REQUIRED = -32000
REFUSED = -32601
# copilot ends a failed turn with such a message: "Info: Disabled tools: ... Error: No response".
ERROR_AS_ANSWER = re.compile(r"(?:Info: .{0,2000}?)?Error: (.{1,1000})", re.DOTALL)


class AcpParser(Parser):
    """Holds what an agent says. The SDK does the parsing."""

    def end_turn(self, response: schema.PromptResponse) -> None:
        """Takes the agent's word on why it stopped."""
        if response.usage:
            self.spent = Spent(response.usage.input_tokens, response.usage.output_tokens)
        error = ERROR_AS_ANSWER.fullmatch(self.answer.current.strip())
        if response.stop_reason == "max_tokens":
            self.answer.cut()
        elif response.stop_reason == "refusal":
            self.error = refusal(None, self.answer.current[:1000])
        elif response.stop_reason != "end_turn":
            self.error = Failure("empty", f"it stopped early: {response.stop_reason}")
        elif error:
            self.fail(error[1])


class Client:
    """Our side of the protocol. It grants reads inside the project, and refuses all else."""

    def __init__(self, parser: Parser, folder: Path, web: bool) -> None:
        self.parser = parser
        self.folder = folder.resolve()
        self.web = web
        # The SDK swallows what a handler raises, so a reply past the limit is reported here.
        self.overflow: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def _permits(self, call: schema.ToolCallUpdate) -> bool:
        if call.kind == "fetch":
            return self.web
        if call.kind not in ("read", "search") or not call.locations:
            return False
        return all(self._may_read(location.path) for location in call.locations)

    def _may_read(self, name: str) -> bool:
        path = (self.folder / name).resolve()
        return path.is_relative_to(self.folder) and not is_secret(path.relative_to(self.folder))

    async def request_permission(
        self, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        """Answers by the kind of each option, since agents name them as they like."""
        wanted = "allow_once" if self._permits(tool_call) else "reject_once"
        for option in options:
            if option.kind == wanted:
                chosen = schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
                return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    async def write_text_file(self, **_: Any) -> None:
        """Refuses."""
        raise acp.RequestError(REFUSED, "A debater may not write files or run commands.")

    create_terminal = write_text_file

    async def session_update(self, update: Any, **_: Any) -> None:
        """Takes a piece of the reply, or the news that the agent uses a tool."""
        if isinstance(update, schema.ToolCallStart):
            self.parser.using(update.title, None)
        elif isinstance(update, schema.AgentMessageChunk) and isinstance(
            update.content, schema.TextContentBlock
        ):
            try:
                self.parser.answer.say(update.content.text)
            except Failure as failure:
                if not self.overflow.done():
                    self.overflow.set_exception(failure)


async def over_acp(tool: Tool, launch: Launch, call: Call, progress: OnProgress) -> Reply:
    """Starts the agent, and takes one turn in a new session."""
    # The SDK logs to the root logger, which would print tracebacks for failures that we report.
    if not logging.getLogger().handlers:
        logging.getLogger().addHandler(logging.NullHandler())
    parser = AcpParser(progress, call.reply_limit, launch.scratch, call.schema)
    client = Client(parser, launch.folder, call.web)
    pipe = asyncio.subprocess.PIPE
    streams = {"stdin": pipe, "stdout": pipe, "stderr": pipe, "limit": 8 * call.reply_limit}
    async with started(launch, **streams) as process:
        connection = acp.connect_to_agent(cast(acp.Client, client), process.stdin, process.stdout)
        turn = asyncio.ensure_future(_take_turn(connection, launch, call, parser))
        errors = asyncio.ensure_future(_read_errors(process, parser))
        try:
            done, _ = await asyncio.wait(
                [turn, client.overflow], return_when=asyncio.FIRST_COMPLETED
            )
            done.pop().result()
        except acp.RequestError as error:
            raise _failure_of(error) from None
        except (OSError, ValueError) as error:
            await asyncio.wait([errors], timeout=0.5)
            detail = parser.noise.strip() or f"it did not speak ACP to the end: {error}"
            raise Failure(classify(parser.noise), detail) from None
        finally:
            turn.cancel()
            errors.cancel()
            with suppress(Exception):
                await asyncio.wait_for(connection.close(), 0.3)
    return parser.result(0)


def _failure_of(error: acp.RequestError) -> Failure:
    detail = f"{error} {error.data or ''}".strip()
    if error.code == AUTH_REQUIRED:
        return Failure("login", detail)
    if 400 <= error.code < 600:  # gemini passes the HTTP status on
        return Failure(classify(detail, error.code), detail)
    return Failure(classify(detail), detail)


async def _read_errors(process: asyncio.subprocess.Process, parser: Parser) -> None:
    while process.stderr and (data := await process.stderr.read(65536)):
        parser.aside(data.decode("utf-8", "replace"))


async def _take_turn(connection: Any, launch: Launch, call: Call, parser: AcpParser) -> None:
    capabilities = schema.ClientCapabilities()
    await connection.initialize(
        protocol_version=acp.PROTOCOL_VERSION, client_capabilities=capabilities
    )
    session = await connection.new_session(cwd=str(launch.folder), mcp_servers=[])
    for option in session.config_options or ():
        if option.category == "model" and call.model and call.model not in launch.argv:
            await connection.set_config_option(option.id, session.session_id, call.model)
        elif option.category == "thought_level":
            with suppress(acp.RequestError):  # not every model has every level
                await connection.set_config_option(option.id, session.session_id, call.effort)
    parser.answer.restart()  # a greeting is no part of the reply
    prompt = [schema.TextContentBlock(type="text", text=call.prompt)]
    parser.end_turn(await connection.prompt(session_id=session.session_id, prompt=prompt))
