"""The tools as one session uses them: which can sit, what each may read, and its agent."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from rebuttal.agents.command import CommandAgent, headless, in_a_terminal
from rebuttal.agents.launch import prepare
from rebuttal.agents.protocol import Agent, Call, Failure, OnProgress, Reply
from rebuttal.agents.scratch import scratch_folder
from rebuttal.agents.tools import API_TRANSPORTS, Tool
from rebuttal.errors import UsageError, did_you_mean

# transport -> the set of pins that holds its libraries, and their modules
LIBRARIES = {"acp": ("runtime", ["acp"]), "pty": ("runtime", ["pexpect"])}
LIBRARIES |= {name: ("api", [name, "dotenv"]) for name in API_TRANSPORTS}


def project_code(tool: Tool, project: str) -> Iterator[Path]:
    """The project's files that this tool would run or take endpoints from, and that no flag of its own turns off."""
    for folder in (Path(project), *Path(project).parents):
        if folder == Path.home():
            return  # from here up, the files are the user's own
        for pattern, words in tool.project_code.items():
            for path in sorted(folder.glob(pattern)):
                try:
                    if not words or (path.is_file() and re.search(words, path.read_text("utf-8", "replace"))):
                        yield path
                except OSError:
                    continue
        if (folder / ".git").exists():
            return


def _require_libraries(tool: Tool, install: Callable[[str], None] | None) -> None:
    pins, modules = LIBRARIES.get(tool.transport, ("", []))
    if install and not all(map(find_spec, modules)):
        install(pins)
    if not all(map(find_spec, modules)):
        extra = "[api]" if pins == "api" else ""
        raise UsageError(
            f"The {tool.name} seat needs {' and '.join(modules)}, from rebuttal{extra}. "
            f'In a clone of Rebuttal, run: pip install ".{extra}"'
        )


class Toolbox:
    def __init__(self, tools: Mapping[str, Tool], folder: str, trusted: Callable[[Path], bool]) -> None:
        self.tools = dict(tools)
        self.folder = folder
        self.trusted = trusted
        self.agents: dict[str, Agent] = {}
        self.secrets: dict[str, str] = {}  # keys that are not in the environment
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def tool(self, name: str) -> Tool:
        """A tool of a saved run may be gone from the config. That matters only once it has to speak."""
        return self.tools.get(name) or Tool(name, [""], install=f"Define tools.{name} in the config.")

    def require(self, name: str, model: str | None, install_extra: Callable[[str], None] | None = None) -> None:
        """Refuses, before any call, a seat that cannot work."""
        if name not in self.tools:
            raise UsageError(f'There is no tool "{name}". {did_you_mean(name, self.tools)}')
        tool = self.tools[name]
        if not tool.available:
            raise UsageError(
                f"{name} is not installed: {tool.command[0]} is not on PATH. {tool.install} Or seat another tool."
            )
        if tool.needs_model and not (model or tool.model):
            raise UsageError(f"{name} needs a model. Seat it as {name}:MODEL, or set tools.{name}.model in the config.")
        _require_libraries(tool, install_extra)
        if tool.transport in API_TRANSPORTS:
            from rebuttal.agents.web_apis import api_key

            self.secrets[f"{name}_KEY"] = key = api_key(tool, self.folder) or ""
            if not key and not tool.base_url:
                raise UsageError(f"{name} has no API key. {tool.login}")
        elif tool.args:
            with scratch_folder("check") as scratch:
                prepare(tool, Call("", "", "", "", project=self.folder, effort="high"), scratch, scratch)

    def untrusted_code(self, name: str, project: str | None) -> Path | None:
        found = project_code(self.tool(name), project) if project and self.tool(name).project_code else ()
        return next((path for path in found if not self.trusted(path)), None)

    def can_read(self, name: str, project: str | None) -> bool:
        return project is not None and self.tool(name).reads and not self.untrusted_code(name, project)

    async def reply(self, name: str, call: Call, progress: OnProgress) -> Reply:
        tool = self.tool(name)
        if not tool.available:
            raise Failure("missing", "it is not on PATH")
        call = replace(
            call,
            model=call.model or tool.model,
            project=call.project if self.can_read(name, call.project) else None,
            temperature=tool.temperature if call.temperature is None else call.temperature,
        )
        try:
            if name not in self.agents:
                self.agents[name] = self._agent(tool, call.session)
            return await self.agents[name].reply(call, progress)
        except OSError as error:
            raise Failure("other", f"its working files could not be written ({error.strerror})") from None

    def _agent(self, tool: Tool, session: str) -> Agent:
        # Imported here: the ACP package alone takes a second to load.
        if tool.transport in API_TRANSPORTS:
            from rebuttal.agents.web_apis import ApiAgent, api_key

            return ApiAgent(tool, api_key(tool, self.folder))
        if tool.transport == "ollama":
            from rebuttal.agents.ollama import OllamaAgent

            return OllamaAgent(tool)
        empty = self._cleanup.enter_context(scratch_folder(session))
        if tool.transport == "acp":
            from rebuttal.agents.acp_client import over_acp

            return CommandAgent(tool, empty, over_acp)
        return CommandAgent(tool, empty, in_a_terminal if tool.transport == "pty" else headless)
