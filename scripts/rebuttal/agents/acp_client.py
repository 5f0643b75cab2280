"""The Agent Client Protocol transport. Requests to read inside the project are granted, and all others refused."""

import asyncio
import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import acp
from acp import schema

from rebuttal.agents.failures import classify
from rebuttal.agents.launch import Launch
from rebuttal.agents.parsers.base import Parser
from rebuttal.agents.processes import started
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply, Spent
from rebuttal.agents.tools import Tool
from rebuttal.text.paths import is_secret

AUTH_REQUIRED = -32000
REFUSED = -32601
ERROR_AS_ANSWER = re.compile(r"(?:Info: .{0,2000}?)?Error: (.{1,1000})", re.DOTALL)  # copilot ends a failed turn so


class Client:
    def __init__(self, parser: Parser, folder: Path, web: bool) -> None:
        self.parser = parser
        self.folder = folder.resolve()
        self.web = web
        self.overflow: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def _permits(self, call: schema.ToolCallUpdate) -> bool:
        paths = [(self.folder / location.path).resolve() for location in call.locations or ()]
        inside = all(
            path.is_relative_to(self.folder) and not is_secret(path.relative_to(self.folder)) for path in paths
        )
        return (call.kind in ("read", "search") and bool(paths) and inside) or (call.kind == "fetch" and self.web)

    async def request_permission(
        self, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        wanted = "allow_once" if self._permits(tool_call) else "reject_once"
        for option in options:
            if option.kind == wanted:
                chosen = schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
                return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    async def write_text_file(self, **_: Any) -> None:
        raise acp.RequestError(REFUSED, "A debater may not write files or run commands.")

    create_terminal = write_text_file

    async def session_update(self, update: Any, **_: Any) -> None:
        if isinstance(update, schema.ToolCallStart):
            self.parser.using(update.title, None)
        elif isinstance(update, schema.AgentMessageChunk) and isinstance(update.content, schema.TextContentBlock):
            try:
                self.parser.say(update.content.text)
            except Failure as failure:
                if not self.overflow.done():
                    self.overflow.set_exception(failure)


async def over_acp(tool: Tool, launch: Launch, call: Call, progress: OnProgress) -> Reply:
    # The SDK logs through the root logger, which would print tracebacks for what we report as failures.
    if not logging.getLogger().handlers:
        logging.getLogger().addHandler(logging.NullHandler())
    parser = Parser(progress, call.reply_limit, launch.scratch)
    client = Client(parser, launch.folder, call.web)
    pipe = asyncio.subprocess.PIPE
    async with started(launch, stdin=pipe, stdout=pipe, stderr=pipe, limit=8 * call.reply_limit) as process:
        connection = acp.connect_to_agent(cast(acp.Client, client), process.stdin, process.stdout)
        turn = asyncio.ensure_future(_take_turn(connection, launch, call, parser))
        errors = asyncio.ensure_future(_read_errors(process, parser))
        try:
            done, _ = await asyncio.wait([turn, client.overflow], return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        except acp.RequestError as error:
            detail = f"{error} {error.data or ''}".strip()
            status = error.code if 400 <= error.code < 600 else None
            raise Failure("login" if error.code == AUTH_REQUIRED else classify(detail, status), detail) from None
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


async def _read_errors(process: asyncio.subprocess.Process, parser: Parser) -> None:
    while process.stderr and (data := await process.stderr.read(65536)):
        parser.aside(data.decode("utf-8", "replace"))


async def _take_turn(connection: Any, launch: Launch, call: Call, parser: Parser) -> None:
    await connection.initialize(protocol_version=acp.PROTOCOL_VERSION, client_capabilities=schema.ClientCapabilities())
    session = await connection.new_session(cwd=str(launch.folder), mcp_servers=[])
    for option in session.config_options or ():
        if option.category == "model" and call.model and call.model not in launch.argv:
            await connection.set_config_option(option.id, session.session_id, call.model)
        elif option.category == "thought_level":
            with suppress(acp.RequestError):  # not every model has every level
                await connection.set_config_option(option.id, session.session_id, call.effort)
    parser.restart()
    prompt = [schema.TextContentBlock(type="text", text=call.prompt)]
    response = await connection.prompt(session_id=session.session_id, prompt=prompt)
    if usage := response.usage:
        parser.spent = Spent(usage.input_tokens, usage.output_tokens)
    if response.stop_reason != "end_turn":
        parser.error = Failure("empty", f"it stopped early: {response.stop_reason}")
    elif error := ERROR_AS_ANSWER.fullmatch(parser.text.strip()):
        parser.fail(error[1])
