"""The detached worker. Only `workers.start_a_worker` runs it."""

import json
import os
from pathlib import Path

from rebuttal.cli.driving import advance_here
from rebuttal.cli.invocation import Invocation
from rebuttal.errors import RunBusy
from rebuttal.model.events import Event, Opened
from rebuttal.model.run import Run
from rebuttal.service.sessions import Terms
from rebuttal.service.workers import Order


def main(call: Invocation) -> int:
    """Works on one run for one session."""
    # A host ends a command by walking its process tree, so only a second fork gets out of reach.
    if os.fork():
        os._exit(0)
    order = Order(**json.loads(call.args.order))
    os.set_inheritable(order.tell, False)

    def tell_once_opened(run: Run, event: Event) -> None:
        if isinstance(event, Opened):
            os.close(order.tell)

    terms = Terms(
        timeout=order.timeout,
        retries=order.retries,
        config=order.config,
        install_extra=call.install_extra,
        listeners=[tell_once_opened],
    )
    try:
        advance_here(Path(order.folder), terms)
    except RunBusy as busy:
        os.write(order.tell, str(busy).encode(errors="replace"))
    return 0
