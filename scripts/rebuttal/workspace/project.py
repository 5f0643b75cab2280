"""Which project a folder belongs to."""

from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.workspace.git import Git, top_of


def project_top(folder: str) -> str:
    """The top of the folder's git repository, else the folder itself."""
    try:
        return str(top_of(folder))
    except UsageError:
        return folder


def current_commit(folder: str) -> str | None:
    """The id of the commit that is checked out, if there is one."""
    return Git(Path(folder)).ask("rev-parse", "--verify", "--quiet", "HEAD")
