"""`debate resume`: goes on with a run, perhaps with other seats or limits."""

from rebuttal.cli.commands.status import print_status
from rebuttal.cli.driving import drive, terms_of
from rebuttal.cli.invocation import Invocation
from rebuttal.model.events import Amendment
from rebuttal.service import amendments, history
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import settings_for


def main(call: Invocation) -> int:
    """No finished turn is repeated."""
    args, folder = call.args, call.chosen_run()
    run = history.load(folder)
    if args.dry_run:
        return print_status(call, run)
    refuse_a_sandbox()
    settings = settings_for(run, args.config)
    changes = Amendment(
        max_calls=args.max_calls,
        max_minutes=args.max_minutes,
        max_cost=args.max_cost,
        on_failure=args.on_failure,
        no_questions=args.no_questions or None,
    )
    if changes != Amendment() or args.replace or args.judge_now:
        amendments.amend(folder, terms_of(call, settings), changes, args.replace, args.judge_now)
    return drive(call, folder, settings)
