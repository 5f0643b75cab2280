"""What `debate doctor` learns about each tool: for free, or by one small call."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

from rebuttal.agents import versions
from rebuttal.agents.environment import tool_environment
from rebuttal.agents.failures import explain
from rebuttal.agents.inquiry import ask
from rebuttal.agents.keys import billed_key, declined_keys
from rebuttal.agents.launch import prepare
from rebuttal.agents.processes import end_strays
from rebuttal.agents.protocol import Call, Failure, Reply, ignore_progress
from rebuttal.agents.scratch import scratch_folder
from rebuttal.agents.sign_in import SignIn, sign_in_of
from rebuttal.agents.toolbox import Toolbox
from rebuttal.agents.tools import API_TRANSPORTS, Tool
from rebuttal.agents.web_apis import api_key
from rebuttal.errors import UsageError
from rebuttal.text.redact import Redactor

LONGEST_DETAIL = 500  # characters


@dataclass
class Health:
    """One row of doctor's report."""

    name: str
    installed: bool
    ready: bool = False
    path: str | None = None
    version: str | None = None
    signed_in: bool | None = None
    billing: str | None = None
    live: str | None = None
    fixes: list[str] = field(default_factory=list)

    def answered(self) -> None:
        """A live call has shown that the tool works, whatever was thought before."""
        self.live, self.ready, self.signed_in = "answered", True, True

    def failed(self, fix: str) -> None:
        """A live call has failed."""
        self.live, self.ready = "failed", False
        self.fixes.append(fix)


def examine(toolbox: Toolbox) -> list[Health]:
    """The health of every tool, without spending anything."""
    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(lambda tool: _examine(tool, toolbox), toolbox.tools.values()))


def _examine(tool: Tool, toolbox: Toolbox) -> Health:
    path, version, sign_in = None, None, SignIn()
    if tool.transport in API_TRANSPORTS:
        has_key = bool(api_key(tool, toolbox.folder))
        if not has_key and not tool.base_url:
            return Health(tool.name, installed=False, fixes=[tool.login])
        sign_in = SignIn(has_key or None, "API key")
    elif not tool.available:
        return Health(tool.name, installed=False, fixes=[tool.install])
    else:
        path = tool.path
    # A custom command might take "--version" for a prompt, and be paid for it.
    if path and not tool.barred and (tool.arguments or tool.transport == "ollama"):
        version = versions.version_in(ask(tool, "--version").text)
        sign_in = sign_in_of(tool, toolbox.folder)
    obstacles = _obstacles(tool, toolbox, version, sign_in)
    return Health(
        tool.name,
        installed=True,
        ready=not obstacles,
        path=path,
        version=version,
        signed_in=sign_in.signed_in,
        billing=sign_in.billing,
        fixes=obstacles + _cautions(tool, toolbox, version),
    )


def _obstacles(tool: Tool, toolbox: Toolbox, version: str | None, sign_in: SignIn) -> list[str]:
    """What keeps the tool from taking a seat."""
    obstacles = []
    if sign_in.signed_in is False:
        obstacles.append(tool.login)
    try:
        toolbox.require(tool.name, "any")
        misfit = versions.too_old(tool, version) or _too_new(tool, version)
    except UsageError as error:
        obstacles.append(str(error))
    else:
        if misfit:
            obstacles.append(f"Its {misfit}.")
    return obstacles


def _too_new(tool: Tool, version: str | None) -> str | None:
    """Most new versions work, so one is refused only if its help has lost a flag that we need."""
    if version is None or not versions.is_untested(tool, version):
        return None
    with scratch_folder("check") as scratch:
        major = versions.numbers_of(version)[0]
        required = prepare(tool, Call("", "", "", ""), scratch, scratch, major=major).required
    subcommand = [] if required[0][0].startswith("-") else required[0]
    unlisted = versions.unlisted_flags(required, ask(tool, *subcommand, "--help").text)
    if not unlisted:
        return None
    return versions.too_new(tool, version, f"its help lacks {', '.join(unlisted)}")


def _cautions(tool: Tool, toolbox: Toolbox, version: str | None) -> list[str]:
    """What the user should know about a tool, though it can sit."""
    cautions = []
    key = billed_key(tool, tool_environment(tool))
    if key:
        cautions.append(
            f"{key} is exported, so it is billed in place of any subscription. Unset it to use one."
        )
    for key in declined_keys(tool):
        cautions.append(f"{key} is exported, but you declined it in {tool.name}: it is not sent.")
    if versions.is_a_new_major(tool, version):
        cautions.append(
            f"Version {version} may be too new for our flags, which were tested on "
            f'{tool.tested_version}. "debate doctor --live" tries them.'
        )
    path = toolbox.untrusted_code(tool.name, toolbox.folder)
    if path:
        cautions.append(
            f'It would obey {path}, so it sits in an empty folder until "debate trust".'
        )
    return cautions


class LiveCalls:
    """Small calls outside any run: in an empty folder, with no retry, and leaving no process."""

    def __init__(self, toolbox: Toolbox, seconds: float) -> None:
        self.toolbox = toolbox
        self.seconds = seconds
        self.session = os.urandom(16).hex()
        self.since = time.time()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        end_strays(self.session, self.since)

    async def try_each(self, tools: list[Health]) -> None:
        """Asks each tool that might answer for one word, and notes the result in its row."""
        tries = []
        for health in tools:
            tool = self.toolbox.tool(health.name)
            if health.installed and not tool.barred and (tool.model or not tool.needs_model):
                tries.append(self._try(health))
        await asyncio.gather(*tries)

    async def _try(self, health: Health) -> None:
        prompt = "Reply with the word: ready"
        call = Call("doctor", health.name, self.session, prompt, "Be brief.", effort="low")
        try:
            await self.reply(health.name, call)
        except Failure as failure:
            health.failed(self.worded(health.name, failure))
        else:
            health.answered()

    async def reply(self, name: str, call: Call) -> Reply:
        """Makes one call, or raises Failure."""
        try:
            self.toolbox.require(name, call.model)
            async with asyncio.timeout(self.seconds):
                return await self.toolbox.reply(name, call, ignore_progress)
        except TimeoutError:
            raise Failure("timeout", f"no reply in {self.seconds:g} s") from None
        except UsageError as error:
            raise Failure("other", str(error)) from None

    def worded(self, name: str, failure: Failure) -> str:
        """A failed call as a line of doctor's report."""
        words = Redactor(self.toolbox.secrets)(failure.detail).split()
        detail = " ".join(words)[:LONGEST_DETAIL]
        short = Failure(failure.kind, detail, retry_after=failure.retry_after)
        return explain(self.toolbox.tool(name), short)
