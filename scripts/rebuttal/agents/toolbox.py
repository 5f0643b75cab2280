"""The tools as one session uses them: which can sit, what each may read, and its agent."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Self, cast

from rebuttal.agents.command import CommandAgent
from rebuttal.agents.environment import tool_environment
from rebuttal.agents.headless import headless, in_a_terminal
from rebuttal.agents.keys import billed_key, has_subscription, keys_in_project, uses_another_account
from rebuttal.agents.launch import prepare
from rebuttal.agents.protocol import Agent, Call, Failure, OnProgress, Reply, Spent
from rebuttal.agents.scratch import scratch_folder
from rebuttal.agents.tools import API_TRANSPORTS, Tool
from rebuttal.agents.web_apis import ApiAgent, api_key
from rebuttal.errors import UsageError, did_you_mean

# The library that a transport needs, and the set of pins in requirements/ that holds it.
LIBRARIES = {
    "acp": ("acp", "runtime"),
    "pty": ("pexpect", "runtime"),
    "anthropic": ("anthropic", "api"),
    "openai": ("openai", "api"),
}
# These are loaded only for a seat that uses them: each brings a slow or an optional library.
TRANSPORT_MODULES = {
    "anthropic": "rebuttal.agents.anthropic_api",
    "openai": "rebuttal.agents.openai_api",
    "ollama": "rebuttal.agents.ollama",
    "acp": "rebuttal.agents.acp_client",
}
Installer = Callable[[str], None]


class Toolbox:
    """The tools of one session. As a context manager, it removes their empty folders at the end."""

    def __init__(
        self, tools: Mapping[str, Tool], folder: str, trusted: Callable[[Path], bool]
    ) -> None:
        self.tools = dict(tools)
        self.folder = folder
        self.trusted = trusted
        self.secrets: dict[str, str] = {}  # keys that are not in the environment
        self._agents: dict[str, Agent] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def tool(self, name: str) -> Tool:
        """A tool by name. One that is gone from the config fails only once it has to speak."""
        if name in self.tools:
            return self.tools[name]
        return Tool(name, [""], install=f"Define tools.{name} in the config.")

    def require(self, name: str, model: str | None, install_extra: Installer | None = None) -> None:
        """Refuses, before any call, a seat that cannot work."""
        if name not in self.tools:
            raise UsageError(f'There is no tool "{name}". {did_you_mean(name, self.tools)}')
        tool = self.tools[name]
        if tool.barred:
            raise UsageError(tool.barred)
        if not tool.available:
            raise UsageError(
                f"{name} is not installed: {tool.command[0]} is not on PATH. {tool.install} "
                "Or seat another tool."
            )
        if tool.needs_model and not (model or tool.model):
            raise UsageError(
                f"{name} needs a model. Seat it as {name}:MODEL, "
                f"or set tools.{name}.model in the config."
            )
        _require_library(tool, install_extra)
        self.secrets.update(keys_in_project(tool, self.folder))
        if tool.transport in API_TRANSPORTS:
            key = api_key(tool, self.folder)
            self.secrets[f"{name}_KEY"] = key or ""
            if not key and not tool.base_url:
                raise UsageError(f"{name} has no API key. {tool.login}")
        elif tool.args:
            # Building a command line refuses any of the user's arguments that contradict ours.
            trial = Call("", "", "", "", project=self.folder, effort="high")
            with scratch_folder("check") as scratch:
                prepare(tool, trial, scratch, scratch)

    def billing_warnings(self, names: Iterable[str]) -> list[str]:
        """A warning for each tool that has a subscription, and would bill an API key instead."""
        warnings = []
        for name in dict.fromkeys(names):
            tool = self.tool(name)
            key = billed_key(tool, tool_environment(tool))
            if key and has_subscription(tool):
                warnings.append(
                    f"{key} is set, so {name} bills that key in place of your subscription. "
                    "Unset it to use the subscription."
                )
        return warnings

    def untrusted_code(self, name: str, project: str | None) -> Path | None:
        """A file of the project that the tool would obey, and that the user has not trusted."""
        if project:
            for path in project_code(self.tool(name), project):
                if not self.trusted(path):
                    return path
        return None

    def can_read(self, name: str, project: str | None) -> bool:
        """Whether the tool sits in the project, rather than in an empty folder."""
        if project is None or not self.tool(name).reads:
            return False
        return not self.untrusted_code(name, project)

    async def reply(self, name: str, call: Call, progress: OnProgress) -> Reply:
        """Makes one call to a tool, or raises Failure. No call to a model goes any other way."""
        tool = self.tool(name)
        if tool.barred:
            raise Failure("barred", tool.barred)
        if not tool.available:
            raise Failure("missing", "it is not on PATH")
        call = replace(call, model=call.model or tool.model)
        if call.temperature is None:
            call = replace(call, temperature=tool.temperature)
        if not self.can_read(name, call.project):
            call = replace(call, project=None)
        try:
            if name not in self._agents:
                self._agents[name] = self._agent(tool, call.session)
            reply = await self._agents[name].reply(call, progress)
        except Failure as failure:
            spent = _billed(tool, failure.spent)
            raise Failure(
                failure.kind, failure.detail, spent, failure.retries, failure.retry_after
            ) from None
        except OSError as error:
            cause = f"its working files could not be written ({error.strerror})"
            raise Failure("other", cause) from None
        return replace(reply, spent=_billed(tool, reply.spent), notes=_warnings(name, call, reply))

    def _agent(self, tool: Tool, session: str) -> Agent:
        if tool.transport in API_TRANSPORTS:
            return ApiAgent(tool, api_key(tool, self.folder), _module_of(tool).send)
        if tool.transport == "ollama":
            return cast(Agent, _module_of(tool).OllamaAgent(tool))

        # From the empty folder, where a judge sits, it would not find the project's .env itself.
        tool = replace(tool, user_env=keys_in_project(tool, self.folder) | tool.user_env)
        empty = self._cleanup.enter_context(scratch_folder(session))
        if tool.transport == "acp":
            return CommandAgent(tool, empty, _module_of(tool).over_acp)
        return CommandAgent(tool, empty, in_a_terminal if tool.transport == "pty" else headless)


def _module_of(tool: Tool) -> ModuleType:
    return import_module(TRANSPORT_MODULES[tool.transport])


def project_code(tool: Tool, project: str) -> Iterator[Path]:
    """The project's files that this tool would run or obey, and that no flag of its turns off."""
    for folder in (Path(project), *Path(project).parents):
        if folder == Path.home():
            return  # from here up, the files are the user's own
        for pattern, words in tool.project_code.items():
            for path in sorted(folder.glob(pattern)):
                if not words or _holds(path, words):
                    yield path
        if os.path.exists(folder / ".git"):
            return


