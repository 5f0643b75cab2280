"""Which project a folder belongs to."""

import os
import subprocess
from pathlib import Path


def project_top(folder: str) -> str:
    """The top of the folder's git repository, else the folder itself."""
    top = _rev_parse(folder, "--show-toplevel")
    # Some people keep their home folder in git. That makes it no project of the folders below.
    if not top or Path(top) == Path.home().resolve():
        return folder
    return top


def current_commit(folder: str) -> str | None:
    """The id of the commit that is checked out, if there is one."""
    return _rev_parse(folder, "--verify", "--quiet", "HEAD")


def _rev_parse(folder: str, *arguments: str) -> str | None:
    command = ["git", "rev-parse", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return None
    return os.fsdecode(done.stdout.rstrip(b"\n")) if done.returncode == 0 else None
