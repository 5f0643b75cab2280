"""A change under review: what was asked for, and what that was found to be."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["default", "uncommitted", "branch", "commit", "range", "pr", "patch"]
Side = Literal["before", "after"]


@dataclass(frozen=True)
class Target:
    """What the user asked to have reviewed."""

    kind: Kind = "default"
    # The branch's base (empty for the default branch), the commit, the range, the pull request's
    # number or address, or the patch's file.
    name: str = ""
    exclude: tuple[str, ...] = ()  # patterns, as in .gitignore


@dataclass(frozen=True)
class LeftOut:
    """A changed file that is not in the diff, or a folder that stands for `count` of them."""

    path: str
    why: str
    count: int = 1

    def __str__(self) -> str:
        if self.count == 1:
            return f"{self.path} ({self.why})"
        return f"{self.path} ({self.count:,} files: {self.why})"


@dataclass(frozen=True)
class Hunk:
    """Lines of a file, numbered as they are after the change, that the diff shows together."""

    path: str
    first: int
    last: int


@dataclass(frozen=True)
class PullRequest:
    """A pull request on GitHub."""

    host: str
    repository: str  # owner/name
    number: int
    url: str
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Change:
    """A change, frozen when its review began. Paths are relative to the project."""

    target: Target  # never of the kind "default": that has been settled
    summary: str  # what was chosen, to follow "Review of": "the uncommitted work on main"
    base: str | None = None  # a commit; None before the first commit, and for a patch
    head: str | None = None  # a commit; None for a working tree, and for a patch
    # Git's trees of the two sides. Both are None for a patch that does not fit the project.
    before: str | None = None
    after: str | None = None
    files: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    hunks: tuple[Hunk, ...] = ()
    added: int = 0  # lines
    removed: int = 0
    manifests: tuple[str, ...] = ()  # the changed files that declare or lock dependencies
    pull_request: PullRequest | None = None
    checked_out: str | None = None  # the branch that was, when the change was read
    patch_id: str = ""  # a digest of a patch's text, by which a recheck knows a new version

    def tree(self, side: Side) -> str | None:
        """Git's tree of one side, where it is known."""
        return self.before if side == "before" else self.after

    def hunk_at(self, path: str, line: int) -> Hunk | None:
        """The part of the diff that shows a line, if any does."""
        for hunk in self.hunks:
            if hunk.path == path and hunk.first <= line <= hunk.last:
                return hunk
        return None