def _holds(path: Path, words: str) -> bool:
    try:
        return path.is_file() and bool(re.search(words, path.read_text("utf-8", "replace")))
    except OSError:
        return False


def _require_library(tool: Tool, install: Installer | None) -> None:
    if tool.transport not in LIBRARIES:
        return
    module, pins = LIBRARIES[tool.transport]
    if install and not find_spec(module):
        install(pins)
    if not find_spec(module):
        extra = "[api]" if pins == "api" else ""
        raise UsageError(
            f"The {tool.name} seat needs {module}, from rebuttal{extra}. "
            f'In a clone of Rebuttal, run: pip install ".{extra}"'
        )


def _billed(tool: Tool, spent: Spent) -> Spent:
    """A tool that names no API key may yet be on a gateway or a cloud, whose cost is real."""
    if spent.subscription and uses_another_account(tool, tool_environment(tool)):
        return replace(spent, subscription=False)
    return spent


def _warnings(name: str, call: Call, reply: Reply) -> list[str]:
    """What the user should know about how a reply came about."""
    warnings = [f'{name} refused "{each}", so it ran without it.' for each in reply.dropped]
    at_the_limit = f"{name} reached its output limit in {call.key}"
    if reply.ending == "cut":
        warnings.append(f"{at_the_limit}, so that reply is cut short.")
    elif reply.ending == "joined":
        warnings.append(f"{at_the_limit} and went on, so that reply was joined from its parts.")
    if reply.blind:
        warnings.append(
            f"{name}'s own sandbox could not start on this machine, "
            "so it read no file and argued from the prompt alone."
        )
    return warnings
