"""Tools that run as a command: what their transports share."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from rebuttal.agents import versions
from rebuttal.agents.environment import call_variables, inquiry_environment
from rebuttal.agents.failures import NO_ALLOWANCE
from rebuttal.agents.inquiry import LONGEST_OUTPUT, PATIENCE
from rebuttal.agents.launch import Launch, prepare
from rebuttal.agents.options import refused_option
from rebuttal.agents.pipes import converse
from rebuttal.agents.protocol import Call, Failure, OnProgress, Reply
from rebuttal.agents.scratch import scratch_folder
from rebuttal.agents.tools import Tool

Transport = Callable[[Tool, Launch, Call, OnProgress], Awaitable[Reply]]
DEFAULT_MODEL = "its default model"


class CommandAgent:
    """Makes a call again without an optional flag, or a model of our choice, that is refused."""

    def __init__(self, tool: Tool, empty: Path, transport: Transport) -> None:
        self.tool = tool
        self.empty = empty
        self.transport = transport
        self.dropped: set[str] = set()  # the names of options and models
        self.version: str | None = None

    async def reply(self, call: Call, progress: OnProgress) -> Reply:
        """Makes the call, or raises Failure."""
        if call.prompt.lstrip().startswith("/"):
            # claude and gemini would run it as a command.
            call = replace(call, prompt=f"Message:\n{call.prompt}")
        major = 0
        if self.tool.flags_vary:
            major = versions.numbers_of(await self._version(call) or "0")[0]
        while True:
            alias = None if call.model else self._alias_for(call.effort)
            aliased = replace(call, model=call.model or alias)
            with scratch_folder(call.session) as scratch:
                launch = prepare(self.tool, aliased, self.empty, scratch, self.dropped, major)
                try:
                    reply = await self.transport(self.tool, launch, call, progress)
                    return replace(reply, dropped=sorted(self.dropped))
                except Failure as failure:
                    refused = refused_option(failure, launch.optional)
                    if failure.kind == "model" and not call.model:
                        refused = alias or self._unaffordable_default(failure)
                    if refused is None:
                        raise await self._with_version(failure, call) from None
            self.dropped.add(refused)
            progress("restart", "")

    def _alias_for(self, effort: str) -> str | None:
        """Our choice of model, where the user has named none. None leaves it to the tool."""
        alias = self.tool.models.get(effort)
        if alias and alias not in self.dropped:
            return alias
        cheapest = self.tool.models.get("low")
        if DEFAULT_MODEL in self.dropped and cheapest not in self.dropped:
            return cheapest
        return None

    def _unaffordable_default(self, failure: Failure) -> str | None:
        """Left to itself gemini may pick Pro, for which a free key has no allowance."""
        cheapest = self.tool.models.get("low")
        if cheapest and cheapest not in self.dropped and NO_ALLOWANCE.search(failure.detail):
            return DEFAULT_MODEL
        return None

    async def _with_version(self, failure: Failure, call: Call) -> Failure:
        """The failure, put down to the tool's version where that is the likely cause."""
        if failure.kind not in ("option", "other") or not self.tool.least_version:
            return failure
        version = await self._version(call)
        complaint = failure.detail.strip().split("\n")[0]
        too_old = versions.too_old(self.tool, version)
        if too_old:
            return Failure("version", f"{too_old}. It said: {complaint}", failure.spent)
        is_ours = failure.kind == "option" and not self.tool.args
        if is_ours and versions.is_untested(self.tool, version):
            return Failure("version", versions.too_new(self.tool, version, complaint))
        return failure

    async def _version(self, call: Call) -> str | None:
        if self.version is None:
            environment = inquiry_environment(self.tool) | call_variables(call, self.empty)
            argv = [*self.tool.program, "--version"]
            output = bytearray()

            def enough(silence: float) -> bool:
                return silence > PATIENCE or len(output) > LONGEST_OUTPUT

            launch = Launch(argv, environment, self.empty, self.empty, [], [])
            if await converse(launch, b"", output.extend, lambda _: None, enough) == 0:
                self.version = versions.version_in(output.decode("utf-8", "replace"))
        return self.version
