"""`debate list`: this project's runs, the newest first."""

import shutil
import sys
from datetime import UTC, datetime

from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.model.summary import Summary
from rebuttal.service import history
from rebuttal.views.listing import listing

SCREENFUL = 20


def main(call: Invocation) -> int:
    """A word keeps only the runs that mention it."""
    args = call.args
    call.refuse_extra_words()
    found = history.search(args.runs_dir, "".join(args.words), args.all)
    for_a_reader = not args.json and (args.host or sys.stdout.isatty())
    shown = found[: args.limit or (SCREENFUL if for_a_reader else None)]
    if args.json:
        print_json({"runs": [_as_json(each) for each in shown]}, indent=None)
    elif not found:
        print("No runs found." if args.all else "No runs found. --all looks in every folder.")
    else:
        print(listing(shown, datetime.now(UTC), shutil.get_terminal_size((200, 24)).columns))
        if len(shown) < len(found):
            print(f"{len(found) - len(shown)} more; --limit N shows them.")
    return 0


def _as_json(summary: Summary) -> dict[str, object]:
    # The order of the list says the rank.
    return {name: value for name, value in vars(summary).items() if name not in ("rank", "text")}
