"""`debate watch`: follows a run from its start."""

from rebuttal.cli.displays import display_for
from rebuttal.cli.following import finish, follow
from rebuttal.cli.invocation import Invocation
from rebuttal.model.events import Batch, Turn
from rebuttal.service import history


def main(call: Invocation) -> int:
    """A signal leaves the run going."""
    folder = call.chosen_run()
    display, reader = display_for(call, folder), history.follow(folder)
    display.begin(reader.run, fresh=True)
    for event in reader.events:
        if isinstance(event, Turn | Batch):
            display.event(reader.run, event)
    return finish(display, lambda: follow(reader, display, None), only_watching=True)
