"""Lists a folder's files by its ignore rules, in a git repository or out of one."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from rebuttal.errors import UsageError
from rebuttal.text.files import read_text
from rebuttal.workspace.git import Git, GitFailed, NoRepository

# Nobody means these, though a folder outside git may have no rules that say so.
NEVER_MEANT = {".git", ".hg", ".svn", "__pycache__", "node_modules"}
Rules = Sequence[tuple[Path, GitIgnoreSpec]]  # each with the folder that it starts from


@dataclass
class Listing:
    """Whole paths. A link is not followed, and an ignored folder stands for all that is in it."""

    files: list[Path] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)


def list_folder(folder: Path, project: Path) -> Listing:
    """What is in a folder, whose path has no links. Outside git, rules count up to `project`."""
    listing = Listing()
    try:
        _ask_git(Git.at(folder), folder, listing)
    except (NoRepository, GitFailed):
        listing = Listing()
        above = [each for each in reversed(folder.parents) if each.is_relative_to(project)]
        _walk(folder, [rule for each in above for rule in _rules_in(each)], listing)
    listing.files.sort()
    return listing


def _ask_git(git: Git, folder: Path, listing: Listing) -> None:
    untracked = ("ls-files", "-z", "--others", "--exclude-standard")
    only = ("--", f":(literal){folder.relative_to(git.top)}")
    for name in dict.fromkeys(git.names(*untracked, "--cached", *only)):
        path = git.top / name
        if os.path.islink(path) or os.path.isfile(path):
            listing.files.append(path)
        elif os.path.exists(path / ".git") and path != git.top:  # a submodule, or a clone
            inner = Git.at(path)
            if inner.top == path:
                _ask_git(inner, path, listing)
    ignored = git.names(*untracked, "--ignored", "--directory", *only)
    listing.ignored += [git.top / name for name in ignored]


def _walk(folder: Path, rules: Rules, listing: Listing) -> None:
    rules = [*rules, *_rules_in(folder)]
    try:
        entries = list(os.scandir(folder))
    except OSError:
        listing.files.append(folder)  # which is then listed as unreadable
        return
    for entry in entries:
        path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
        is_an_environment = is_folder and os.path.exists(path / "pyvenv.cfg")
        if entry.name in NEVER_MEANT or is_an_environment or _is_ignored(path, is_folder, rules):
            listing.ignored.append(path)
        elif is_folder:
            _walk(path, rules, listing)
        else:
            listing.files.append(path)


def _rules_in(folder: Path) -> Rules:
    path = folder / ".gitignore"
    if not os.path.isfile(path):
        return []
    try:
        return [(folder, GitIgnoreSpec.from_lines(read_text(path).splitlines()))]
    except (ValueError, re.error) as error:
        raise UsageError(f"{path} holds a pattern that cannot be read: {error}") from None


def _is_ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    """The nearest file that speaks of a path decides."""
    for start, spec in reversed(rules):
        name = str(path.relative_to(start))
        ignored = spec.check_file(f"{name}/" if is_folder else name).include
        if ignored is not None:
            return ignored
    return False
