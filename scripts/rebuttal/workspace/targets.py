"""Settles which two points in a repository's history a target lies between."""

import re
from dataclasses import dataclass, replace

from rebuttal.errors import UsageError
from rebuttal.model.change import PullRequest, Target
from rebuttal.text.words import clip
from rebuttal.workspace import history
from rebuttal.workspace.git import Git
from rebuttal.workspace.github import fetch_pull_request
from rebuttal.workspace.history import commit_named, merge_base, short

RANGE = re.compile(r"(?P<base>\S*?)(?P<dots>\.{2,3})(?P<head>\S*)")  # main..fix, v1...v2, main..


@dataclass(frozen=True)
class Span:
    """The two ends of a change, and what its author said of it."""

    target: Target
    summary: str
    base: str | None  # None before the first commit
    head: str | None  # None for the working tree
    description: str = ""
    pull_request: PullRequest | None = None
    warnings: tuple[str, ...] = ()
    patch_id: str = ""


def uncommitted(git: Git, target: Target) -> Span:
    """From the last commit to the working tree."""
    summary = f"the uncommitted work on {history.current_branch(git)}"
    return Span(
        replace(target, kind="uncommitted"), summary, history.find_commit(git, "HEAD"), None
    )


def branch(git: Git, target: Target) -> Span:
    """From where this branch left its base to the working tree."""
    head = commit_named(git, "HEAD")
    name = target.name or history.default_branch(git)
    if not name:
        raise UsageError(
            "It is not clear which branch is the default one here. Name it with --base REF, "
            "or review the last commit with --commit HEAD."
        )
    here = history.current_branch(git)
    base = merge_base(git, commit_named(git, name), head, f"{here} and {name}")
    settled = replace(target, kind="branch", name=name)
    return Span(settled, f"{here} against {name}", base, None, history.messages(git, base, head))


def commit(git: Git, target: Target) -> Span:
    """One commit. A merge is what it brought to its first parent."""
    head = commit_named(git, target.name)
    parents = history.parents_of(git, head)
    base = parents[0] if parents else None
    summary = f'commit {short(head)}, "{clip(history.subject(git, head), 72)}"'
    if len(parents) > 1:
        summary = f"merge {summary}, against its first parent"
    return Span(target, summary, base, head, history.messages(git, base, head))


def commit_range(git: Git, target: Target) -> Span:
    """As in git diff: A..B compares the two, and A...B starts where they parted."""
    ends = RANGE.fullmatch(target.name)
    if not ends:
        raise UsageError(f'A range is written A..B or A...B, not "{target.name}".')
    first, last = ends["base"] or "HEAD", ends["head"] or "HEAD"
    base, head = commit_named(git, first), commit_named(git, last)
    warnings = []
    if ends["dots"] == "...":
        base = merge_base(git, base, head, f"{first} and {last}")
    elif git.ask("merge-base", base, head) not in (base, None):
        warnings.append(
            f"{first} has commits that {last} lacks, and they show as undone. "
            f"For the work on {last} alone, review {first}...{last}"
        )
    description = history.messages(git, base, head)
    return Span(target, f"the range {target.name}", base, head, description, None, tuple(warnings))


def pull_request(git: Git, target: Target) -> Span:
    """What a pull request would merge."""
    found = fetch_pull_request(git, target.name)
    name = f"pull request {found.pull_request.number}"
    base = merge_base(git, found.base, found.head, f"{name} and {found.base_branch}")
    summary = f'{name}, "{clip(found.pull_request.title, 72)}"'
    return Span(target, summary, base, found.head, found.description, found.pull_request)


SPANS = {
    "uncommitted": uncommitted,
    "branch": branch,
    "commit": commit,
    "range": commit_range,
    "pr": pull_request,
}
