"""Questions about commits and branches. Each that fails says what to do."""

import os
from difflib import get_close_matches

from rebuttal.errors import UsageError
from rebuttal.workspace.git import Git

USUAL_DEFAULTS = ("main", "master", "trunk", "develop", "development", "default")
MOST_MESSAGES = 50
DEEPEN = (
    'This clone is shallow. Run "git fetch --unshallow", or in CI check out with fetch-depth: 0.'
)


def find_commit(git: Git, name: str) -> str | None:
    """The commit that a name stands for, if there is one."""
    if not name or name.startswith(("-", "^")):
        return None
    # In two steps, since ":/text" would take a suffix for more of its text.
    found = git.ask("rev-parse", "--quiet", "--verify", name)
    return found and git.ask("rev-parse", "--quiet", "--verify", f"{found}^{{commit}}")


def commit_named(git: Git, name: str) -> str:
    """The commit that a name stands for."""
    commit = find_commit(git, name)
    if commit:
        return commit
    if not git.text("rev-list", "--all", "--max-count=1"):
        raise UsageError("This repository has no commits yet. Review its files with --uncommitted.")
    known = _short_names(git, "refs/heads", "refs/remotes", "refs/tags")
    on_remotes = [each for each in known if each.endswith(f"/{name}")]
    close = on_remotes or get_close_matches(name, known, 1, 0.7)
    if close:
        advice = f'Did you mean "{close[0]}"?'
    elif is_shallow(git):
        advice = DEEPEN
    else:
        advice = 'Check its spelling, or "git fetch" it.'
    raise UsageError(f'There is no branch, tag or commit "{name}" in {git.top}. {advice}')


def empty_tree(git: Git) -> str:
    """The tree with no files, which comes before a first commit."""
    return git.text("hash-object", "-t", "tree", os.devnull)


def head_or_nothing(git: Git) -> str:
    """The commit that is checked out, or the empty tree before the first commit."""
    return find_commit(git, "HEAD") or empty_tree(git)


def is_shallow(git: Git) -> bool:
    """Whether the clone lacks older commits."""
    return git.text("rev-parse", "--is-shallow-repository") == "true"


def parents_of(git: Git, commit: str) -> list[str]:
    """A commit's parents. Read from the commit itself, since a shallow clone hides them."""
    header = git.text("cat-file", "commit", commit).partition("\n\n")[0]
    parents = [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]
    if parents and not find_commit(git, parents[0]):
        raise UsageError(f"The parent of {short(commit)} is not here. {DEEPEN}")
    return parents


def merge_base(git: Git, base: str, head: str, names: str) -> str:
    """The commit at which two lines of work parted. `names` says which, for the error."""
    commit = git.ask("merge-base", base, head)
    if commit:
        return commit
    if is_shallow(git):
        raise UsageError(f"The commit at which {names} parted is not here. {DEEPEN}")
    raise UsageError(f"{names} share no history. To compare them as they are, give a range: A..B")


def is_ancestor(git: Git, earlier: str, later: str) -> bool:
    """Whether one commit is in the history of another, or is that one."""
    return git.ask("merge-base", "--is-ancestor", earlier, later) is not None


def checked_out(git: Git) -> str | None:
    """The branch that is checked out; None for a detached head."""
    return git.ask("symbolic-ref", "--quiet", "--short", "HEAD")


def current_branch(git: Git) -> str:
    """The branch that is checked out, or words for a detached head."""
    return checked_out(git) or f"the detached head {short(git.text('rev-parse', 'HEAD'))}"


def default_branch(git: Git) -> str | None:
    """The branch that work is merged into, where that can be told without the network."""
    remotes = sorted(git.text("remote").split(), key=lambda remote: remote != "origin")
    known = _short_names(git, "refs/heads", "refs/remotes")
    candidates = [
        git.ask("symbolic-ref", "--quiet", "--short", f"refs/remotes/{remote}/HEAD")
        for remote in remotes
    ]
    for name in (git.ask("config", "init.defaultBranch"), *USUAL_DEFAULTS):
        candidates += [*(f"{remote}/{name}" for remote in remotes), name]
    return next((name for name in candidates if name in known), None)


def messages(git: Git, base: str | None, head: str) -> str:
    """The messages of the commits after `base`, up to `head`: the latest ones, oldest first."""
    commits = f"{base}..{head}" if base else head
    layout = ("--format=commit %h%n%n%B", "--encoding=UTF-8", "--no-notes", "--no-color")
    log = git.run("log", "--reverse", f"--max-count={MOST_MESSAGES}", *layout, commits, "--")
    return log.decode(errors="replace").strip()


def subject(git: Git, commit: str) -> str:
    """The first line of a commit's message."""
    line = git.run("log", "-1", "--format=%s", "--encoding=UTF-8", commit, "--")
    return line.decode(errors="replace").strip()


def short(commit: str) -> str:
    """A commit's id as people write it."""
    return commit[:7]


def _short_names(git: Git, *folders: str) -> list[str]:
    return git.text("for-each-ref", "--format=%(refname:short)", *folders).split()
