"""Lays the config files over each other: the user's, the project's, then --config."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from rebuttal.agents.tools import API_TRANSPORTS, Tool, built_in, load_tools
from rebuttal.errors import UsageError
from rebuttal.request.config import Config, Layer, with_formats
from rebuttal.request.config_files import project_files, read_config, remove_untrusted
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

    @property
    def installed(self) -> list[str]:
        """The tools that are on this machine. An API is not one."""
        programs = [tool for tool in self.tools.values() if tool.transport not in API_TRANSPORTS]
        return [tool.name for tool in programs if tool.available]

    @property
    def pickable(self) -> list[str]:
        """Those of them that may be seated without being named."""
        return [name for name in self.installed if self.tools[name].picked]


def load_settings(folder: str, config: str | None = None) -> Settings:
    """Reads every config file that applies in `folder`."""
    own = [config_home() / name for name in ("config.yml", "config.yaml")]
    own = [path for path in own if os.path.isfile(path)]
    chosen = [Path(os.path.abspath(os.path.expanduser(config)))] if config else []
    projects = [path for path in project_files(folder) if path not in chosen]
    files = own + projects + chosen

    warnings: list[str] = []
    merged: Layer = {"tools": {}}
    for path in files:
        layer = read_config(path, warnings.append)
        if path not in own + chosen and not is_trusted(path):
            skipped = remove_untrusted(layer, path.parent, [*built_in(), *merged["tools"]])
            if skipped:
                warnings.append(
                    f"{path} is not trusted, so these were skipped: {', '.join(skipped)}. "
                    'Read the file, then allow it with "debate trust".'
                )
        merged = _laid_over(merged, layer)
    whole = with_formats().model_validate(merged)
    prompts = _prompt_folders(folder, whole.prompts)
    return Settings(whole, load_tools(merged["tools"]), files, prompts, warnings)


def _laid_over(lower: Layer, upper: Layer) -> Layer:
    merged = dict(lower)
    for key, value in upper.items():
        if isinstance(value, dict) and key in lower:
            value = _laid_over(lower[key], value)
        merged[key] = value
    return merged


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
