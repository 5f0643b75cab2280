"""`debate trust`: lets this project's files, as they are now, choose commands."""

from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.service.trust import trust_this_project


def main(call: Invocation) -> int:
    """Says what each file is then allowed."""
    call.refuse_extra_words(0)
    allowed = trust_this_project(call.args.dry_run)
    if call.args.json:
        print_json({"trusted": [str(path) for path in allowed]}, indent=None)
    elif allowed:
        verb = "Would trust" if call.args.dry_run else "Trusted"
        for path, what in allowed.items():
            print(f"{verb} {path}: {what}")
        print("A change to a file ends its trust.")
    else:
        print("This project has no config, hook or plugin to trust.")
    return 0
