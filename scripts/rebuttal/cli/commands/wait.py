"""`debate wait`: waits for a verdict or a question."""

from rebuttal.cli.following import wait_for
from rebuttal.cli.invocation import Invocation


def main(call: Invocation) -> int:
    """A signal cancels the run."""
    return wait_for(call, call.chosen_run())
