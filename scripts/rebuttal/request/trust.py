"""Remembers, by hash, the project files that the user allows to choose commands and endpoints."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.text.writing import write_atomic


def config_home() -> Path:
    """The folder of the user's own settings."""
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "rebuttal"


def is_trusted(path: Path) -> bool:
    """Whether the user has allowed this file or folder, as it is now."""
    remembered = _remembered().get(str(path))
    try:
        return remembered is not None and remembered == _digest(path)
    except OSError:
        return False


def trust(paths: Iterable[Path]) -> None:
    """Allows these files until they change."""
    try:
        config_home().mkdir(parents=True, exist_ok=True)
        trusted = _remembered() | {str(path): _digest(path) for path in paths}
        write_atomic(config_home() / "trusted.json", json.dumps(trusted, indent=1))
    except OSError as error:
        raise UsageError(f"Cannot record the trust: {error.filename}: {error.strerror}.") from None


def _digest(path: Path) -> str:
    files = [path]
    if path.is_dir():
        files = sorted(each for each in path.rglob("*") if each.is_file())
    return sha256(b"\0".join(each.read_bytes() for each in files)).hexdigest()


def _remembered() -> dict[str, str]:
    try:
        return dict(json.loads((config_home() / "trusted.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
