"""Finds the config files and lays them over each other: the user's, the project's, then --config."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rebuttal.agents.tools import Tool, built_in, load_tools
from rebuttal.errors import UsageError
from rebuttal.request.trust import config_home, is_trusted
from rebuttal.text.files import is_secret, read_text

Config = dict[str, Any]
PROJECT_FILES = ("pyproject.toml", ".multi_model_debate.toml", "multi_model_debate.toml", ".debate.yml", ".debate.yaml")
PROJECT_PROMPTS = ".debate-prompts"
HARMLESS = ("model", "timeout", "temperature", "context_window")  # what an untrusted file may say of a tool


@dataclass
class Settings:
    values: Config = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    prompts: list[Path] = field(default_factory=list)  # the first that has a prompt wins
    warnings: list[str] = field(default_factory=list)

    def get(self, key: str, default: Any = None) -> Any:
        section, _, name = key.rpartition(".")
        return (self.values.get(section, {}) if section else self.values).get(name, default)


def project_files(folder: str) -> list[Path]:
    """The config files of the nearest folder, from this one up, that has any."""
    for parent in (Path(folder), *Path(folder).parents):
        found = [parent / name for name in PROJECT_FILES if os.path.isfile(parent / name)]
        if found := [path for path in found if path.name != "pyproject.toml" or _mentions_peer(path)]:
            return found
    return []


def _mentions_peer(path: Path) -> bool:
    return os.access(path, os.R_OK) and bool(re.search(rb"tool\.\W?multi-model-debate", path.read_bytes()))


def load_settings(folder: str, config: str | None = None) -> Settings:
    settings = Settings()
    own = [path for name in ("config.yml", "config.yaml") if os.path.isfile(path := config_home() / name)]
    chosen = [Path(os.path.abspath(os.path.expanduser(config)))] if config else []
    for path in (*own, *(path for path in project_files(folder) if path not in chosen), *chosen):
        values = read_config(path, settings.warnings)
        if path not in own + chosen and not is_trusted(path):
            known = [*built_in(), *settings.get("tools", {})]
            if skipped := remove_untrusted(values, path.parent, known):
                settings.warnings.append(
                    f"{path} is not trusted, so these were skipped: {', '.join(skipped)}. "
                    'Read the file, then allow it with "debate trust".'
                )
        settings.values = _merged(settings.values, values)
        settings.files.append(path)
    settings.tools = load_tools(settings.get("tools", {}))
    if (named := settings.get("prompts")) and not os.path.isdir(named):
        raise UsageError(f'The config\'s "prompts" is {named}, which is not a folder.')
    nearby = [parent / PROJECT_PROMPTS for parent in (Path(folder), *Path(folder).parents)]
    nearby = [path for path in nearby if os.path.isdir(path) and not path.is_symlink()][:1]
    settings.prompts = [
        Path(path) for path in (named, *nearby, config_home() / "prompts") if path and os.path.isdir(path)
    ]
    return settings


def read_config(path: Path, warnings: list[str]) -> Config:
    from rebuttal.request.config_schema import validated

    text = read_text(path)
    if path.suffix.lower() == ".toml":
        from rebuttal.request import peer_config

        values = validated(peer_config.translate(text, path, warnings), path, peer_config.SPELLED)
    else:
        from rebuttal.request.yaml_config import load_yaml

        values = validated(load_yaml(text, path), path, {})
    if "tools" in values:
        values["tools"] = {name.lower(): entry for name, entry in values["tools"].items()}
    _anchor_paths(values, path.parent)
    return values


def is_path(value: str) -> bool:
    """Tells a lens or persona that is a file from one that is a name or a text."""
    return bool(re.fullmatch(r"\S*/\S*|[^\n]*\.(md|txt)", value))


def _anchor_paths(values: Config, folder: Path) -> None:
    """A path in a config file starts from that file."""

    def anchored(value: str) -> str:
        return str(folder / os.path.expanduser(value)) if is_path(value) else value

    for entry in values.get("tools", {}).values():
        if "/" in entry.get("command", [""])[0]:
            entry["command"][0] = str(folder / os.path.expanduser(entry["command"][0]))
    if "prompts" in values:
        values["prompts"] = str(folder / os.path.expanduser(values["prompts"]))
    if "personas" in values:
        values["personas"] = {role: anchored(value) for role, value in values["personas"].items()}
    if "lenses" in values.get("review", {}):
        values["review"]["lenses"] = list(map(anchored, values["review"]["lenses"]))


def remove_untrusted(values: Config, project: Path, known_tools: Collection[str]) -> list[str]:
    """Takes out what could run a command, choose an endpoint or read outside the project. Returns the keys."""

    def escapes(value: str) -> bool:
        real = Path(value if os.path.isabs(value) else ".").resolve()
        return os.path.isabs(value) and (not real.is_relative_to(project.resolve()) or is_secret(real))

    skipped = []
    for name, entry in list(values.get("tools", {}).items()):
        for key in [key for key in entry if key not in HARMLESS]:
            skipped.append(f"tools.{name}.{key}")
            del entry[key]
        if name not in known_tools:
            del values["tools"][name]
    risky = [("notification", "command", True), ("", "prompts", escapes(values.get("prompts", "")))]
    risky += [("personas", role, escapes(value)) for role, value in values.get("personas", {}).items()]
    risky += [("review", "lenses", any(map(escapes, values.get("review", {}).get("lenses", ()))))]
    for section, key, is_risky in risky:
        if is_risky and (values.get(section, {}) if section else values).pop(key, None):
            skipped.append(f"{section}.{key}".lstrip("."))
    return skipped


def _merged(lower: Config, upper: Config) -> Config:
    nested = {
        key: _merged(lower[key], value) for key, value in upper.items() if isinstance(value, dict) and key in lower
    }
    return lower | upper | nested
