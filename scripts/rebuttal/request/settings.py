"""Lays the config files over each other: the user's, the project's, then --config."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rebuttal.agents.tools import API_TRANSPORTS, Tool, built_in, load_tools
from rebuttal.errors import UsageError, nearest
from rebuttal.request.allowance import Allowance
from rebuttal.request.config import Config, Layer, with_formats
from rebuttal.request.config_files import (
    HARMLESS,
    allowed_by,
    keys_with_seats,
    read_config,
    remove_untrusted,
)
from rebuttal.request.config_places import chosen_file, files_above, own_files, project_files
from rebuttal.request.trust import config_home, is_trusted

PROJECT_PROMPTS = ".debate-prompts"


@dataclass(frozen=True)
class Settings:
    """The config that holds in one folder, and what follows from it."""

    config: Config = field(default_factory=Config)
    tools: dict[str, Tool] = field(default_factory=built_in)
    files: list[Path] = field(default_factory=list)
    prompts: list[Path] = field(default_factory=list)  # folders of overrides
    warnings: list[str] = field(default_factory=list)
    folder: str = field(default_factory=os.getcwd)
    chosen: str | None = None  # the whole path of the file that --config named
    allowance: Allowance = field(default_factory=Allowance)

    @property
    def installed(self) -> list[str]:
        """The tools that are on this machine, and allowed. An API is not one."""
        programs = [tool for tool in self.tools.values() if tool.transport not in API_TRANSPORTS]
        return [tool.name for tool in programs if tool.available and not tool.barred]

    @property
    def pickable(self) -> list[str]:
        """Those of them that may be seated without being named."""
        return [name for name in self.installed if self.tools[name].picked]

    def within(self, allowance: Allowance) -> "Settings":
        """The same, with only the tools that this allows too."""
        both = self.allowance.joined(allowance)
        return replace(self, allowance=both, tools=both.laid_on(self.tools))

    def for_files(self, paths: Iterable[str], configs: Sequence[Path] = ()) -> "Settings":
        """Code takes its own project's `allow` with it, wherever the command was given."""
        candidates = [*files_above(paths), *configs]
        more = [path for path in candidates if path not in self.files]
        if all(allowed_by(path) is None for path in more):
            return self
        return self.within(load_settings(self.folder, self.chosen, more).allowance)


def load_settings(folder: str, config: str | None = None, more: Sequence[Path] = ()) -> Settings:
    """Reads every config file that applies in `folder`, and the `allow` of any `more`."""
    chosen = chosen_file(folder, config)
    projects = [path for path in project_files(folder) if path != chosen]
    stack = Stack()
    for path in own_files():
        stack.add(path, trusted=True)
    # A subfolder's config takes the place of the one above it, but not of its `allow`.
    stack.narrow_by(path for path in files_above([folder]) if path not in (*projects, chosen))
    for path in projects:
        stack.add(path, is_trusted(path))
    stack.narrow_by(more)
    if chosen:
        stack.add(chosen, trusted=True)

    whole = with_formats().model_validate(stack.merged)
    tools = load_tools(stack.merged["tools"])
    return Settings(
        config=whole,
        tools=stack.allowance.laid_on(tools),
        files=stack.files,
        prompts=_prompt_folders(folder, whole.prompts),
        warnings=stack.warnings + _misspelt(stack.allowance, tools),
        folder=folder,
        chosen=str(chosen) if chosen else None,
        allowance=stack.allowance,
    )


class Stack:
    """The config files that have been read so far, each laid over the last."""

    def __init__(self) -> None:
        self.files: list[Path] = []
        self.merged: Layer = {"tools": {}}
        self.allowance = Allowance()
        self.warnings: list[str] = []

    def add(self, path: Path, trusted: bool) -> None:
        """Lays one more file on top."""
        layer = read_config(path, self.warnings.append)
        skipped = [] if trusted else remove_untrusted(layer, path.parent, self._known_tools)
        if skipped:
            self.warnings.append(
                f"{path} is not trusted, so these were skipped: {', '.join(skipped)}. "
                'Read the file, then allow it with "debate trust".'
            )
        self._note_rerouted_tools(layer, path)
        self._narrow(path, layer.pop("allow", None))
        self.files.append(path)
        self.merged = _laid_over(self.merged, layer)

    def narrow_by(self, paths: Iterable[Path]) -> None:
        """Takes the `allow` of each file, and nothing else."""
        for path in paths:
            self._narrow(path, allowed_by(path))

    @property
    def _known_tools(self) -> list[str]:
        return [*built_in(), *self.merged["tools"]]

    def _note_rerouted_tools(self, layer: Layer, path: Path) -> None:
        for name in layer["tools"].keys() & self._known_tools:
            before = self.merged["tools"].get(name, {})
            for key, value in layer["tools"][name].items():
                if key not in (*HARMLESS, "reads") and value != before.get(key):
                    self.allowance = self.allowance.after_rerouting(name, key, str(path))

    def _narrow(self, path: Path, names: list[str] | None) -> None:
        """A user's usual seats give way to a team's list, or each request there would fail."""
        if names is None:
            return
        self.allowance = self.allowance.narrowed(str(path), names)
        others = set(self._known_tools).difference(names)
        for key in list(keys_with_seats(self.merged)):
            barred = [spec for spec in key.values if spec.partition(":")[0].lower() in others]
            if barred:
                key.set([spec for spec in key.values if spec not in barred])
                self.warnings.append(
                    f'{", ".join(barred)}, which the config names in "{key.shown}", was not '
                    f'seated: the "allow" in {path} leaves it out.'
                )


def _laid_over(lower: Layer, upper: Layer) -> Layer:
    merged = dict(lower)
    for key, value in upper.items():
        if isinstance(value, dict) and key in lower:
            value = _laid_over(lower[key], value)
        merged[key] = value
    return merged


def _misspelt(allowance: Allowance, tools: dict[str, Tool]) -> list[str]:
    """An unknown name is no error, since it may be a tool that only a colleague has defined."""
    warnings = []
    for source, names in allowance.lists.items():
        for name in names:
            meant = nearest(name, tools)
            if meant and meant not in names:
                warnings.append(f'{source} allows "{name}", which is no tool. Is it "{meant}"?')
    return warnings


def _prompt_folders(folder: str, named: str | None) -> list[Path]:
    """The config's, the project's and the user's, in the order in which they are searched."""
    if named and not os.path.isdir(named):
        raise UsageError(f'The config\'s "prompts" is {named}, which is not a folder.')
    folders = [Path(named)] if named else []
    for parent in (Path(folder), *Path(folder).parents):
        nearby = parent / PROJECT_PROMPTS
        if os.path.isdir(nearby) and not nearby.is_symlink():
            folders.append(nearby)
            break
    if os.path.isdir(config_home() / "prompts"):
        folders.append(config_home() / "prompts")
    return folders
