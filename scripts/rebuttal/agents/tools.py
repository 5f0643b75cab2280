"""The table of tools: the built-in entries of tools.yaml, with the user's settings laid over them."""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from rebuttal.errors import UsageError

API_TRANSPORTS = ("anthropic", "openai")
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
    name: str
    command: list[str]
    transport: str = "headless"  # headless, pty, acp, ollama, anthropic or openai
    input: str = "stdin"  # stdin, argument or file
    parser: str = "plain"
    arguments: str = ""  # ours
    args: list[str] = field(default_factory=list)  # the user's
    forbid: list[str] = field(default_factory=list)  # user arguments that would undo ours
    env: dict[str, str] = field(default_factory=dict)  # an empty value removes the variable
    user_env: dict[str, str] = field(default_factory=dict)  # no template, and never cached
    files: dict[str, str] = field(default_factory=dict)
    keys: list[str] | None = None  # the API keys that it may see; None passes all
    model: str | None = None
    models: dict[str, str] = field(default_factory=dict)  # by effort, where no model is named
    timeout: float | None = None
    base_url: str | None = None
    context_window: int | None = None
    temperature: float | None = None
    family: str | None = None
    names: list[str] = field(default_factory=list)  # what it may call itself
    host: str = ""  # the variable that it sets in its own shell
    install: str = "Put it on PATH, or correct its command in the config."
    login: str = "Sign in to it by hand once."
    project_code: dict[str, str] = field(default_factory=dict)  # glob -> text that makes the file run as code
    reads: bool = True  # whether it sits in the project
    local: bool = False  # a debate among such tools is not shown to another vendor's judge
    picked: bool = True  # whether it may be seated without being named
    needs_model: bool = False
    takes_temperature: bool = False
    reports_cost: bool = False
    stdout_to_file: bool = False

    @property
    def path(self) -> str | None:
        found = shutil.which(os.path.expanduser(self.command[0]))
        return found and os.path.abspath(found)

    @property
    def available(self) -> bool:
        if self.transport == "ollama":
            return bool(self.path or self.base_url or os.environ.get("OLLAMA_HOST"))
        return self.transport in API_TRANSPORTS or self.path is not None

    def family_of(self, model: str | None) -> str | None:
        named = (family for family, words in FAMILIES.items() if re.search(words, model or "", re.IGNORECASE))
        return next(named, None if self.base_url else self.family)


@cache
def built_in() -> dict[str, Tool]:
    table = yaml.safe_load(Path(__file__).with_name("tools.yaml").read_bytes())
    return {name: Tool(name, **({"command": [name]} | entry)) for name, entry in table.items()}


def load_tools(settings: Mapping[str, Mapping[str, Any]]) -> dict[str, Tool]:
    return built_in() | {name: _configured(name, dict(entry)) for name, entry in settings.items()}


def _configured(name: str, entry: dict[str, Any]) -> Tool:
    base = _base_of(name, entry)
    if base.arguments and len(command := entry.get("command", ())) > 1 and Path(command[0]).name == base.command[0]:
        entry |= {"command": command[:1], "args": command[1:] + entry.get("args", [])}
    args = entry.get("args", [])
    for index, word in enumerate(args if base.arguments else ()):
        flag, equals, value = word.partition("=")
        if flag in ("-m", "--model") and (equals or args[index + 1 :]):
            rest = args[:index] + args[index + (1 if equals else 2) :]
            entry = {"model": value or args[index + 1]} | entry | {"args": rest}
            break
    entry["local"] = base.local or "base_url" in entry
    entry["user_env"] = entry.pop("env", {})
    return replace(base, name=name, **entry)


def _base_of(name: str, entry: Mapping[str, Any]) -> Tool:
    """The built-in tool whose flags and guards an entry inherits, or a plain command."""
    table, transport = built_in(), entry.get("transport")
    program = Path(entry["command"][0]).name if "command" in entry else None
    if name in table and "input" not in entry:
        return table[name]
    if transport in (*API_TRANSPORTS, "ollama"):
        # An endpoint of the user's gets only the key that its entry names.
        return replace(table[transport], keys=[]) if "base_url" in entry else table[transport]
    if program is None:
        raise UsageError(f"tools.{name} in the config has no command. Add one, such as: command: [{name}, --quiet]")
    if transport == "acp" and (known := [tool for tool in table.values() if tool.command == [program]]):
        return replace(known[0], host="", local=True)
    return Tool(name, [], names=[name], local=True)


def host_tool() -> str | None:
    """The tool in whose shell we run. Claude Code comes last, since a host started from it inherits its variable."""
    return next((tool.name for tool in reversed(built_in().values()) if tool.host and os.environ.get(tool.host)), None)
