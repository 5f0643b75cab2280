"""The table of tools: the entries of tools.yaml, with the user's settings laid over them."""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from rebuttal.agents.preferences import TransportName
from rebuttal.errors import UsageError

API_TRANSPORTS = ("anthropic", "openai")
# The words in a model's name that tell who made it.
FAMILIES = {
    "anthropic": r"claude|opus|sonnet|haiku",
    "openai": r"gpt|codex|\bo\d\b",
    "google": r"gemini|gemma",
    "meta": r"llama",
    "alibaba": r"qwen",
    "mistral": r"mistral|mixtral",
    "deepseek": r"deepseek",
}


@dataclass(frozen=True)
class Tool:
    """A program or an API that can take a seat. Its fields are the keys of tools.yaml."""

    name: str
    command: list[str]

    # How it is run.
    transport: TransportName = "headless"
    input: Literal["stdin", "argument", "file"] = "stdin"
    parser: str = "plain"
    arguments: str = ""  # ours
    args: list[str] = field(default_factory=list)  # the user's
    forbid: list[str] = field(default_factory=list)  # user arguments that would undo ours
    env: dict[str, str] = field(default_factory=dict)  # ours; an empty value removes the variable
    user_env: dict[str, str] = field(default_factory=dict)  # the user's, which is no template
    log_env: dict[str, str] = field(default_factory=dict)  # more, unless it keeps a log already
    files: dict[str, str] = field(default_factory=dict)
    stdout_to_file: bool = False
    timeout: float | None = None
    base_url: str | None = None

    # The versions that our arguments suit.
    least_version: str | None = None
    tested_version: str | None = None  # the newest that the tests run
    flags_vary: bool = False  # by major version, which is then asked before the first call

    # Its sign-in.
    keys: list[str] | None = None  # the API keys that it may see; None passes all
    billed_keys: list[str] = field(default_factory=list)  # those that beat a subscription
    dotenv_files: list[str] = field(default_factory=list)  # a project's files that it loads
    dotenv_names: list[str] = field(default_factory=list)  # what in them signs it in
    install: str = "Put it on PATH, or correct its command in the config."
    login: str = "Sign in to it by hand once."

    # Its model.
    model: str | None = None
    models: dict[str, str] = field(default_factory=dict)  # by effort, where no model is named
    needs_model: bool = False
    context_window: int | None = None
    temperature: float | None = None
    takes_temperature: bool = False
    reports_cost: bool = False
    family: str | None = None
    names: list[str] = field(default_factory=list)  # what it may call itself

    # Where it may sit.
    host: str = ""  # the variable that it sets in its own shell
    reads: bool = True  # whether it sits in the project
    project_code: dict[str, str] = field(default_factory=dict)  # glob -> text that makes it code
    local: bool = False  # a debate among such tools is not shown to another vendor's judge
    picked: bool = True  # whether it may be seated without being named
    barred: str = ""  # why the config's `allow` keeps every call from it

    @property
    def path(self) -> str | None:
        """Where its program is, if it is installed."""
        found = shutil.which(os.path.expanduser(self.command[0]))
        return found and os.path.abspath(found)

    @property
    def program(self) -> list[str]:
        """Its command, with the program's full path."""
        return [self.path or self.command[0], *self.command[1:]]

    @property
    def available(self) -> bool:
        """Whether there is a program or a server to call."""
        if self.transport == "ollama":
            return bool(self.path or self.base_url or os.environ.get("OLLAMA_HOST"))
        return self.transport in API_TRANSPORTS or self.path is not None

    def family_of(self, model: str | None) -> str | None:
        """Who made the model that this tool would use, if that can be told."""
        for family, words in FAMILIES.items():
            if re.search(words, model or "", re.IGNORECASE):
                return family
        return None if self.base_url else self.family


@cache
def built_in() -> dict[str, Tool]:
    """The tools of tools.yaml, in the order in which they are picked."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # not every build of PyYAML has it
    table = yaml.load(Path(__file__).with_name("tools.yaml").read_bytes(), loader)
    return {name: Tool(name, **({"command": [name]} | entry)) for name, entry in table.items()}


def load_tools(settings: Mapping[str, Mapping[str, Any]]) -> dict[str, Tool]:
    """The built-in tools, and those that the config's `tools` section changes or adds."""
    return built_in() | {name: _configured(name, entry) for name, entry in settings.items()}


def _configured(name: str, entry: Mapping[str, Any]) -> Tool:
    base = _base_of(name, entry)
    changes = dict(entry)
    changes["user_env"] = changes.pop("env", {})
    changes["local"] = base.local or "base_url" in entry
    tool = replace(base, name=name, **changes)
    if not base.arguments:
        return tool
    # Flags in the command of a tool that we know are checked against ours, like any in `args`.
    if Path(tool.command[0]).name == base.command[0]:
        tool = replace(tool, command=tool.command[:1], args=tool.command[1:] + tool.args)
    model, args = _take_model(tool.args)
    return replace(tool, model=tool.model or model, args=args)


def _take_model(args: list[str]) -> tuple[str | None, list[str]]:
    """The model that `args` name, and the rest of them."""
    for place, word in enumerate(args):
        before, after = args[:place], args[place + 1 :]
        flag, equals, value = word.partition("=")
        if flag not in ("-m", "--model"):
            continue
        if equals:
            return value, before + after
        if after:
            return after[0], before + after[1:]
    return None, args


def _base_of(name: str, entry: Mapping[str, Any]) -> Tool:
    """The built-in tool whose flags and guards an entry inherits, or a plain command."""
    table, transport = built_in(), entry.get("transport")
    if name in table and "input" not in entry:
        return table[name]
    if transport in (*API_TRANSPORTS, "ollama"):
        # An endpoint of the user's gets only the key that its entry names.
        return replace(table[transport], keys=[]) if "base_url" in entry else table[transport]
    if "command" not in entry:
        raise UsageError(
            f"tools.{name} in the config has no command. "
            f"Add one, such as: command: [{name}, --quiet]"
        )
    if transport == "acp":
        for tool in table.values():
            if tool.command == [Path(entry["command"][0]).name]:
                return replace(tool, host="", local=True)
    return Tool(name, [], local=True)


def host_tool() -> str | None:
    """The tool in whose shell we run."""
    # Claude Code comes last, since a host that was started from it inherits its variable.
    for tool in reversed(built_in().values()):
        if tool.host and os.environ.get(tool.host):
            return tool.name
    return None
