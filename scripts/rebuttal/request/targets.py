"""Settles which change a caller means, from flags or from words."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from rebuttal import formats
from rebuttal.errors import UsageError
from rebuttal.model.change import Kind, Target
from rebuttal.request.change_words import STAND_IN, named_change
from rebuttal.request.options import Options

END = r"[^\s/.](?:\S*[^\s/.])?"  # of a range. With a slash beside the dots it is a path: ../plan.md
RANGE = re.compile(rf"{END}\.\.\.?(?:{END})?|\.\.\.?{END}")  # main..fix, v1...v2, main.., ..fix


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


def with_its_change(options: Options, topic_of: Callable[[str], str]) -> Options:
    """The options with the format and target set, if they ask for a change to be reviewed.

    `topic_of` is the grammar, which must make instructions of all the other words.
    """
    format = options.format or formats.format_for("change")
    if not formats.get_format(format).takes_a_change:
        return options
    named = None if options.plan else named_change(options.words)
    wordings = [each for each in named.wordings if topic_of(each) == STAND_IN] if named else []
    if named and wordings:
        # "Review this change" has always meant the context, where there is one.
        points_at_context = named.target.kind in ("default", "uncommitted") and options.context
        if options.target or options.format or not points_at_context:
            own = {"focus": named.focus} if named.focus else {}
            target = options.target or named.target
            options = replace(options, words=wordings[0], target=target, own=own | options.own)
    return replace(options, format=format) if options.target else options
