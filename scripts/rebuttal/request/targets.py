"""Settles which change or plan a caller means, from flags or from words."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from rebuttal import formats
from rebuttal.errors import UsageError
from rebuttal.model.change import Kind, Target
from rebuttal.request.change_words import STAND_IN, named_change, named_plan
from rebuttal.request.options import Options
from rebuttal.request.words import Words

END = r"[^\s/.](?:\S*[^\s/.])?"  # of a range. With a slash beside the dots it is a path: ../plan.md
RANGE = re.compile(rf"{END}\.\.\.?(?:{END})?|\.\.\.?{END}")  # main..fix, v1...v2, main.., ..fix
Parse = Callable[[str], Words]


def one_target(given: Mapping[Kind, str | None]) -> Target | None:
    """The target that was given a name, if any was. Uncommitted work needs only an empty one."""
    targets = [Target(kind, name) for kind, name in given.items() if name is not None]
    if len(targets) > 1:
        raise UsageError(
            "A review takes one change: uncommitted work, a base, a commit, a range, "
            "a pull request or a patch. Name only one."
        )
    if targets and targets[0].kind != "uncommitted" and not targets[0].name.strip():
        raise UsageError("The name of the base, commit or pull request is empty. Give one.")
    return next(iter(targets), None)


def with_its_subject(options: Options, parse: Parse) -> tuple[Options, Words]:
    """Sets the format, and the change or plan, if one is to be reviewed. Reads the other words."""
    found = _with_a_named_change(options, parse) or _with_a_named_plan(options, parse)
    options, words = found or (options, parse(options.words) if options.words else Words())
    if options.target and not options.format:
        options = replace(options, format=formats.format_for("change"))
    return options, words


def _with_a_named_change(options: Options, parse: Parse) -> tuple[Options, Words] | None:
    if options.plan or (options.format and not formats.get_format(options.format).takes_a_change):
        return None
    named = named_change(options.words)
    words = named and _only_instructions(named.wordings, parse)
    if not named or not words:
        return None
    # "Review this change" has always meant the context, where there is one.
    points_at_context = named.target.kind in ("default", "uncommitted") and options.context
    if points_at_context and not (options.target or options.format):
        return None
    own = {"focus": named.focus} if named.focus else {}
    return replace(options, target=options.target or named.target, own=own | options.own), words


def _with_a_named_plan(options: Options, parse: Parse) -> tuple[Options, Words] | None:
    format = options.format or formats.format_for("plan")
    if options.plan or options.target or formats.get_format(format).subject == "topic":
        return None
    named = named_plan(options.words)
    words = named and _only_instructions(named.wordings, parse, os.path.isfile(named.path))
    if not named or not words:
        return None
    if words.topic:
        words = replace(words, topic=f"Review of {named.path}: {words.topic}")
    own = {"revise": True} if named.revise else {}
    return replace(options, plan=named.path, format=format, own=own | options.own), words


def _only_instructions(wordings: Sequence[str], parse: Parse, exists: bool = False) -> Words | None:
    """The words of the first wording that leaves no topic.

    Failing that, words may follow if they are warned of, or if tools are to read what `exists`.
    """
    readings = [parse(wording) for wording in wordings]
    for words in readings:
        if words.topic == STAND_IN:
            return replace(words, topic="")
    words = readings[0]
    first, _, rest = words.topic.partition(" ")
    only_orders_follow = words.unread and first == f"{STAND_IN},"
    if only_orders_follow or (exists and words.tools and first.rstrip(",:") == STAND_IN):
        return replace(words, topic=rest)
    return None
