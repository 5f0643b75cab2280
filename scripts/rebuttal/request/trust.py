"""Remembers, by hash, the project files that the user allows to choose commands and endpoints."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.text.files import write_atomic


def config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "rebuttal"


def _digest(path: Path) -> str:
    from hashlib import sha256

    files = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    return sha256(b"\0".join(each.read_bytes() for each in files)).hexdigest()


def _remembered() -> dict[str, str]:
    try:
        return dict(json.loads((config_home() / "trusted.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def is_trusted(path: Path) -> bool:
    try:
        return (digest := _remembered().get(str(path))) is not None and digest == _digest(path)
    except OSError:
        return False


def trust(paths: Iterable[Path]) -> None:
    try:
        config_home().mkdir(parents=True, exist_ok=True)
        trusted = _remembered() | {str(path): _digest(path) for path in paths}
        write_atomic(config_home() / "trusted.json", json.dumps(trusted, indent=1))
    except OSError as error:
        raise UsageError(f"Cannot record the trust: {error.filename}: {error.strerror}.") from None
