"""Finds and reads config files, and holds an untrusted one to what is harmless."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from rebuttal.formats import all_formats
from rebuttal.request import peer_config
from rebuttal.request.config import Layer, checked
from rebuttal.request.yaml_config import load_yaml
from rebuttal.text.files import Warn, read_text
from rebuttal.text.paths import looks_like_a_path, why_off_limits

# Where a folder has several, the later ones win.
PROJECT_FILES = (
    "pyproject.toml",
    ".multi_model_debate.toml",
    "multi_model_debate.toml",
    ".debate.yml",
    ".debate.yaml",
)
PEERS_TABLE = re.compile(rb"tool\.\W?multi-model-debate")
HARMLESS = ("model", "timeout", "temperature", "context_window")  # of a tool's keys


def project_files(folder: str) -> list[Path]:
    """The config files of the nearest folder, from this one up, that has any."""
    for parent in (Path(folder), *Path(folder).parents):
        found = [parent / name for name in PROJECT_FILES if _is_config(parent / name)]
        if found:
            return found
    return []


def _is_config(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    if path.name != "pyproject.toml":
        return True
    return os.access(path, os.R_OK) and bool(PEERS_TABLE.search(path.read_bytes()))


def read_config(path: Path, warn: Warn) -> Layer:
    """The keys that a file sets. A path in it starts from that file."""
    text = read_text(path, warn=warn)
    if path.suffix.lower() == ".toml":
        layer = checked(peer_config.translate(text, path, warn), path, peer_config.spellings())
    else:
        layer = checked(load_yaml(text, path), path, {})
    layer["tools"] = {name.lower(): entry for name, entry in layer.get("tools", {}).items()}

    def anchored(value: str) -> str:
        return str(path.parent / os.path.expanduser(value))

    for entry in layer["tools"].values():
        if "command" in entry and "/" in entry["command"][0]:
            entry["command"][0] = anchored(entry["command"][0])
    for key in _keys_with_paths(layer):
        key.set([anchored(each) if key.is_a_path(each) else each for each in key.values])
    return layer


@dataclass(frozen=True)
class PathKey:
    """A key of a layer whose value, or each of whose values, may name a file or a folder."""

    section: Layer
    name: str
    shown: str

    @property
    def values(self) -> list[str]:
        """Its value as a list."""
        value = self.section[self.name]
        return value if isinstance(value, list) else [value]

    def set(self, values: list[str]) -> None:
        """Gives it new values, in the shape that it had."""
        self.section[self.name] = values if isinstance(self.section[self.name], list) else values[0]

    def is_a_path(self, value: str) -> bool:
        """Whether a value is one by its look. The rest may be names or texts."""
        return self.name == "prompts" or looks_like_a_path(value)


def _keys_with_paths(layer: Layer) -> Iterator[PathKey]:
    if "prompts" in layer:
        yield PathKey(layer, "prompts", "prompts")
    for name, format in all_formats().items():
        for option in format.options:
            if option.shapes_briefs and option.name in layer.get(name, {}):
                yield PathKey(layer[name], option.name, f"{name}.{option.name}")


def remove_untrusted(layer: Layer, project: Path, known_tools: Collection[str]) -> list[str]:
    """Takes out what could run a command, choose an endpoint or read what it should not.

    Returns the keys that it took out.
    """
    skipped = []
    for name, entry in list(layer["tools"].items()):
        skipped += [f"tools.{name}.{key}" for key in entry if key not in HARMLESS]
        del layer["tools"][name]
        if name in known_tools:
            layer["tools"][name] = {key: entry[key] for key in HARMLESS if key in entry}
    if layer.get("notification", {}).pop("command", None):
        skipped.append("notification.command")
    skipped += [f"probes.{key}" for key in layer.pop("probes", {})]
    for key in _keys_with_paths(layer):
        # Whatever a value looks like, it is checked if any file goes by that name.
        # An option may also take several, with commas between them.
        names = [*key.values, *",".join(key.values).split(",")]
        paths = [each for each in names if key.is_a_path(each) or os.path.lexists(each)]
        if any(why_off_limits(path, within=project) for path in paths):
            del key.section[key.name]
            skipped.append(key.shown)
    return skipped
