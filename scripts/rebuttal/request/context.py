"""Gathers what the debaters are given: a plan, files, a diff or text, within one limit."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.request import Context
from rebuttal.request.documents import Documents
from rebuttal.request.options import Options
from rebuttal.request.selection import KEYWORDS, Selection, Wanted
from rebuttal.store.catalog import runs_root
from rebuttal.text.files import RAISE_THE_LIMIT, STANDARD_INPUT, EmptyFile, NotText, TooLarge
from rebuttal.text.words import size_in_words
from rebuttal.workspace.diff import read_diff
from rebuttal.workspace.limits import largest_folders
from rebuttal.workspace.project import project_top
from rebuttal.workspace.screening import printable

MOST_NAMED = 5
WIDEST = 4  # the bytes on disk, in UTF-32, of what counts as one


def gather(options: Options, folder: str, limit: int, documents: Documents) -> list[Context]:
    """The context, redacted, with any plan first."""
    specs = list(dict.fromkeys(options.context))
    if "none" in specs and len(specs) > 1:
        raise UsageError(
            "--context none cannot go with other context. To hide only the project, use --no-repo."
        )
    paths = [spec for spec in specs if spec not in KEYWORDS]
    items = _files(paths, options, folder, limit, documents) if paths or options.plan else []
    if options.context_text.strip():
        items.append(Context("text", "context", options.context_text))
    if "diff" in specs:
        items.append(_diff(options, folder, limit, documents))

    sizes = _sizes(items)
    if sizes.total() > limit:
        raise too_large(sizes, limit)
    return [_redacted(item, documents) for item in items]


def _sizes(items: list[Context]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for item in items:
        sizes[item.name] += len(item.text.encode("utf-8", "replace"))
    return sizes


def _redacted(item: Context, documents: Documents) -> Context:
    name = documents.redacted(item.name, "The name of a file")
    return replace(item, name=name, text=documents.redacted(item.text, f"The context ({name})"))


def too_large(sizes: dict[str, int], limit: int) -> UsageError:
    """The error that names the largest parts of a context."""
    names = sorted(sizes, key=lambda name: -sizes[name])[:MOST_NAMED]
    largest = ", ".join(f"{name} ({size_in_words(sizes[name])})" for name in names)
    sentences = [f"The context is past the limit of {size_in_words(limit)}. Largest: {largest}."]
    folders = largest_folders(sizes) if len(sizes) > MOST_NAMED else ""
    if folders:
        sentences.append(f"Largest folders: {folders}.")
    hint = "A part of a file is FILE:100-200, and --exclude GLOB leaves files out of a folder."
    return UsageError(" ".join([*sentences, RAISE_THE_LIMIT, hint]))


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


def _files(
    specs: list[str], options: Options, folder: str, limit: int, documents: Documents
) -> list[Context]:
    """The plan and the files of `specs`. One of those, at least, must give some text."""
    selection = Selection(folder, options.exclude, runs_root(options.runs_dir))
    for spec in specs:
        selection.add(spec, alone=len(specs) == 1)
    plans = [Wanted(options.plan, by_name=True)] if options.plan else []
    names = _names([*plans, *selection.files], folder, options.plan)
    items = _read_files(names, selection, limit, documents)
    if plans:
        items[0] = replace(items[0], kind="plan")
    if specs and not (items and selection.files):
        cause = selection.omissions or "There is no file in it."
        raise UsageError(
            f"--context {' '.join(specs):.200} gives no text. {cause} "
            "To send a file whatever it is, name it: --context file=PATH"
        )
    if selection.omissions:
        documents.warn(selection.omissions)
    return items


def _read_files(
    names: dict[Wanted, str], selection: Selection, limit: int, documents: Documents
) -> list[Context]:
    """Stops at the file that passes the limit, or at once where their sizes leave no hope."""
    on_disk = {}
    for wanted, name in names.items():
        if not wanted.lines and os.path.isfile(wanted.path):
            on_disk[name] = os.path.getsize(wanted.path)
    if sum(on_disk[name] for each, name in names.items() if _is_one_of_many(each)) > WIDEST * limit:
        raise too_large(on_disk, limit)

    items, total = [], 0
    for wanted, name in names.items():
        try:
            items.append(_read(wanted, name, limit, documents))
        except (EmptyFile, NotText, TooLarge) as error:
            if wanted.by_name:
                raise
            if isinstance(error, TooLarge):
                raise too_large(on_disk, limit) from None
            why = "empty" if isinstance(error, EmptyFile) else "binary, or not in one encoding"
            selection.leave_out(wanted.path, why)
            on_disk.pop(name, None)
            continue
        total += len(items[-1].text.encode())
        if total > limit:
            raise too_large(on_disk | _sizes(items), limit)
    return items


def _is_one_of_many(wanted: Wanted) -> bool:
    return not wanted.by_name and os.path.isfile(wanted.path)


def _read(wanted: Wanted, name: str, limit: int, documents: Documents) -> Context:
    if wanted.lines:
        text = documents.lines_of(wanted.path, wanted.lines, limit)
        return Context("file", name, text, first_line=wanted.lines.first)
    return Context("file", name, documents.text_of(wanted.path, limit))


def _names(files: list[Wanted], folder: str, plan: str | None) -> dict[Wanted, str]:
    """What debaters cite each file as. What was asked for twice counts once.

    One outside the folder goes by as much of its path's end as tells it from the others.
    """
    wholes = {each: Path(os.path.abspath(os.path.expanduser(each.path))) for each in files}
    endings = Counter(ending for whole in set(wholes.values()) for ending in _endings(whole))
    names, seen = {}, set()
    for wanted, whole in wholes.items():
        if (whole, wanted.lines) in seen:
            continue
        seen.add((whole, wanted.lines))
        if wanted.path == STANDARD_INPUT:
            is_the_plan = wanted.path == plan and not endings["plan.md"]
            name = "plan.md" if is_the_plan else "stdin.txt"
        elif whole.is_relative_to(folder):
            name = str(whole.relative_to(folder))
        else:
            name = next(each for each in _endings(whole) if endings[each] == 1)
        names[wanted] = printable(name)
    return names


def _endings(path: Path) -> list[str]:
    """For /v1/plan.md: plan.md, v1/plan.md and /v1/plan.md."""
    return [os.path.join(*path.parts[-length:]) for length in range(1, len(path.parts) + 1)]
