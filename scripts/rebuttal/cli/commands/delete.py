"""`debate delete`: lists the runs that would go, asks, and deletes them."""

import shutil
import sys
from datetime import UTC, datetime

from rebuttal.cli import exits
from rebuttal.cli.asking import read_line
from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.errors import RebuttalError, UsageError
from rebuttal.service import deletion
from rebuttal.service.deletion import Choice
from rebuttal.text.words import count
from rebuttal.views.listing import listing


def main(call: Invocation) -> int:
    """Nothing is deleted without a yes, from a person at a terminal or as --yes."""
    choice = _chosen(call)
    for each in choice.live:
        _say(call, f"{each.id} is running, so it stays.")
    if choice.runs:
        width = shutil.get_terminal_size((200, 24)).columns
        _say(call, listing(choice.runs, datetime.now(UTC), width))
    deleted = _delete(call, choice) if choice.runs and _confirmed(call, choice) else None

    if call.args.json:
        print_json({"chosen": [each.id for each in choice.runs], "deleted": deleted or []})
    elif deleted:
        print(f"Deleted {count(len(deleted), 'run')}.")
    elif choice.runs:
        print("Nothing was deleted.")
    else:
        elsewhere = "" if call.args.all else " --all looks in every project."
        print(f"Nothing to delete among the runs older than {call.args.older_than}.{elsewhere}")
    some_failed = deleted is not None and len(deleted) < len(choice.runs)
    return exits.FAILED if some_failed else 0


def _chosen(call: Invocation) -> Choice:
    args = call.args
    if bool(args.words) == (args.older_than is not None):
        raise UsageError(
            "Say which runs, by id or by age: debate delete ID, or debate delete --older-than 30d"
        )
    if args.words:
        return deletion.named(args.runs_dir, args.words)
    return deletion.older_than(args.runs_dir, args.older_than, args.all)


def _confirmed(call: Invocation, choice: Choice) -> bool:
    if call.args.dry_run:
        return False
    if call.args.yes:
        return True
    runs = count(len(choice.runs), "run")
    if not call.at_a_terminal:
        raise UsageError(
            f"Nothing was deleted: there is no terminal to ask in. To delete {runs}, add --yes."
        )
    answer = read_line(f"Delete {runs}, with every turn? This cannot be undone. [y/N] ")
    return (answer or "").lower() in ("y", "yes")


def _delete(call: Invocation, choice: Choice) -> list[str]:
    """One run that cannot go does not keep the others back."""
    deleted = []
    for each in choice.runs:
        try:
            kept = deletion.delete(choice.root / each.id)
        except (RebuttalError, OSError) as error:
            print(f"{each.id} was not deleted: {error}", file=sys.stderr)
            continue
        deleted.append(each.id)
        for path in kept:
            _say(call, f"Kept {path}, which Rebuttal did not write.")
    return deleted


def _say(call: Invocation, text: str) -> None:
    print(text, file=sys.stderr if call.args.json else sys.stdout, flush=True)
