"""The one check on a path that the user did not choose to read, or that we are about to write."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

SECRET_NAMES = (
    r"\.env(\.(?!example$|sample$|template$).*)?",  # .env and .env.local, but not .env.example
    r".*\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)",
    r"id_(rsa|dsa|ecdsa|ed25519)",
    r"\.(envrc|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)",
    r"\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?",
)
SECRET_FILE = re.compile("|".join(SECRET_NAMES), re.IGNORECASE)
SECRET_FOLDERS = {".git", ".ssh", ".aws", ".gnupg", ".kube"}
PATH = re.compile(r"\S*/\S*|[^\n]*\.(md|txt)")  # "notes/a" or "my notes.md"


def looks_like_a_path(value: str) -> bool:
    """Tells a setting that names a file from one that is a name or a text."""
    return bool(PATH.fullmatch(value))


def is_secret(path: PurePath) -> bool:
    """Whether a file's name says that it holds credentials."""
    folders = {part.lower() for part in path.parts}
    return bool(SECRET_FILE.fullmatch(path.name) or SECRET_FOLDERS & folders)


def why_off_limits(
    path: str | Path, *, within: Path | None = None, inputs: Iterable[str] = ()
) -> str | None:
    """Why a path may not be used, wherever its links lead; None if it may.

    It must lie `within` that folder, be no secret file, and be none of `inputs`.
    """
    real = Path(os.path.realpath(path))
    named = real
    if within is not None:
        top = os.path.realpath(within)
        if not real.is_relative_to(top):
            return "outside the project"
        named = real.relative_to(top)
    if not os.path.exists(real):
        return None
    if is_secret(named) or is_secret(PurePath(Path(path).name)):
        return "a secret file"
    for each in inputs:
        if os.path.exists(each) and os.path.samefile(each, real):
            return "an input of this run"
    return None
