"""What a recheck is about: the change or plan as it is now, and what has changed in it."""

import difflib
import os
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.change import Change
from rebuttal.model.findings import Finding
from rebuttal.model.request import Context, Request
from rebuttal.model.run import Run
from rebuttal.request.change import context_of, redacted_change
from rebuttal.request.documents import Documents
from rebuttal.workspace.rereading import Rereading


@dataclass(frozen=True)
class Moved:
    """A subject that has been read again. All its texts are redacted."""

    context: tuple[Context, ...]
    since: str
    findings: list[Finding]  # the earlier ones, at the lines that they have now
    change: Change | None = None


def last_read(run: Run) -> str:
    """The subject as models last read it whole: git's tree of a change, or else the text."""
    request, follows = run.request, run.request.follows
    if follows and (follows.kind != "recheck" or run.partial):
        return follows.last_read
    if request.change and request.change.after:
        return request.change.after
    return request.context[0].text if request.context else ""


def change_now(
    run: Run, change: Change, folder: str, limit: int, runs: Path, documents: Documents
) -> Moved:
    """The project's rules and the files that were given beside the change stay as they were."""
    rereading = Rereading(folder, change, run.request.commit, limit, runs)
    material = rereading.now()
    for warning in material.warnings:
        documents.warn(warning)
    for path in material.change.files:
        documents.note(Path(run.request.project or folder, path))
    diff, *descriptions = context_of(material, documents)
    kept = [item for item in run.request.context[1:] if item.kind != "description"]

    earlier = last_read(run)
    since = rereading.since(earlier, material.change) if change.after else None
    if since is None:
        since = "" if diff.text == earlier else diff.text
    # A change of which nothing is left is still known by the files that it touched.
    now = replace(material.change, files=material.change.files or change.files)
    return Moved(
        context=(diff, *descriptions, *kept),
        since=documents.redacted(since, "The diff"),
        findings=rereading.placed(run.verdict.findings if run.verdict else [], now),
        change=redacted_change(now, documents),
    )


def plan_now(run: Run, path: str | None, folder: str, limit: int, documents: Documents) -> Moved:
    """`path` is another file to read it from."""
    plan, *others = run.request.context
    file = path or _file_of(plan, run.request, folder)
    name = _name_of(path, folder) if path else plan.name
    text = documents.redacted(documents.text_of(file, limit), f"The context ({name})")
    lines = difflib.unified_diff(_lines(last_read(run)), _lines(text), f"a/{name}", f"b/{name}")
    return Moved(context=(Context("plan", name, text), *others), since="".join(lines), findings=[])


def _file_of(plan: Context, request: Request, folder: str) -> str:
    """A plan that was piped in or typed is called plan.md too, and is not that file."""
    beside = os.path.join(folder, plan.name)
    has_moved = folder != request.folder
    if os.path.realpath(beside) in request.inputs or (has_moved and os.path.isfile(beside)):
        return beside
    for path in reversed(request.inputs):
        if path.endswith(f"/{plan.name.lstrip('/')}"):
            return path
    raise UsageError(
        "That plan was not read from a file that can be read again. "
        "Give its new text: debate recheck ID FILE"
    )


def _name_of(path: str, folder: str) -> str:
    whole = Path(os.path.abspath(os.path.expanduser(path)))
    if path == "-":
        return "plan.md"
    return str(whole.relative_to(folder)) if whole.is_relative_to(folder) else whole.name


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.splitlines()]
