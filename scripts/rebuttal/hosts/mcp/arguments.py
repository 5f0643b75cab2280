"""Reads what a model passes to the tools: a folder, a request, and what to review."""

import os
import re
from dataclasses import replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.change import Kind, Target
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.request.targets import RANGE
from rebuttal.service import start, vocabulary

KINDS: dict[str, Kind] = {"base": "branch", "commit": "commit", "pr": "pr"}
KIND_AND_NAME = re.compile(r"(?:--)?(base|commit|pr)[ =:#]+(\S+)", re.IGNORECASE)  # "--base main"
REVIEW_OF = re.compile(r"review +(.+)", re.IGNORECASE)
FLAG = re.compile(r"(?<!\S)--[a-z][\w-]+")
PATCH_ENDINGS = (".patch", ".diff")
TARGETS = (
    'a plan or patch file, "uncommitted", "base REF", "commit REV", "A..B", "pr NUMBER", '
    "or nothing for the current work"
)


def project_folder(given: str) -> str:
    """Editors start a server wherever they like, and the debaters may read all of this folder."""
    if "\0" in given:
        raise UsageError("folder holds a NUL character. Give the project's whole path.")
    if given:
        return given
    if Path.cwd() in (Path.home().resolve(), *Path.home().resolve().parents):
        raise UsageError("The server was not started in a project. Give folder, as a whole path.")
    return os.getcwd()


def for_a_request(request: str, options: Options, settings: Settings) -> Options:
    """The options of `start`."""
    review = REVIEW_OF.fullmatch(request.strip())
    if review and _is_a_file(review[1], settings):
        return for_a_review(review[1], options, settings)
    flags = ", ".join(FLAG.findall(request))
    warnings = []
    if flags:
        warnings.append(f"{flags} was read as part of the topic. Here, options are arguments.")
    return replace(options, words=request, warnings=warnings)


def for_a_review(target: str, options: Options, settings: Settings) -> Options:
    """The options of `review`."""
    target = target.strip()
    of_a_change = replace(options, format=vocabulary.format_for("change"))
    if not target:
        return of_a_change
    if _is_a_file(target, settings):
        subject = "change" if target.lower().endswith(PATCH_ENDINGS) else "plan"
        return replace(options, plan=target, format=vocabulary.format_for(subject))
    change = _spelled_out(target)
    if change:
        return replace(of_a_change, target=change)
    in_words = start.understood(replace(options, words=f"review {target}"), settings)
    if in_words.target:
        return in_words
    raise UsageError(f'"{target:.200}" is no file in {settings.folder}. Give {TARGETS}.')


def _is_a_file(name: str, settings: Settings) -> bool:
    return os.path.isfile(os.path.join(settings.folder, os.path.expanduser(name)))


def _spelled_out(target: str) -> Target | None:
    if target.lower().removeprefix("--") == "uncommitted":
        return Target("uncommitted", "")
    if RANGE.fullmatch(target):
        return Target("range", target)
    named = KIND_AND_NAME.fullmatch(target)
    return Target(KINDS[named[1].lower()], named[2]) if named else None
