"""`debate demo`: plays a scripted debate through the real engine."""

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import begin
from rebuttal.request.settings import Settings
from rebuttal.service import demo, start


def main(call: Invocation) -> int:
    """It needs no tool, and reads no config."""
    call.refuse_extra_words(0)
    request = demo.request(call.args.output)
    start.refuse_an_unknown_ending(request)
    return begin(call, request, Settings(tools=demo.speakers()))
