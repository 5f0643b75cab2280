"""`debate answer`: answers a debater's question, and goes on."""

import sys
from contextlib import suppress

from rebuttal.cli.commands.status import print_status
from rebuttal.cli.driving import drive
from rebuttal.cli.following import wait_for
from rebuttal.cli.invocation import Invocation
from rebuttal.errors import RunBusy, UsageError
from rebuttal.model.run import Run
from rebuttal.service import amendments, history
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import settings_for
from rebuttal.text.files import read_text


def main(call: Invocation) -> int:
    """Given twice, it changes nothing and follows the same run."""
    args = call.args
    typed_answer = " ".join(args.words[1:])
    if not args.words or (len(args.words) > 1) == bool(args.file):
        raise UsageError(
            "Give the run's id, and then the answer or --file: debate answer ID 'About 50 a second'"
        )
    folder = history.find(args.runs_dir, args.words[0])
    run = history.load(folder)
    if args.dry_run:
        return print_status(call, run)
    refuse_a_sandbox()
    settings = settings_for(run, args.config)
    text = typed_answer
    if args.file:
        text = read_text(args.file, settings.config.limits.context, _warn)

    with suppress(RunBusy):
        if run.state != "running" and amendments.answer(folder, text, args.question):
            return drive(call, folder, settings)
    run = history.load(folder)
    print(_why_nothing_changed(run, text, args.question), file=sys.stderr)
    # Whoever gave the first answer may not have started a session yet, and only one of us will.
    if run.held or run.state == "interrupted":
        return drive(call, folder, settings)
    return wait_for(call, folder)


def _why_nothing_changed(run: Run, text: str, number: int | None) -> str:
    if run.open_questions and number is None and amendments.repeats_the_last_answer(run, text):
        return (
            "That answer was given already, so nothing was changed. To give it to the new "
            f"question too, add --question {run.open_questions[0].id}."
        )
    return "That question is not open, so nothing was changed."


def _warn(warning: str) -> None:
    print(f"Warning: {warning}", file=sys.stderr)
