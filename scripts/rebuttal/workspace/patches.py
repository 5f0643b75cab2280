"""A patch file as a change: fitted to the project where it applies, or else taken as it is."""

import hashlib
import re

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from rebuttal.errors import UsageError
from rebuttal.workspace.diff import Diff
from rebuttal.workspace.git import Git, GitFailed
from rebuttal.workspace.screening import BINARY, SECRET, Screen

# "diff --git a/x b/x", or the "--- x" and "+++ x" of a plain unified diff
FIRST_FILE = re.compile(r"^(diff --git .+|--- .+\n\+\+\+ .+\n@@ -\d.*)$", re.MULTILINE)


def preamble(patch: str) -> str:
    """What stands above the first file: a commit's message, in a patch that git made."""
    start = FIRST_FILE.search(patch)
    return patch[: start.start()].strip() if start else ""


def digest(patch: str) -> str:
    """Tells one version of a patch from another."""
    return hashlib.sha256(patch.encode(errors="replace")).hexdigest()


def fit(git: Git, patch: str, tree: str) -> tuple[str, str] | None:
    """The trees before and after a patch, if it applies to `tree` or has been applied there."""
    # Backwards first: a patch that only adds lines may well apply a second time.
    before = _applied(git, patch, tree, "--reverse")
    if before:
        return before, tree
    after = _applied(git, patch, tree)
    if after:
        return tree, after
    return None


def diff_of_patch(patch: str, name: str, screen: Screen, limit: int) -> Diff:
    """A patch's own text, without the files that a reviewer should not read."""
    try:
        files = PatchSet(patch)
    except UnidiffParseError as error:
        raise UsageError(
            f"{name} is a damaged patch: {str(error).strip()}. Make it anew."
        ) from None
    if not files:
        raise UsageError(f'{name} is not a patch. Make one with "git diff" or "diff -u".')
    diff = Diff()
    for file in files:
        why = screen.why(file.path)
        if screen.why(file.source_file) == SECRET:
            why = SECRET
        if why or file.is_binary_file:
            diff.left_out[file.path] = why or BINARY
            continue
        source = _labelled("a", file.source_file.removeprefix("a/"))
        target = _labelled("b", file.path if not file.is_removed_file else "/dev/null")
        header = f"diff --git a/{file.path} b/{file.path}\n--- {source}\n+++ {target}\n"
        earlier = diff.parts.get(file.path, "")  # a series may change one file twice
        diff.parts[file.path] = earlier + header + "".join(map(str, file))
    diff.hold_to(limit)
    return diff


def _labelled(side: str, path: str) -> str:
    return path if path == "/dev/null" else f"{side}/{path}"


def _applied(git: Git, patch: str, tree: str, *options: str) -> str | None:
    # The patch was read as text, so its line ends may no longer be the files' own.
    lenient = ("--ignore-whitespace", "--whitespace=nowarn")
    with git.scratch_index() as scratch:
        scratch.run("read-tree", tree)
        try:
            scratch.run("apply", "--cached", *lenient, *options, stdin=patch.encode())
        except GitFailed:
            return None
        return scratch.text("write-tree")
