"""Reads multi-model-debate's TOML config into our own keys."""

import os
import tomllib
from pathlib import Path
from typing import Any

from rebuttal.agents.tools import built_in
from rebuttal.errors import UsageError, did_you_mean

KEYS = {
    "roles.strategist": "review.strategist",
    "roles.critics": "review.critics",
    "roles.judge": "review.judge",
    "debate.gpt_gemini_rounds": "review.critic_rounds",
    "debate.strategist_winner_rounds": "review.strategist_rounds",
    "debate.critic_rounds": "review.critic_rounds",
    "debate.strategist_rounds": "review.strategist_rounds",
    "models.default_timeout": "timeout",
    "retry.max_attempts": "retry.attempts",
    "retry.base_delay": "retry.delay",
    "notification.enabled": "notification.enabled",
    "notification.command": "notification.command",
}
OTHER_KEYS = ("models.available", "models.min_response_length", "pre_debate.enabled")
CLI_KEYS = ("command", "subcommand", "flags", "input_mode", "timeout")
SPELLED = {ours: theirs for theirs, ours in KEYS.items()}


def translate(text: str, path: Path, warnings: list[str]) -> dict[str, Any]:
    try:
        data = tomllib.loads(text)
        if path.name == "pyproject.toml":
            data = data.get("tool", {}).get("multi-model-debate", {})
        return _translate(data, path, warnings)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    except (AttributeError, TypeError):
        raise UsageError(f"{path}: every key must stand in a table, such as [roles] or [cli.codex].") from None


def _translate(data: dict[str, Any], path: Path, warnings: list[str]) -> dict[str, Any]:
    commands = data.pop("cli", {})
    flat = {f"{table}.{key}": value for table, entries in data.items() for key, value in entries.items()}
    # That tool ignores unknown keys, so a file that worked there must work here.
    strange = [(key, [*KEYS, *OTHER_KEYS]) for key in flat if key not in (*KEYS, *OTHER_KEYS)]
    for name, entry in commands.items():
        known = [f"cli.{name}.{key}" for key in CLI_KEYS]
        strange += [(f"cli.{name}.{key}", known) for key in entry if key not in CLI_KEYS]
    warnings += [f'{path}: unknown key "{key}" was ignored. {did_you_mean(key, known)}' for key, known in strange]
    strategist = flat.get("roles.strategist") or os.environ.get("ADVERSARIAL_CRITIQUE_STRATEGIST") or "claude"
    if listed := flat.get("roles.critics") or flat.get("models.available"):
        others = [name for name in listed if name != strategist]
        flat["roles.critics"] = others if len(others) > 1 and not isinstance(listed, str) else listed
    if flat.get("notification.command") == "notify-send":
        del flat["notification.command"]
    config: dict[str, Any] = {"tools": {name: _tool(name, entry) for name, entry in commands.items()}}
    for theirs, ours in KEYS.items():
        if theirs in flat:
            section, _, key = ours.rpartition(".")
            (config.setdefault(section, {}) if section else config)[key] = flat[theirs]
    return config


def _tool(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    tool = {"timeout": entry["timeout"]} if "timeout" in entry else {}
    command = entry.get("command", name)
    words = [*filter(None, [entry.get("subcommand")]), *entry.get("flags", [])]
    if name not in built_in():
        piped = entry.get("input_mode") == "stdin"
        return tool | {"command": [command, *words, *["-"] * piped], "input": "stdin" if piped else "argument"}
    # Our own adapter runs a known tool. The words that only made it headless or toolless are ours to give.
    words = [word for word, after in zip(words, [*words[1:], None], strict=False) if (word, after) != ("--tools", "")]
    args = [word for word in words if word not in ("exec", "-p", "--print", "--prompt", "--", "-", "")]
    return tool | ({"command": [command]} if command != name else {}) | ({"args": args} if args else {})
