"""Reads multi-model-debate's TOML config into our own keys."""

import os
import tomllib
from pathlib import Path
from typing import Any

from rebuttal.agents.preferences import PREFERRED
from rebuttal.agents.tools import built_in
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import all_formats
from rebuttal.formats.shared.declaration import Format
from rebuttal.text.files import Warn

Table = dict[str, Any]  # as TOML gives it

# Our key, then theirs. A format's options name the rest.
COMMON_KEYS = {
    "timeout": ("models.default_timeout",),
    "retry.attempts": ("retry.max_attempts",),
    "retry.delay": ("retry.base_delay",),
    "notification.enabled": ("notification.enabled",),
    "notification.command": ("notification.command",),
}
WITHOUT_EFFECT = ("models.min_response_length", "pre_debate.enabled")
CLI_KEYS = ("command", "subcommand", "flags", "input_mode", "timeout")
HEADLESS_WORDS = ("exec", "-p", "--print", "--prompt", "--", "-")


def _keys() -> dict[str, tuple[str, ...]]:
    keys: dict[str, tuple[str, ...]] = dict(COMMON_KEYS)
    for name, format in all_formats().items():
        for option in format.options:
            if option.peer_keys:
                keys[f"{name}.{option.name}"] = option.peer_keys
    return keys


def spellings() -> dict[str, str]:
    """What such a file calls each of our keys."""
    return {ours: theirs[0] for ours, theirs in _keys().items()}


def translate(text: str, path: Path, warn: Warn) -> Table:
    """The same settings under our keys, not yet checked."""
    try:
        data = tomllib.loads(text)
        if path.name == "pyproject.toml":
            data = data.get("tool", {}).get("multi-model-debate", {})
        return _translate(data, path, warn)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise UsageError(f"{path} is not valid TOML: it is nested too deep.") from None
    except (AttributeError, TypeError):
        raise UsageError(
            f"{path}: every key must stand in a table, such as [roles] or [cli.NAME]."
        ) from None


def _translate(data: Table, path: Path, warn: Warn) -> Table:
    commands = data.pop("cli", {})
    given: Table = {}
    for table, entries in data.items():
        given |= {f"{table}.{key}": value for key, value in entries.items()}
    _warn_of_unknown_keys(given, commands, path, warn)
    if given.get("notification.command") == "notify-send":
        del given["notification.command"]  # their default, where ours suits any desktop

    config: Table = {"tools": {name: _tool(name, entry) for name, entry in commands.items()}}
    for ours, theirs in _keys().items():
        values = [given[key] for key in theirs if given.get(key, []) != []]
        if values:
            section, _, key = ours.rpartition(".")
            holder = config.setdefault(section, {}) if section else config
            holder[key] = values[0]
    for name, format in all_formats().items():
        _unseat_the_defender(config.get(name, {}), format)
    return config


def _warn_of_unknown_keys(given: Table, commands: Table, path: Path, warn: Warn) -> None:
    """That tool ignores unknown keys, so a file that worked there must work here."""
    used = list(given)
    known = [key for theirs in _keys().values() for key in theirs] + list(WITHOUT_EFFECT)
    for name, entry in commands.items():
        used += [f"cli.{name}.{key}" for key in entry]
        known += [f"cli.{name}.{key}" for key in CLI_KEYS]
    for key in used:
        if key not in known:
            warn(f'{path}: unknown key "{key}" was ignored. {did_you_mean(key, known)}')


def _unseat_the_defender(section: Table, format: Format) -> None:
    """Their list of tools may hold the defender's, which then takes no other seat."""
    by_purpose = {option.stands_for: option for option in format.options}
    if "tools" not in by_purpose or "defender" not in by_purpose:
        return
    tools, defender = by_purpose["tools"], by_purpose["defender"]
    defends = section.get(defender.name) or os.environ.get(defender.variable) or PREFERRED
    listed = section.get(tools.name)
    if isinstance(listed, list):
        others = [name for name in listed if name != defends]
        section[tools.name] = others if len(others) > 1 else listed


def _tool(name: str, entry: Table) -> Table:
    tool = {"timeout": entry["timeout"]} if "timeout" in entry else {}
    command = entry.get("command", name)
    words = list(entry.get("flags", []))
    if entry.get("subcommand"):
        words.insert(0, entry["subcommand"])
    if name not in built_in():
        if entry.get("input_mode") == "stdin":
            return tool | {"command": [command, *words, "-"], "input": "stdin"}
        return tool | {"command": [command, *words], "input": "argument"}
    if command != name:
        tool["command"] = [command]
    args = _less_ours(words)
    if args:
        tool["args"] = args
    return tool


def _less_ours(words: list[str]) -> list[str]:
    """Our own adapter runs a known tool, and makes it headless and toolless itself."""
    args: list[str] = []
    for word in words:
        if word == "" and args[-1:] == ["--tools"]:
            args.pop()
        elif word and word not in HEADLESS_WORDS:
            args.append(word)
    return args
