"""Reads a change, and what goes with it, into the context of a run."""

import os
from dataclasses import replace
from pathlib import Path
from typing import cast

from rebuttal.agents.preferences import RULE_FILES
from rebuttal.errors import UsageError
from rebuttal.formats import format_for
from rebuttal.model.change import Change, Target
from rebuttal.model.request import Context
from rebuttal.request.change_words import named_change
from rebuttal.request.config import Config
from rebuttal.request.context import gather, too_large
from rebuttal.request.documents import Documents
from rebuttal.request.options import Options
from rebuttal.store.catalog import runs_root
from rebuttal.text.words import size_in_words
from rebuttal.workspace.changes import Material, read_change
from rebuttal.workspace.project import project_top

LONGEST_DESCRIPTION = 16 * 1024  # characters
ROOM_FOR_RULES = 64 * 1024  # all of them together


def gather_change(
    options: Options, config: Config, folder: str, documents: Documents
) -> tuple[Change, list[Context]]:
    """The frozen change, and its redacted context with the diff first."""
    target, limit = _target(options, config), config.limits.context
    if options.comment and target.kind != "pr":
        raise UsageError("--comment posts the review to a pull request. Name one with --pr N.")
    material = read_change(folder, target, limit, runs_root(options.runs_dir), RULE_FILES)
    for warning in material.warnings:
        documents.warn(warning)
    if target.kind == "patch":
        documents.note(target.name)
    top = Path(project_top(folder))
    for path in (*material.change.files, *material.rules):
        documents.note(top / path)

    others = [spec for spec in options.context if spec != "diff"]
    extra = gather(replace(options, plan=None, context=others), folder, limit, documents)
    sizes = {item.name: len(item.text.encode("utf-8", "replace")) for item in extra}
    sizes["the diff"] = len(material.diff.encode())
    if sum(sizes.values()) > limit:
        raise too_large(sizes, limit)
    return redacted_change(material.change, documents), [*context_of(material, documents), *extra]


def _target(options: Options, config: Config) -> Target:
    if options.target and options.plan:
        raise UsageError(
            f"Review either {options.plan} or a change, not both. To give the reviewers that "
            f"file as well, use --context file={options.plan}"
        )
    named = named_change(options.topic)
    if options.target:
        target = options.target
    elif options.plan:
        target = Target("patch", os.path.expanduser(options.plan))
    else:
        target = named.target if named else Target()
    # The config has one section, `review`, for all that `debate review` does.
    configured = cast(list[str], config.of_format(format_for("plan")).get("exclude", []))
    return replace(target, exclude=(*configured, *options.exclude))


def context_of(material: Material, documents: Documents) -> list[Context]:
    """The redacted diff, then what goes with it."""
    items = [Context("diff", "diff", documents.redacted(material.diff, "The diff"))]
    if material.omissions:  # or a reviewer faults a lock file for not having changed
        text = documents.redacted(material.omissions, "The name of a file")
        items.append(Context("description", "other changed files", text))
    if material.description:
        text = _within(LONGEST_DESCRIPTION, material.description, "The description", documents)
        items.append(Context("description", "description", text))
    room = ROOM_FOR_RULES
    for path, rules in material.rules.items():
        text = _within(max(room, 0), rules, path, documents)
        room -= len(text)
        items.append(Context("rules", documents.redacted(path, "The name of a file"), text))
    return items


def _within(room: int, text: str, what: str, documents: Documents) -> str:
    """Redacted first, since a key that is cut in two would no longer be known."""
    text = documents.redacted(text, what)
    if len(text) <= room:
        return text
    documents.warn(f"{what} is long, and the reviewers get only its first {size_in_words(room)}.")
    return f"{text[:room]}\n[The rest is left out.]"


def redacted_change(change: Change, documents: Documents) -> Change:
    """The change with no secret in its titles."""
    pull_request = change.pull_request
    if pull_request:
        title = documents.redacted(pull_request.title, "The title")
        pull_request = replace(pull_request, title=title)
    summary = documents.redacted(change.summary, "The title")
    return replace(change, summary=summary, pull_request=pull_request)
