"""Turns a tool's entry and a call into a command line, an environment and a folder."""

import json
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import jinja2

from rebuttal.agents.environment import child_environment
from rebuttal.agents.own_settings import facts_for
from rebuttal.agents.protocol import Call, Failure
from rebuttal.agents.tools import Tool
from rebuttal.errors import UsageError

LONGEST_ARGUMENT = 128 * 1024 - 1  # Linux's limit on one argument
REPEATABLE = ("--disable", "--disable-mcp-server", "--deny-tool", "--disallowedTools")
SYNONYMS = {"--sandbox": "-s", "--config": "-c", "--print": "-p", "--experimental-acp": "--acp"}


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    folder: Path
    scratch: Path
    optional: list[str]  # the names of the options that may be dropped


@cache
def _templates() -> jinja2.Environment:
    """A template's name is its source."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(str),
        undefined=jinja2.StrictUndefined,
    )
    # A value's own newlines are held back until the text has been split into lines.
    environment.filters["q"] = lambda value: shlex.quote(str(value)).replace("\n", "\0")
    environment.filters["tojson"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment


@lru_cache(maxsize=256)
def _words(line: str) -> list[str]:
    return [word.replace("\0", "\n") for word in shlex.split(line.removeprefix("?"))]


def prepare(tool: Tool, call: Call, empty: Path, scratch: Path, dropped: Collection[str] = ()) -> Launch:
    reads = call.browse and call.project is not None
    # A custom command may name files in the project, so it stays there even as a judge.
    folder = Path(call.project) if call.project and (reads or not tool.arguments) else empty
    facts = facts_for(tool.parser, folder)

    def render(source: str) -> str:
        return _templates().get_template(source).render(values) if re.search("{[{%]", source) else source

    def file(name: str) -> str:
        (scratch / name).write_text(render(tool.files[name]), encoding="utf-8")
        return str(scratch / name)

    values = vars(call) | {
        "schema": call.schema and json.dumps(call.schema, separators=(",", ":")),
        "acp": tool.transport == "acp",
        "reads": reads,
        "folder": folder,
        "scratch": scratch,
        "facts": facts,
        "file": file,
    }
    ours, optional = [], []
    for line in filter(None, map(str.strip, render(tool.arguments).split("\n"))):
        option = _words(line)
        if line.startswith("?"):
            if _name(option) in dropped:
                continue
            optional.append(_name(option))
        ours.append(option)
    last = [ours.pop()] if ours[-1:] == [["-"]] else []
    argv = [tool.path or tool.command[0], *tool.command[1:]]
    argv += [word for option in (*ours, *_users_options(tool, ours + last), *last) for word in option]
    own = {name: render(value) for name, value in tool.env.items()} | tool.user_env
    env = child_environment(tool, call, folder, own, facts.get("keys", []))
    return Launch(argv + _prompt_argument(tool, call, scratch), env, folder, scratch, optional)


def _prompt_argument(tool: Tool, call: Call, scratch: Path) -> list[str]:
    if tool.input == "file":
        (scratch / "prompt.md").write_text(call.prompt, encoding="utf-8")
        return [str(scratch / "prompt.md")]
    if tool.input == "argument" and len(call.prompt.encode()) > LONGEST_ARGUMENT:
        raise Failure("too_large", f"it does not fit a command line; set tools.{tool.name}.input to stdin or file")
    return [call.prompt] if tool.input == "argument" else []


def _name(option: list[str]) -> str:
    """What an option sets: its flag, or for `-c key=value` and `--disable feature` the key or the feature."""
    return option[1].partition("=")[0] if option[0] in ("-c", "--disable") and option[1:] else option[0].split("=")[0]


def _spelled_out(option: list[str]) -> list[str]:
    flag, equals, value = option[0].partition("=")
    return [SYNONYMS.get(flag, flag), *([value] if equals else []), *option[1:]]


def _users_options(tool: Tool, ours: list[list[str]]) -> list[list[str]]:
    """The user's arguments, less those that repeat one of ours. One that contradicts ours is an error."""
    if not ours:
        return [tool.args]
    options: list[list[str]] = []
    for word in tool.args:
        if word.startswith("-") or not options:
            options.append([])
        options[-1].append(word)
    sent = [_spelled_out(option) for option in ours]
    kept = []
    for option in options:
        spelled = _spelled_out(option)
        if spelled in sent:
            continue
        name = _name(spelled)
        taken = {_name(each) for each in sent if each[0] not in REPEATABLE}
        if name in tool.forbid or name in taken or name.startswith("mcp_servers"):
            fix = "Use --effort instead" if "effort" in name else "Remove it"
            raise UsageError(
                f"tools.{tool.name}.args in the config has {shlex.join(option)}, which contradicts how a debate "
                f"runs {tool.name}. {fix}."
            )
        sent.append(spelled)
        kept.append(option)
    return kept


def refused_option(failure: Failure, optional: list[str]) -> str | None:
    """The optional option that a tool's complaint names."""
    # A usage text lists every flag, so only the line that complains counts.
    lines = [line for line in failure.detail.split("\n") if re.search("(?i)unknown|unexpected|unrecog|not? su", line)]
    if failure.kind != "option" or not lines:
        return None
    for spelling in (lambda name: [name.lstrip("-")], lambda name: name.split(".")):
        for name in optional:
            if any(re.search(rf"(?<![\w.])(?<!\w-){re.escape(word)}s?(?![\w-])", lines[0]) for word in spelling(name)):
                return name
    return None
