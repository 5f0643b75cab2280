"""`debate reopen`: gives a finished run more rounds, a new ruling or its revision."""

from dataclasses import replace

from rebuttal.cli.chatting import run_and_message
from rebuttal.cli.follow_ons import begin_sequel, dismissed_by, options_of, settings_of
from rebuttal.cli.invocation import Invocation
from rebuttal.errors import UsageError
from rebuttal.service import follow_on, history
from rebuttal.text.files import read_text


def main(call: Invocation) -> int:
    """The earlier run stays as it was."""
    args = call.args
    named, message = run_and_message(call)
    if message and args.file:
        raise UsageError("Give the message as an argument or with --file, not both.")
    folder = history.find(args.runs_dir, named)
    settings = settings_of(call, folder)
    warnings: list[str] = []
    if args.file:
        message = read_text(args.file, settings.config.limits.context, warnings.append)
    sequel = follow_on.reopen(
        folder,
        replace(options_of(call), rounds=args.rounds, warnings=warnings),
        settings,
        message=message,
        dismiss=dismissed_by(call),
        revise=args.revise,
        install_extra=call.install_extra,
        dry_run=args.dry_run,
    )
    return begin_sequel(call, sequel, settings)
