"""Gathers what the debaters are given: a plan, files, a diff or text, within one limit."""

import os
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
    files = [("plan", options.plan)] if options.plan else []
    files += [("file", _path_in(spec)) for spec in specs if spec not in ("diff", "none")]
    on_disk = {path: os.path.getsize(path) for _, path in files if os.path.isfile(path)}
    if len(files) > 1 and sum(on_disk.values()) > 4 * limit:  # in no encoding could they fit
        raise too_large(on_disk, limit)

    items = []
    for kind, path in files:
        items.append(Context(kind, _name(path, folder), documents.text_of(path, limit)))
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


def _path_in(spec: str) -> str:
    if spec.startswith("file=") and spec != "file=":
        return os.path.expanduser(spec.removeprefix("file="))
    if os.path.exists(spec):
        return spec
    hint = did_you_mean(spec, ["diff", "file=PATH", "none"])
    raise UsageError(f'--context takes diff, file=PATH or none, not "{spec}". {hint}')


def _name(path: str, folder: str) -> str:
    """What debaters cite a file as."""
    if path == STANDARD_INPUT:
        return "plan.md"
    whole = Path(os.path.abspath(path))
    return str(whole.relative_to(folder)) if whole.is_relative_to(folder) else whole.name
