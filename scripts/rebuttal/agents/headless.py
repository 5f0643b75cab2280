"""The transports that run a command once for each call: plainly, or in a terminal."""

import asyncio
import re
import time
from dataclasses import replace

from rebuttal.agents.launch import Launch
from rebuttal.agents.parsers import Parser, parser_for
from rebuttal.agents.pipes import converse
from rebuttal.agents.processes import module_command
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply
from rebuttal.agents.tools import Tool

WAITS_AFTER = 3.0  # the seconds of silence after which a question counts as waiting for us
LONGEST_INVITATION = 600  # characters

# All three are in "Please visit https://example.com/device to log in". A healthy tool may log two.
SIGN_IN_SIGNS = (
    r"https?://",
    r"log.?in|sign.?in|auth|device",
    r"\b(visit|open|go to|navigate|browser|waiting for|please|(log|sign).?in (at|here|via))\b",
)
YES_OR_NO = r"[\[(]\s*y(es)?\s*/\s*no?\s*[\])]"  # [y/N]
PRESS_A_KEY = r"press (enter|any key)[^\n]*"
TYPE_A_SECRET = r"(password|enter [^\n]*(code|key)):"
QUESTION = re.compile(rf"({YES_OR_NO}|{PRESS_A_KEY}|{TYPE_A_SECRET})\W*$", re.IGNORECASE)


async def headless(tool: Tool, launch: Launch, call: Call, progress: OnProgress) -> Reply:
    """Runs the command, and reads its output with the tool's parser."""
    parser = parser_for(tool.parser)(progress, call.reply_limit, launch.scratch, call.schema)
    prompt = parser.encode(call.prompt) if tool.input == "stdin" else b""
    finished_at: float | None = None

    def enough(silence: float) -> bool:
        nonlocal finished_at
        if parser.finished:
            finished_at = finished_at or time.monotonic()
            return time.monotonic() - finished_at > parser.linger
        finished_at = None
        if silence > WAITS_AFTER:
            _refuse_to_wait(parser)
        return False

    try:
        status = await converse(
            launch, prompt, parser.stdout, parser.stderr, enough, tool.stdout_to_file
        )
    except asyncio.CancelledError:
        if not parser.answered:
            raise
        status = None  # the reply is whole and paid for
    return parser.result(status)


async def in_a_terminal(tool: Tool, launch: Launch, call: Call, progress: OnProgress) -> Reply:
    """Runs the command under pty_helper.py, which is itself a headless tool."""
    if tool.path is None:
        raise Failure("missing", f"{tool.command[0]} is not on PATH")
    argv = module_command("rebuttal.agents.pty_helper") + launch.argv
    return await headless(tool, replace(launch, argv=argv), call, progress)


def _refuse_to_wait(parser: Parser) -> None:
    """Fails a call whose tool waits for a person, since none is there."""
    screen = parser.screen()
    last_words = screen[-300:]
    if QUESTION.search(last_words):
        detail = f'it stopped to ask "{last_words}"; run it once by hand and answer that'
        raise Failure("login" if _invites_to_sign_in(screen) else "other", detail)
    if len(screen) < LONGEST_INVITATION and _invites_to_sign_in(screen):
        raise Failure("login", f'it printed "{screen}" and waited')


def _invites_to_sign_in(screen: str) -> bool:
    return all(re.search(sign, screen, re.IGNORECASE) for sign in SIGN_IN_SIGNS)
