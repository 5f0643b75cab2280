"""`debate review`: has a plan stress-tested."""

from dataclasses import replace

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import start_from
from rebuttal.cli.options import options_from
from rebuttal.errors import UsageError
from rebuttal.service import vocabulary


def main(call: Invocation) -> int:
    """The plan is a file, standard input, or else the first context."""
    args = call.args
    call.refuse_extra_words()
    if args.stdin and args.words not in ([], ["-"]):
        raise UsageError("Give the plan as a file or with --stdin, not both.")
    if not (args.words or args.stdin or args.context):
        raise UsageError(
            "There is no plan to review. Give its file, or - for standard input: "
            "debate review plan.md"
        )
    options = options_from(call)
    plan = args.words[0] if args.words else options.plan
    return start_from(call, replace(options, format=vocabulary.format_for("plan"), plan=plan))
