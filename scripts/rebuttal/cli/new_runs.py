"""What `run`, `review` and `demo` share: from options to a run under way, or to a dry run."""

from dataclasses import replace

from rebuttal.cli.asking import topic_from_an_editor
from rebuttal.cli.driving import drive
from rebuttal.cli.invocation import Invocation, print_json
from rebuttal.cli.picker import Picker
from rebuttal.cli.piped_input import unread_input
from rebuttal.model.request import Request
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service import start, vocabulary
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import settings_here
from rebuttal.text.words import clip
from rebuttal.views.result import dry_run
from rebuttal.views.state import plan


def start_from(call: Invocation, options: Options) -> int:
    """Asks a person at a terminal for what was left open, and begins."""
    args = call.args
    if not args.dry_run:
        refuse_a_sandbox()
    settings = settings_here(args.config)
    options = start.understood(options, settings)
    options = replace(options, warnings=options.warnings + unread_input(options))

    def prepare(options: Options) -> Request:
        return start.prepare(options, settings, call.install_extra, args.dry_run)

    if call.at_a_terminal and not args.dry_run:
        format = vocabulary.get_format(options.format or "")
        if format.topic_from_an_editor and not options.topic:
            options = replace(options, topic=topic_from_an_editor())
        seats_chosen = options.tools or settings.config.debaters
        if format.offers_seats and not (seats_chosen or args.yes or args.quiet):
            options = Picker(options, settings.installed, prepare).ask(call.program)
    return begin(call, prepare(options), settings)


def begin(call: Invocation, request: Request, settings: Settings) -> int:
    """Saves the run and drives it, or under --dry-run only shows it."""
    if not call.args.dry_run:
        return drive(call, start.create(request, call.args.runs_dir), settings, fresh=True)
    if call.args.json:
        context = getattr(call.args, "context", [])
        print_json(dry_run(request, settings.installed, context, vocabulary.saved_options()))
    else:
        print("\n".join(_dry_run_lines(request, settings)))
    return 0


def _dry_run_lines(request: Request, settings: Settings) -> list[str]:
    presentation = vocabulary.get_format(request.format).presentation
    lines = [f"Topic: {clip(request.topic, 2000)}", *plan(request, request.seats, presentation)]
    lines += request.notices
    lines += [
        f"Context: {item.title}, {len(item.text.encode()):,} bytes" for item in request.context
    ]
    lines.append(f"Installed: {', '.join(settings.installed) or 'none'}")
    lines += [f"Warning: {warning}" for warning in request.warnings]
    return [*lines, "This was a dry run: nothing was started."]
