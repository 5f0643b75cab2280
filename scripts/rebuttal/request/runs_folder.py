"""Settles where runs are saved, without loading the rest of the config."""

import os
from importlib import import_module
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.request.config_places import chosen_file, own_files, project_files
from rebuttal.request.trust import is_trusted
from rebuttal.store import catalog
from rebuttal.text.files import read_text

KEY = "runs_dir"


def runs_root(
    chosen: str | Path | None = None, folder: str | None = None, config: str | None = None
) -> Path:
    """The folder that was chosen, else AGENT_DEBATE_DIR, else the config's, else the usual one.

    `folder` is where the caller works, by default the current one, and `config` is its --config.
    """
    if chosen:
        return catalog.runs_root(os.path.join(folder or "", os.path.expanduser(chosen)))
    if os.environ.get("AGENT_DEBATE_DIR"):
        return catalog.runs_root()
    return catalog.runs_root(_configured(folder or _here(), config))


def _here() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:  # a run can be looked at from a folder that has been deleted
        return os.sep


def _configured(folder: str, config: str | None) -> str | None:
    trusted = [*own_files(), *filter(is_trusted, project_files(folder))]
    for path in filter(None, [chosen_file(folder, config), *reversed(trusted)]):
        named = _named_in(path)
        if named:
            return os.path.abspath(path.parent / os.path.expanduser(named))
    return None


def _named_in(path: Path) -> str | None:
    """A fault elsewhere in a file does not keep anyone from reading or cancelling a run."""
    try:
        text = read_text(path)
    except UsageError:
        return None
    if KEY not in text or path.suffix.lower() == ".toml":
        return None
    # Loaded only here, so that `status` does not wait for it where no file has the key.
    data = import_module("rebuttal.request.yaml_config").load_yaml(text, path)
    named = data.get(KEY) if isinstance(data, dict) else None
    if named is not None and not isinstance(named, str):
        raise UsageError(f"{path}: {KEY} is {named!r:.80}, but it should be the path of a folder.")
    return named
