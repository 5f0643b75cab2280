"""The one place that makes a diff: of two trees, or of the uncommitted work."""

import difflib
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.change import Hunk
from rebuttal.text.files import NotText, decode
from rebuttal.workspace.git import Git, NoRepository, nul_separated
from rebuttal.workspace.history import head_or_nothing
from rebuttal.workspace.limits import past_the_limit
from rebuttal.workspace.screening import BINARY, GENERATED, SECRET, Screen, listed, printable
from rebuttal.workspace.snapshot import Snapshot, staged_paths, take_snapshot

OPTIONS = ("-z", "--raw", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
NO_FILE = "000000"  # the mode of the side on which a file does not exist
HUNK_START = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)  # @@ -1,4 +1,6 @@
FILE_START = re.compile(rb"^(?=diff --git )", re.MULTILINE)
MOST_RECODED = 100  # files that git takes for binary, and that we open to see if they are UTF-16
MOST_NAMED = 20  # of the files left out, in one message
MEDIA = ("image/", "audio/", "video/", "font/")


@dataclass(frozen=True)
class Entry:
    """One changed file, as git's raw diff gives it."""

    old_mode: str
    mode: str
    old_blob: str
    blob: str
    status: str
    old_path: str
    path: str


@dataclass
class Diff:
    """A unified diff, file by file, and the changed files that are not in it."""

    parts: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # path: why
    warnings: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The whole diff."""
        return "".join(self.parts.values())

    def hunks(self) -> tuple[Hunk, ...]:
        """The lines that it shows of each file, numbered as they are after the change."""
        hunks = []
        for path, part in self.parts.items():
            for start, length in HUNK_START.findall(part):
                first, count = int(start), int(length or 1)
                if count:
                    hunks.append(Hunk(printable(path), first, first + count - 1))
        return tuple(hunks)

    def count(self, mark: str) -> int:
        """How many lines it adds, for "+", or removes, for "-"."""
        return sum(part.partition("\n@@")[2].count(f"\n{mark}") for part in self.parts.values())

    def omissions(self) -> str:
        """A sentence that names the files that are left out. Empty if there are none."""
        names = [str(entry) for entry in listed(self.left_out)]
        if len(names) > MOST_NAMED:
            names[MOST_NAMED:] = [f"and {len(names) - MOST_NAMED} more"]
        return f"Left out of the diff: {', '.join(names)}." if names else ""

    def hold_to(self, limit: int) -> None:
        """Refuses a diff of more than `limit` bytes."""
        sizes = {path: len(part.encode()) for path, part in self.parts.items()}
        if sum(sizes.values()) <= limit:
            return
        for path, part in self.parts.items():
            if "\n--- /dev/null\n" in part[:1000]:
                sizes[path] -= part.count("\n+")  # so that a new file has the size that ls shows
        raise past_the_limit(sizes, limit)


def read_diff(folder: str, limit: int, runs: Path, exclude: Iterable[str] = ()) -> Diff:
    """The uncommitted work, for `--context diff`. Nothing is stored in the repository."""
    try:
        git = Git.at(folder)
    except NoRepository as error:
        raise UsageError(
            f"--context diff needs a git repository, and {error}. Use file=PATH instead."
        ) from None
    screen = Screen(exclude)
    with git.scratch_objects() as scratch:
        snapshot = take_snapshot(scratch, screen, limit, runs)
        return diff_to_snapshot(scratch, head_or_nothing(git), snapshot, screen, limit)


def diff_to_snapshot(git: Git, base: str, snapshot: Snapshot, screen: Screen, limit: int) -> Diff:
    """The diff from a commit to the working tree. It names the edits that it cannot show."""
    diff = diff_trees(git, base, snapshot.tree, screen, limit)
    diff.left_out |= snapshot.missing
    head = head_or_nothing(git)
    unlike_head = git.names("diff-tree", "-r", "-z", "--name-only", head, snapshot.tree)
    for path in set(staged_paths(git, head)).difference(unlike_head):
        diff.left_out.setdefault(path, "staged, but undone in the working tree")
    return diff


def diff_trees(git: Git, before: str, after: str, screen: Screen, limit: int) -> Diff:
    """The diff of two trees, without the files that a reviewer should not or cannot read."""
    diff = Diff()
    entries, _ = _read_raw(git.run("diff-tree", "-r", *OPTIONS, before, after))
    with git.scratch_index() as scratch:
        # The index holds the base, and takes only the files to show: git reads no list of paths
        # for a diff but from its arguments, which are too few.
        scratch.run("read-tree", before)
        generated = _marked_as_generated(scratch, entries)
        kept = []
        for entry in entries:
            why = _why_left_out(entry, screen, generated)
            if why:
                diff.left_out[entry.path] = why
            else:
                kept.append(entry)
        scratch.run("update-index", "-z", "--index-info", stdin=_as_index_info(kept))
        output = scratch.run("diff-index", "--cached", *OPTIONS, "--patch", before, "--")
    _fill(diff, git, output, limit)
    diff.hold_to(limit)
    return diff


def _read_raw(output: bytes) -> tuple[list[Entry], bytes]:
    """The entries of `--raw -z`, and the patch that follows them."""
    raw, _, patch = output.partition(b"\0\0")
    fields = iter(raw.decode(errors="surrogateescape").split("\0"))
    entries = []
    for details in fields:
        if details:
            old_mode, mode, old_blob, blob, status = details.removeprefix(":").split()
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            entries.append(Entry(old_mode, mode, old_blob, blob, status, old_path, path))
    return entries, patch


def _marked_as_generated(git: Git, entries: list[Entry]) -> set[str]:
    """By the base's .gitattributes, so that a change cannot hide itself."""
    paths = nul_separated(entry.path for entry in entries)
    rows = git.names("check-attr", "--cached", "-z", "--stdin", "linguist-generated", stdin=paths)
    marks = zip(rows[::3], rows[2::3], strict=True)
    return {path for path, value in marks if value in ("set", "true")}


