"""`debate demo`: plays a scripted debate through the real engine."""

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import begin
from rebuttal.request.settings import Settings
from rebuttal.service import demo, start


def main(call: Invocation) -> int:
    """It needs no tool, and reads no config."""
    call.refuse_extra_words(1)
    story = next(iter(call.args.words), None)
    request = demo.request(story, call.args.output, call.args.runs_dir)
    start.refuse_an_unknown_ending(request)
    return begin(call, request, Settings(tools=demo.speakers(request)))
