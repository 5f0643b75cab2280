"""Private temporary folders, named for their session so that any left behind can be found."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _parent() -> str:
    # gemini silently ignores a policy file whose path holds a comma.
    return "/tmp" if "," in tempfile.gettempdir() else tempfile.gettempdir()


def _prefix(session: str) -> str:
    return f"debate-{session[:12]}-"


@contextmanager
def scratch_folder(session: str) -> Iterator[Path]:
    """A folder that only this user can read, and that is removed when the block ends."""
    with tempfile.TemporaryDirectory(
        prefix=_prefix(session), dir=_parent(), ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder).resolve()


def remove_scratch_of(session: str) -> None:
    """Removes the folders of a session whose process was killed."""
    if session.isalnum():  # it comes from a journal, which may be someone else's
        for folder in Path(_parent()).glob(f"{_prefix(session)}*"):
            shutil.rmtree(folder, ignore_errors=True)
