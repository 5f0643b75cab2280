"""`debate status`: a run's state, and the next command."""

from pathlib import Path

from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.errors import NoRuns
from rebuttal.model.run import Run
from rebuttal.service import history
from rebuttal.views import state
from rebuttal.views.result import result


def main(call: Invocation) -> int:
    """Having no run is a state like any other."""
    try:
        folder = call.chosen_run()
    except NoRuns as nothing:
        if call.args.json:
            print_json({"id": None, "state": None}, indent=None)
        else:
            print(nothing)
        return 0
    return print_status(call, history.load(folder))


def print_status(call: Invocation, run: Run) -> int:
    """Also what the commands that change a run print under --dry-run."""
    commands = call.commands_for(Path(run.path))
    if call.args.json:
        print_json(result(run, commands))
    else:
        print("\n".join([*state.status(run), state.closing(run, commands)]))
    return 0
