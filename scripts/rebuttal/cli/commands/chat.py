"""`debate chat`: asks a participant a follow-up."""

from rebuttal.cli.chatting import Chat, run_and_message
from rebuttal.cli.displays import display_for
from rebuttal.cli.driving import terms_of
from rebuttal.cli.invocation import Invocation
from rebuttal.errors import UsageError
from rebuttal.service import history
from rebuttal.service.chat import participant
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import settings_for


def main(call: Invocation) -> int:
    """With no message, a terminal holds a conversation."""
    refuse_a_sandbox()
    args = call.args
    named, message = run_and_message(call)
    folder = history.find(args.runs_dir, named)
    run = history.load(folder)
    seat = participant(run, args.partner)
    if args.dry_run or not (message or call.at_a_terminal):
        raise UsageError(
            "Give the message, or run this in a terminal: "
            'debate chat --with TOOL "What about Redis?"'
        )
    terms = terms_of(call, settings_for(run, args.config))
    chat = Chat(call, run, seat.role, terms, display_for(call, folder))
    if message:
        chat.send(message)
    else:
        chat.converse()
    return 0
