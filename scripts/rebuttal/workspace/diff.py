"""The work tree's changes as one diff: staged, unstaged and untracked text."""

import os
import subprocess
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.text.files import RAISE_THE_LIMIT, NotText, decode, read_text
from rebuttal.text.paths import is_secret
from rebuttal.text.words import size_in_words

# A repository's own config must not make git run a program of its choosing.
GIT = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotepath=false"]
DIFF = ["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--src-prefix=a/", "--dst-prefix=b/"]


def _git(folder: str | Path, *arguments: str, most: int = -1) -> bytes | None:
    """At most `most` bytes of a git command's output; None if it failed."""
    try:
        process = subprocess.Popen(
            [*GIT, *arguments], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except FileNotFoundError:
        raise UsageError("--context diff needs git, which is not on PATH. Install it, or use file=PATH.") from None
    with process:
        output = process.stdout.read(most) if process.stdout else b""
        if len(output) == most:
            process.kill()
    return output if len(output) == most or process.returncode == 0 else None


def _names(output: bytes | None) -> list[str]:
    return [os.fsdecode(name) for name in (output or b"").split(b"\0") if name]


def too_large(sizes: dict[str, int], limit: int) -> UsageError:
    largest = ", ".join(f"{name} ({size_in_words(sizes[name])})" for name in sorted(sizes, key=lambda n: -sizes[n])[:5])
    return UsageError(f"The context is past the limit of {size_in_words(limit)}. Largest: {largest}. {RAISE_THE_LIMIT}")


def read_diff(folder: str, limit: int, runs: Path) -> tuple[str, list[str]]:
    """The diff, and the files that were left out of it."""
    if not (top := _git(folder, "rev-parse", "--show-toplevel")):
        raise UsageError(f"--context diff needs a git repository, and {folder} is not in one. Use file=PATH instead.")
    root = Path(os.fsdecode(top.rstrip(b"\n")))
    commit = _git(root, "rev-parse", "--verify", "HEAD") or _git(root, "hash-object", "-t", "tree", os.devnull) or b""
    base = commit.decode().strip()
    rows = [row.split("\t", 2) for row in _names(_git(root, *DIFF, "--numstat", "-z", base))]
    untracked = [
        name
        for name in _names(_git(root, "ls-files", "--others", "--exclude-standard", "-z"))
        if ".debate" not in Path(name).parts and not (runs != root and (root / name).is_relative_to(runs))
    ]
    left_out = {name: "binary" for added, _, name in rows if added == "-"}
    left_out |= {name: why for name in untracked if (why := _unfit(root / name))}
    left_out |= {name: "secret" for name in [row[2] for row in rows] + untracked if is_secret(Path(name))}
    excluded = [f":(exclude,literal){name}" for _, _, name in rows if name in left_out]
    tracked = _git(root, *DIFF, base, "--", ".", *excluded, most=limit + 1)
    if tracked is None:
        raise UsageError(f'"git diff" failed in {root}. Run it there to see why.')
    untracked = [name for name in untracked if name not in left_out]
    sizes = {name: os.path.getsize(root / name) for name in untracked}
    if len(tracked) + sum(sizes.values()) > limit:
        lines = {name: int(added) + int(removed) for added, removed, name in rows if name not in left_out}
        for name in sorted(lines, key=lambda name: -lines[name])[:10]:
            sizes[name] = len(_git(root, *DIFF, base, "--", f":(literal){name}", most=8 * limit) or b"")
        raise too_large(sizes, limit)
    text = decode(tracked.replace(b"\0", b""), "The diff")
    for name in untracked:
        try:
            text += _as_new_file(name, read_text(root / name, limit))
        except UsageError:
            left_out[name] = "not text"
    return text, [f"{name} ({why})" for name, why in left_out.items()]


def _unfit(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file() or is_secret(Path(path.name)):
        return "not a plain file"
    try:
        with open(path, "rb") as file:
            decode(file.read(8192), path.name)
    except (NotText, OSError) as error:
        return "binary" if isinstance(error, NotText) else "unreadable"
    return None


def _as_new_file(name: str, text: str) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    header = f"diff --git a/{name} b/{name}\nnew file\n--- /dev/null\n+++ b/{name}\n@@ -0,0 +1,{len(lines)} @@\n"
    return header + "".join(f"+{line}\n" for line in lines)
