"""`debate export`: a run as a file to share."""

import sys

from rebuttal.cli.invocation import Invocation
from rebuttal.service import history
from rebuttal.service.exports import save_export
from rebuttal.views.exports import export, kind_of


def main(call: Invocation) -> int:
    """The kind is the one asked for, else what the file's name says, else Markdown."""
    args, run = call.args, history.load(call.chosen_run())
    kind = args.kind or kind_of(args.output or "", "json" if args.json else "md")
    if args.output in (None, "", "-"):
        sys.stdout.write(export(run, kind))
    else:
        save_export(run, kind, args.output)
        print(f"Saved {args.output}", file=sys.stderr)
    return 0
