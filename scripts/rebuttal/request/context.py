"""Gathers what the debaters are given: a plan, files, a diff or text, within one limit."""

import glob
import os
from collections import Counter
from pathlib import Path

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.model.request import Context
from rebuttal.request.documents import Documents
from rebuttal.request.options import Options
from rebuttal.store.catalog import runs_root
from rebuttal.text.files import RAISE_THE_LIMIT, STANDARD_INPUT
from rebuttal.text.words import size_in_words
from rebuttal.workspace.diff import read_diff
from rebuttal.workspace.project import project_top

MOST_NAMED = 5


def gather(options: Options, folder: str, limit: int, documents: Documents) -> list[Context]:
    """The context, redacted, with any plan first."""
    specs = list(dict.fromkeys(options.context))
    if "none" in specs and len(specs) > 1:
        raise UsageError(
            "--context none cannot go with other context. To hide only the project, use --no-repo."
        )
    paths = [options.plan] if options.plan else []
    for spec in specs:
        if spec not in ("diff", "none"):
            paths += _paths_in(spec)
    items = _read_files(_names(paths, folder, options.plan), options.plan, limit, documents)
    if options.context_text.strip():
        items.append(Context("text", "context", options.context_text))
    if "diff" in specs:
        items.append(_diff(options, folder, limit, documents))

    sizes = [len(item.text.encode("utf-8", "replace")) for item in items]
    if sum(sizes) > limit:
        raise too_large({item.name: size for item, size in zip(items, sizes, strict=True)}, limit)
    return [_redacted(item, documents) for item in items]


def _redacted(item: Context, documents: Documents) -> Context:
    name = documents.redacted(item.name, "The name of a file")
    return Context(item.kind, name, documents.redacted(item.text, f"The context ({name})"))


def too_large(sizes: dict[str, int], limit: int) -> UsageError:
    """The error that names the largest parts of a context."""
    names = sorted(sizes, key=lambda name: -sizes[name])[:MOST_NAMED]
    largest = ", ".join(f"{name} ({size_in_words(sizes[name])})" for name in names)
    return UsageError(
        f"The context is past the limit of {size_in_words(limit)}. Largest: {largest}. "
        f"{RAISE_THE_LIMIT}"
    )


def _diff(options: Options, folder: str, limit: int, documents: Documents) -> Context:
    diff = read_diff(folder, limit, runs_root(options.runs_dir), options.exclude)
    if not diff.parts:
        hint = diff.omissions() or "Use file=PATH instead."
        raise UsageError(f"The diff is empty: no text is staged, changed or new. {hint}")
    for warning in filter(None, [diff.omissions(), *diff.warnings]):
        documents.warn(warning)
    top = Path(project_top(folder))
    for path in diff.parts:
        documents.note(top / path)
    return Context("diff", "diff", diff.text)


def _paths_in(spec: str) -> list[str]:
    """The file that a --context names, or those of a wildcard that no shell expanded."""
    path = os.path.expanduser(spec.removeprefix("file="))
    if path == STANDARD_INPUT or os.path.exists(path):
        return [path]
    matches = sorted(filter(os.path.isfile, glob.glob(path, recursive=True)))
    if matches:
        return matches
    if (spec.startswith("file=") and path) or "*" in path:
        return [path]  # reading it says that it is missing
    hint = did_you_mean(spec, ["diff", "file=PATH", "none"])
    raise UsageError(f'--context takes diff, file=PATH or none, not "{spec}". {hint}')


def _read_files(
    names: dict[str, str], plan: str | None, limit: int, documents: Documents
) -> list[Context]:
    """Stops at the file that passes the limit."""
    items, total = [], 0
    for path, name in names.items():
        text = documents.text_of(path, limit)
        items.append(Context("plan" if path == plan else "file", name, text))
        total += len(text.encode())
        if total > limit:
            on_disk = {names[each]: os.path.getsize(each) for each in names if os.path.isfile(each)}
            raise too_large(on_disk | {name: len(text.encode())}, limit)
    return items


def _names(paths: list[str], folder: str, plan: str | None) -> dict[str, str]:
    """What debaters cite each file as, by its path. A file that was named twice counts once.

    One outside the folder goes by as much of its path's end as tells it from the others.
    """
    files: dict[Path, str] = {}
    for path in paths:
        files.setdefault(Path(os.path.abspath(os.path.expanduser(path))), path)
    endings = Counter(ending for whole in files for ending in _endings(whole))
    names = {}
    for whole, path in files.items():
        if path == STANDARD_INPUT:
            names[path] = "plan.md" if path == plan and not endings["plan.md"] else "stdin.txt"
        elif whole.is_relative_to(folder):
            names[path] = str(whole.relative_to(folder))
        else:
            names[path] = next(each for each in _endings(whole) if endings[each] == 1)
    return names


def _endings(path: Path) -> list[str]:
    """For /v1/plan.md: plan.md, v1/plan.md and /v1/plan.md."""
    return [str(Path(*path.parts[-length:])) for length in range(1, len(path.parts) + 1)]
