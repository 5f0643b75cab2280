"""`debate cancel`: stops a run, which can be resumed."""

from rebuttal.cli import exits
from rebuttal.cli.commands.status import print_status
from rebuttal.cli.invocation import Invocation
from rebuttal.cli.signals import ignore_signals
from rebuttal.service import amendments, history


def main(call: Invocation) -> int:
    """Fails only if the run would not stop."""
    folder = call.chosen_run()
    if call.args.dry_run:
        return print_status(call, history.load(folder))
    ignore_signals()
    run = amendments.cancel(folder)
    print_status(call, run)
    return exits.FAILED if run.state == "running" else 0
