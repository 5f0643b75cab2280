"""Settles where a change that was reviewed lies now, after its author has worked on it.

Its base stays where it was, so that a fix counts whether or not it has been committed.
"""

from rebuttal.errors import UsageError
from rebuttal.model.change import Change
from rebuttal.workspace import history, targets
from rebuttal.workspace.git import Git
from rebuttal.workspace.history import find_commit, is_ancestor, short
from rebuttal.workspace.targets import Span


def span_now(git: Git, earlier: Change, began_at: str | None) -> Span:
    """`began_at` is the commit that was checked out when the change was last read."""
    if earlier.target.kind == "pr":
        return targets.pull_request(git, earlier.target)
    if earlier.base and not find_commit(git, earlier.base):
        raise UsageError(f"Git no longer has {short(earlier.base)}, the base. Review it anew.")
    if earlier.head:
        head = _head_now(git, earlier, earlier.head, began_at)
    else:
        head = None
        refuse_another_branch(git, earlier, began_at)
    base = _base_now(git, earlier, began_at)
    tip = head or find_commit(git, "HEAD")
    description = history.messages(git, base, tip) if tip else ""
    return Span(earlier.target, earlier.summary, base, head, description)


def refuse_another_branch(git: Git, earlier: Change, began_at: str | None) -> None:
    """Where the change is not there at all, every probe would pass."""
    branch = earlier.checked_out
    if branch is None or branch == history.checked_out(git) or not find_commit(git, branch):
        return
    if began_at is None or is_ancestor(git, branch, "HEAD"):
        return  # it was merged here, or this branch has grown from it
    raise UsageError(
        f"The review was of work on {branch}, and {history.current_branch(git)} does not have "
        f'that work. Run "git switch {branch}" first.'
    )


def _head_now(git: Git, earlier: Change, head: str, began_at: str | None) -> str | None:
    """The end of the line of work that a reviewed commit is on. None is the working tree."""
    named = _branch_named(git, _name_of_its_head(earlier))
    if named:
        return None if is_ancestor(git, named, "HEAD") else find_commit(git, named)
    if is_ancestor(git, head, "HEAD"):
        return None
    was_here = began_at is not None and is_ancestor(git, head, began_at)
    if was_here and earlier.checked_out == history.checked_out(git):
        return None  # it has been amended or rebased
    newest_first = ("--sort=-committerdate", "--format=%(objectname)", "--count=1")
    return git.ask("for-each-ref", *newest_first, "--contains", head, "refs/heads") or head


def _base_now(git: Git, earlier: Change, began_at: str | None) -> str | None:
    """A rebase moves a branch's base. A merge of the branch itself must not."""
    named = _branch_named(git, earlier.target.name) if earlier.target.kind == "branch" else None
    parted_at = git.ask("merge-base", named, "HEAD") if named else None
    if parted_at is None or began_at is None or is_ancestor(git, began_at, parted_at):
        return earlier.base
    return earlier.base if parted_at == find_commit(git, "HEAD") else parted_at


def _name_of_its_head(earlier: Change) -> str:
    ends = targets.RANGE.fullmatch(earlier.target.name)
    return ends["head"] if earlier.target.kind == "range" and ends else earlier.target.name


def _branch_named(git: Git, name: str) -> str | None:
    """HEAD, a tag or a commit's id is no branch: it does not follow the work."""
    for folder in ("refs/heads", "refs/remotes"):
        if git.ask("show-ref", "--verify", "--quiet", f"{folder}/{name}") is not None:
            return f"{folder}/{name}"
    return None
