"""Checks a file that the user asks us to write."""

import os
from collections.abc import Iterable
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.text.paths import why_off_limits


def output_path(path: str, inputs: Iterable[str]) -> str:
    """The whole path of a file that we may write, and will be able to. No input is ever one."""
    named = os.path.expanduser(path)
    whole = Path(os.path.realpath(named))
    can_be_made = whole.parent.is_dir() and os.access(whole.parent, os.W_OK)
    if not can_be_made or (whole.exists() and not whole.is_file()):
        raise UsageError(
            f"--output cannot write {path}. Name a plain file in a folder that exists."
        )
    why = why_off_limits(named, inputs=inputs)
    if why:
        raise UsageError(f"--output would overwrite {path}, which is {why}. Name another file.")
    return str(whole)
