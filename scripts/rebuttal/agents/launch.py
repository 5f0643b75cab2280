"""Turns a tool's entry and a call into a command line, an environment and a folder."""

import json
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from rebuttal.agents.environment import call_variables, tool_environment
from rebuttal.agents.options import Option, name_of, users_options
from rebuttal.agents.own_settings import facts_for
from rebuttal.agents.protocol import Call, Failure
from rebuttal.agents.tools import Tool

LONGEST_ARGUMENT = 128 * 1024 - 1  # Linux's limit on one argument
HELD_NEWLINE = "\0"  # stands for a newline in a value until the arguments are split into lines


@dataclass(frozen=True)
class Launch:
    """All that it takes to start a tool for one call."""

    argv: list[str]
    env: dict[str, str]
    folder: Path
    scratch: Path
    optional: list[str]  # the names of our options that may be dropped
    required: list[Option]  # our options that may not


class EntryTemplates:
    """Renders the templates of a tool's entry for one call. tools.yaml lists their variables."""

    def __init__(
        self,
        tool: Tool,
        call: Call,
        folder: Path,
        scratch: Path,
        dropped: Collection[str],
        major: int,
    ) -> None:
        self.tool = tool
        self.dropped = dropped
        self.optional: list[str] = []
        self.scratch = scratch
        self.facts = facts_for(tool.parser, folder)
        self.values = vars(call) | {
            "schema": call.schema and json.dumps(call.schema, separators=(",", ":")),
            "acp": tool.transport == "acp",
            "major": major,
            "reads": _reads_the_project(call),
            "folder": folder,
            "scratch": scratch,
            "facts": self.facts,
            "file": self._write_file,
            "optional": self.still_wanted,
        }

    def still_wanted(self, name: str) -> bool:
        """Whether to send something optional. If so, it is noted as open to refusal."""
        if name in self.dropped:
            return False
        self.optional.append(name)
        return True

    def argument_lines(self) -> list[str]:
        """One line for each of our options."""
        lines = self._render(self.tool.arguments).split("\n")
        return [line.strip() for line in lines if line.strip()]

    def environment(self) -> dict[str, str]:
        """The environment of the tool, with the variables that its entry sets."""
        templates = self.tool.env
        if not self.facts.get("keeps_a_log"):
            templates = templates | self.tool.log_env
        ours = {name: self._render(value) for name, value in templates.items()}
        return tool_environment(self.tool, ours, self.facts.get("keys", ()))

    def _render(self, source: str) -> str:
        return _compiled(source).render(self.values)

    def _write_file(self, name: str) -> str:
        path = self.scratch / name
        path.write_text(self._render(self.tool.files[name]), encoding="utf-8")
        return str(path)


@cache
def _compiled(source: str) -> jinja2.Template:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    environment.filters["q"] = lambda value: shlex.quote(str(value)).replace("\n", HELD_NEWLINE)
    environment.filters["tojson"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment.from_string(source)


def prepare(
    tool: Tool,
    call: Call,
    empty: Path,
    scratch: Path,
    dropped: Collection[str] = (),
    major: int = 0,
) -> Launch:
    """The launch of one call, less the `dropped` options. `major` is the tool's major version."""
    folder = empty
    # A custom command may name files in the project, so it stays there even as a judge.
    if call.project and (_reads_the_project(call) or not tool.arguments):
        folder = Path(call.project)
    templates = EntryTemplates(tool, call, folder, scratch, dropped, major)

    ours: list[Option] = []
    required: list[Option] = []
    for line in templates.argument_lines():
        option = [word.replace(HELD_NEWLINE, "\n") for word in shlex.split(line.removeprefix("?"))]
        if not line.startswith("?"):
            required.append(option)
            ours.append(option)
        elif templates.still_wanted(name_of(option)):
            ours.append(option)

    argv = _command_line(tool, ours) + _prompt_argument(tool, call, scratch)
    environment = templates.environment() | call_variables(call, folder)
    return Launch(argv, environment, folder, scratch, templates.optional, required)


def _reads_the_project(call: Call) -> bool:
    return call.browse and call.project is not None


def _command_line(tool: Tool, ours: list[Option]) -> list[str]:
    options = ours + users_options(tool, ours)
    if ["-"] in ours:  # it stands for the prompt, which comes last
        options.remove(["-"])
        options.append(["-"])
    argv = tool.program
    for option in options:
        argv += option
    return argv


def _prompt_argument(tool: Tool, call: Call, scratch: Path) -> list[str]:
    if tool.input == "stdin":
        return []
    if tool.input == "file":
        path = scratch / "prompt.md"
        path.write_text(call.prompt, encoding="utf-8")
        return [str(path)]
    if len(call.prompt.encode()) > LONGEST_ARGUMENT:
        fix = f"set tools.{tool.name}.input to stdin or file"
        raise Failure("too_large", f"it does not fit a command line; {fix}")
    return [call.prompt]
