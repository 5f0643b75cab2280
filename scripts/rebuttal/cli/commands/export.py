"""`debate export`: a run as a file to share."""

import sys

from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.service import comments, history
from rebuttal.service.exports import save_export
from rebuttal.views.exports import export, kind_of
from rebuttal.views.state import posted_line


def main(call: Invocation) -> int:
    """The kind is the one asked for, else what the file's name says, else Markdown."""
    args, run = call.args, history.load(call.chosen_run())
    if args.comment:
        posted = comments.post(run)
        if args.json:
            print_json({"id": run.id, "posted": posted.url})
        else:
            print(posted_line(posted))
        if not (args.kind or args.output):
            return 0
    kind = args.kind or kind_of(args.output or "", "json" if args.json else "md")
    if args.output in (None, "", "-"):
        sys.stdout.write(export(run, kind, args.full))
    else:
        save_export(run, kind, args.output, args.full)
        print(f"Saved {args.output}", file=sys.stderr)
    return 0
