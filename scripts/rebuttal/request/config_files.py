"""Reads config files, and holds an untrusted one to what is harmless."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from rebuttal.formats import all_formats
from rebuttal.request import peer_config
from rebuttal.request.config import Layer, checked
from rebuttal.request.yaml_config import load_yaml
from rebuttal.text.files import Warn, read_text
from rebuttal.text.paths import looks_like_a_path, why_off_limits

HARMLESS = ("model", "timeout", "temperature", "context_window")  # of a tool's keys
TRUSTED_ONLY = ("runs_dir", "gate")


def allowed_by(path: Path) -> list[str] | None:
    """The `allow` of a file whose other keys do not apply, and so need not be right without one."""
    if "allow" not in read_text(path):
        return None
    names: list[str] | None = read_config(path, warn=lambda warning: None).get("allow")
    return names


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
class Key:
    """A key of a layer that holds a text, or a list of texts."""

    section: Layer
    name: str
    shown: str

    @property
    def values(self) -> list[str]:
        """Its value as a list."""
        value = self.section[self.name]
        return value if isinstance(value, list) else [value]

    def set(self, values: list[str]) -> None:
        """Gives it new values, in the shape that it had. With none, it is unset."""
        if not values:
            del self.section[self.name]
        elif isinstance(self.section[self.name], list):
            self.section[self.name] = values
        else:
            self.section[self.name] = values[0]

    def is_a_path(self, value: str) -> bool:
        """Whether a value is one by its look. The rest may be names or texts."""
        return self.name == "prompts" or looks_like_a_path(value)


def _keys_with_paths(layer: Layer) -> Iterator[Key]:
    if "prompts" in layer:
        yield Key(layer, "prompts", "prompts")
    for name, format in all_formats().items():
        for option in format.options:
            if option.shapes_briefs and layer.get(name, {}).get(option.name):
                yield Key(layer[name], option.name, f"{name}.{option.name}")


def keys_with_seats(layer: Layer) -> Iterator[Key]:
    """The keys that say who sits where."""
    for name in ("debaters", "judge"):
        if layer.get(name):
            yield Key(layer, name, name)
    for name, format in all_formats().items():
        for option in format.options:
            seats = option.stands_for in ("tools", "judge", "defender")
            if seats and layer.get(name, {}).get(option.name):
                yield Key(layer[name], option.name, f"{name}.{option.name}")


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
    skipped += [key for key in TRUSTED_ONLY if layer.pop(key, None) is not None]
    for key in _keys_with_paths(layer):
        # Whatever a value looks like, it is checked if any file goes by that name.
        # An option may also take several, with commas between them.
        names = [*key.values, *",".join(key.values).split(",")]
        paths = [each for each in names if key.is_a_path(each) or os.path.lexists(each)]
        if any(why_off_limits(path, within=project) for path in paths):
            del key.section[key.name]
            skipped.append(key.shown)
    return skipped
