"""Tools that run as a command: the fallbacks that all share, and the headless and pty transports."""

import asyncio
import json
import re
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from rebuttal.agents.launch import Launch, prepare, refused_option
from rebuttal.agents.parsers import Parser, parser_for
from rebuttal.agents.processes import converse
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply
from rebuttal.agents.scratch import scratch_folder
from rebuttal.agents.tools import Tool

Transport = Callable[[Tool, Launch, Call, OnProgress], Awaitable[Reply]]
LINGER = 1.0  # how long a tool may stay after its final event
WAITS_AFTER = 3.0  # the silence after which a question on its screen counts as waiting for us
# An address, an invitation to open it and a word for signing in. A healthy tool may log any two of them.
SIGN_IN = re.compile(
    r"(?is)(?=.*https?://)(?=.*(log.?in|sign.?in|auth|device))"
    r"(?=.*\b(visit|open|go to|navigate|browser|waiting for|please|(log|sign).?in (at|here|via))\b)"
)
QUESTION = re.compile(
    r"(?i)([\[(]\s*y(es)?\s*/\s*no?\s*[\])]|press (enter|any key)[^\n]*|(password|enter [^\n]*(code|key)):)\W*$"
)


class CommandAgent:
    """Makes the call again without an optional flag, or a model alias of ours, that the tool refuses."""

    def __init__(self, tool: Tool, empty: Path, transport: Transport) -> None:
        self.tool = tool
        self.empty = empty
        self.transport = transport
        self.dropped: set[str] = set()  # the names of options and aliases

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        if call.prompt.lstrip().startswith("/"):
            call = replace(call, prompt=f"Message:\n{call.prompt}")  # claude and gemini would run it as a command
        while True:
            alias = None if call.model else self.tool.models.get(call.effort)
            alias = None if alias in self.dropped else alias
            with scratch_folder(call.session) as scratch:
                launch = prepare(self.tool, replace(call, model=call.model or alias), self.empty, scratch, self.dropped)
                try:
                    reply = await self.transport(self.tool, launch, call, progress)
                except Failure as failure:
                    refused = alias if failure.kind == "model" else refused_option(failure, launch.optional)
                    if refused is None:
                        raise
                    self.dropped.add(refused)
                    progress("restart", "")
                    continue
            reply.notes += [
                f'{self.tool.name} refused "{name}", so it ran without it.' for name in sorted(self.dropped)
            ]
            return reply


async def headless(tool: Tool, launch: Launch, call: Call, progress: OnProgress) -> Reply:
    parser = parser_for(tool.parser)(progress, call.reply_limit, launch.scratch)
    prompt = parser.encode(call.prompt) if tool.input == "stdin" else b""
    finished_at: float | None = None

    def enough(silence: float) -> bool:
        nonlocal finished_at
        if parser.finished:
            finished_at = finished_at or time.monotonic()
            return time.monotonic() - finished_at > LINGER
        if silence > WAITS_AFTER:
            _refuse_to_wait(parser)
        return False

    try:
        status = await converse(launch, prompt, (parser.stdout, parser.stderr), enough, tool.stdout_to_file)
    except asyncio.CancelledError:
        if not parser.answered:
            raise
        status = None  # the reply is whole and paid for
    return parser.result(status)


def _refuse_to_wait(parser: Parser) -> None:
    screen = parser.screen()
    if QUESTION.search(screen[-300:]):
        kind = "login" if SIGN_IN.match(screen) else "other"
        raise Failure(kind, f'it stopped to ask "{screen[-300:]}"; run it once by hand and answer that')
    if len(screen) < 600 and SIGN_IN.match(screen):
        raise Failure("login", f'it printed "{screen}" and waited')


async def in_a_terminal(tool: Tool, launch: Launch, call: Call, progress: OnProgress) -> Reply:
    """Runs the tool under pty_helper.py, which is itself a headless tool."""
    if tool.path is None:
        raise Failure("missing", f"{tool.command[0]} is not on PATH")
    helper = [sys.executable, "-P", "-B", str(Path(__file__).with_name("pty_helper.py")), json.dumps(sys.path)]
    return await headless(tool, replace(launch, argv=helper + launch.argv), call, progress)