def _why_left_out(entry: Entry, screen: Screen, generated: set[str]) -> str | None:
    if entry.old_path != entry.path and screen.why(entry.old_path) == SECRET:
        return SECRET
    if entry.path in generated:
        return screen.why(entry.path) or GENERATED
    return screen.why(entry.path)


def _as_index_info(entries: list[Entry]) -> bytes:
    removals, additions = [], []
    for entry in entries:
        if entry.old_mode != NO_FILE:
            removals.append(f"0 {entry.old_blob}\t{entry.old_path}")
        if entry.mode != NO_FILE:
            additions.append(f"{entry.mode} {entry.blob}\t{entry.path}")
    return nul_separated(removals + additions)


def _fill(diff: Diff, git: Git, output: bytes, limit: int) -> None:
    entries, patch = _read_raw(output)
    parts = iter(FILE_START.split(patch)[1:])
    opened = 0
    for entry in entries:
        part = next(parts)
        if entry.status == "T":  # a file that became a link is deleted, then added
            part += next(parts)
        text = _as_utf8_text(part)
        if text is not None:
            diff.parts[entry.path] = text
        elif opened < MOST_RECODED and not _is_media(entry.path):
            opened += 1
            _add_recoded(diff, git, entry, limit)
        else:
            diff.left_out[entry.path] = BINARY if _is_binary(part) else "not UTF-8"


def _is_binary(part: bytes) -> bool:
    return b"\nBinary files " in part or b"\0" in part


def _as_utf8_text(part: bytes) -> str | None:
    if _is_binary(part):
        return None
    try:
        return part.decode().replace("\r\n", "\n")
    except UnicodeDecodeError:
        return None


def _is_media(path: str) -> bool:
    kind, _ = mimetypes.guess_type(path)
    return (kind or "").startswith(MEDIA)


def _add_recoded(diff: Diff, git: Git, entry: Entry, limit: int) -> None:
    """Shows a file in UTF-16 or cp1252, which git cannot, or says why it is left out."""
    sides = [(entry.old_mode, entry.old_blob), (entry.mode, entry.blob)]
    blobs = [blob for mode, blob in sides if mode != NO_FILE]
    if any(int(git.text("cat-file", "-s", blob)) > limit for blob in blobs):
        diff.left_out[entry.path] = BINARY
        return
    old, new = (git.run("cat-file", "blob", blob) if blob in blobs else b"" for _, blob in sides)
    name = printable(entry.path)
    try:
        old_text, new_text = decode(old, name), decode(new, name, diff.warnings.append)
    except NotText:
        diff.left_out[entry.path] = BINARY if b"\0" in old + new else "not UTF-8"
        return
    diff.parts[entry.path] = _unified(entry, old_text, new_text)


def _unified(entry: Entry, old: str, new: str) -> str:
    source, target = f"a/{printable(entry.old_path)}", f"b/{printable(entry.path)}"
    lines = difflib.unified_diff(
        _lines(old),
        _lines(new),
        "/dev/null" if entry.old_mode == NO_FILE else source,
        "/dev/null" if entry.mode == NO_FILE else target,
        lineterm="",
    )
    return "\n".join([f"diff --git {source} {target}", *lines, ""])


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
