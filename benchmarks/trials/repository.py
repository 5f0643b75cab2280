"""Builds what the reviewers see: a repository of two commits, with nothing beside it."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trials.cases import Case
from trials.releases import call, lay_out

# With one author and date, a repository that is built again has the same commits, and so a
# review of it can be resumed.
SIGNATURE = {
    "NAME": "Maintainer",
    "EMAIL": "maintainer@example.invalid",
    "DATE": "@1767225600 +0000",
}


def new_place() -> Path:
    """Where a repository can go. The path says nothing of the case or of the results."""
    return Path(tempfile.gettempdir()).resolve() / f"review-{uuid.uuid4().hex[:12]}" / "project"


@contextmanager
def occupied(project: Path) -> Iterator[Path]:
    """Makes an empty folder at a `new_place`, and removes it afterwards."""
    shutil.rmtree(project, ignore_errors=True)
    project.parent.mkdir(mode=0o700, exist_ok=True)
    project.mkdir()
    try:
        yield project
    finally:
        shutil.rmtree(project)
        project.parent.rmdir()


def build(case: Case, project: Path) -> None:
    """The messages are the same in every case, so that they give no hint."""
    git(project, "init", "--initial-branch", "main")
    for version, message in ((case.good, "Last release"), (case.reviewed, "Next release")):
        lay_out(case, version, project)
        # A tarball dates every file alike, so git's index would miss an edit that keeps the size.
        git(project, "read-tree", "--empty")
        git(project, "add", "--all")
        git(project, "commit", "--message", message)


def not_reviewed(case: Case, project: Path) -> list[str]:
    """The changed files that lie outside the case's paths."""
    outside = [f":(exclude){path}" for path in case.paths]
    names = git(project, "diff", "--name-only", "--no-renames", "-z", "HEAD~", "--", *outside)
    return names.split("\0")[:-1]


def changed_lines(case: Case, project: Path) -> int:
    """How many lines were added or removed in the case's paths."""
    total = 0
    for row in git(project, "diff", "--numstat", "HEAD~", "--", *case.paths).splitlines():
        total += sum(int(number) for number in row.split("\t")[:2] if number.isdigit())
    return total


def git(project: Path, *arguments: str) -> str:
    """Runs git without the user's settings and hooks."""
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for who in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{who}_{part}": value for part, value in SIGNATURE.items()}
    return call("git", *arguments, cwd=project, env=env)
