"""Where config files are. Every command may ask, so this loads none of their parsers."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rebuttal.request.trust import config_home

OUR_FILES = (".debate.yml", ".debate.yaml")
# Where a folder has several, the later ones win.
PROJECT_FILES = (
    "pyproject.toml",
    ".multi_model_debate.toml",
    "multi_model_debate.toml",
    *OUR_FILES,
)
PEERS_TABLE = re.compile(rb"tool\.\W?multi-model-debate")


def own_files() -> list[Path]:
    """The user's config files."""
    paths = [config_home() / name for name in ("config.yml", "config.yaml")]
    return [path for path in paths if os.path.isfile(path)]


def project_files(folder: str) -> list[Path]:
    """The config files of the nearest folder, from this one up, that has any."""
    for parent in (Path(folder), *Path(folder).parents):
        found = [parent / name for name in PROJECT_FILES if _is_config(parent / name)]
        if found:
            return found
    return []


def chosen_file(folder: str, config: str | None) -> Path | None:
    """The whole path of the file that --config names."""
    if not config:
        return None
    return Path(os.path.abspath(os.path.join(folder, os.path.expanduser(config))))


def files_above(paths: Iterable[str]) -> list[Path]:
    """Our config files in each of these folders and in all above them, the outermost first."""
    folders: set[str] = set()
    for path in paths:
        while path not in folders:
            folders.add(path)
            path = os.path.dirname(path)
    files = [os.path.join(folder, name) for folder in sorted(folders) for name in OUR_FILES]
    return [Path(file) for file in files if os.path.isabs(file) and os.path.isfile(file)]


def _is_config(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    if path.name != "pyproject.toml":
        return True
    return os.access(path, os.R_OK) and bool(PEERS_TABLE.search(path.read_bytes()))
