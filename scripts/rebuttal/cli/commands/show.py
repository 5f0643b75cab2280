"""`debate show`: the verdict, or the debate so far."""

from rebuttal.cli.displays import display_for
from rebuttal.cli.invocation import Invocation
from rebuttal.service import history
from rebuttal.views.state import unquoted_turns


def main(call: Invocation) -> int:
    """Under --full, every turn comes before the whole report."""
    args, folder = call.args, call.chosen_run()
    run, display = history.load(folder), display_for(call, folder)
    if not (args.json or args.quiet):
        display.begin(run, fresh=False)
        if args.full or not run.verdict:
            for turn in unquoted_turns(run):
                display.turn(run, turn)
    display.end(run, 0)
    return 0
