"""`debate review`: has a change reviewed, or a plan stress-tested."""

import os
import re
from dataclasses import replace

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import start_from
from rebuttal.cli.options import options_from
from rebuttal.errors import UsageError
from rebuttal.model.change import Target
from rebuttal.request.change_words import named_change, named_plan
from rebuttal.request.options import Options
from rebuttal.request.targets import RANGE
from rebuttal.service import start, vocabulary
from rebuttal.service.tools import settings_here

# HEAD~2, origin/main, 3f2a9c1 or 12: each could be a base, a commit or a pull request
BARE_NAME = re.compile(r"HEAD[~^\d]*|(origin/)?(main|master)|[0-9a-f]{7,64}|\d+")


def main(call: Invocation) -> int:
    """With no file, no standard input and no context, it is a change that is reviewed."""
    args, options = call.args, options_from(call)
    if args.stdin and args.words not in ([], ["-"]):
        raise UsageError("Give the plan as a file or with --stdin, not both.")
    options = _named_in(" ".join(args.words), options, call) or _file_in(call, options)
    for_changes = vocabulary.format_for("change")
    if options.target or args.format == for_changes or not (options.plan or options.context):
        return start_from(call, replace(options, format=for_changes))
    return start_from(call, replace(options, format=vocabulary.format_for("plan")))


def _named_in(words: str, options: Options, call: Invocation) -> Options | None:
    if os.path.exists(words):
        return None
    if RANGE.fullmatch(words):
        if options.target:
            raise UsageError(f"{words} is a range, and a review takes one change. Name only one.")
        return replace(options, target=Target("range", words))
    if BARE_NAME.fullmatch(words):
        raise UsageError(
            f"The file {words} does not exist. For a change, say what kind it is: "
            f"--base {words}, --commit {words} or --pr {words}"
        )
    request = f"review {words}"
    if not named_change(request) and not (len(call.args.words) > 1 and named_plan(request)):
        return None
    understood = start.understood(replace(options, words=request), settings_here(call.args.config))
    return understood if understood.target or understood.plan else None


def _file_in(call: Invocation, options: Options) -> Options:
    call.refuse_extra_words()
    return replace(options, plan=next(iter(call.args.words), options.plan))
