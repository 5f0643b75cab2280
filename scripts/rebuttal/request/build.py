"""Builds a request. Whatever is wrong with one is refused here, before any call."""

import os
from dataclasses import replace

from rebuttal import formats
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats.shared.declaration import Format
from rebuttal.model.request import EFFORTS, Request, Seat
from rebuttal.request import stances
from rebuttal.request.choices import Choices
from rebuttal.request.documents import Documents
from rebuttal.request.options import Options
from rebuttal.request.outputs import output_path
from rebuttal.request.seating import Seating, labelled
from rebuttal.request.settings import Settings
from rebuttal.request.subject import read_subject
from rebuttal.request.understanding import understood
from rebuttal.text.redact import Redactor
from rebuttal.workspace.project import current_commit, project_top

__all__ = ["build_request", "understood"]


def build_request(options: Options, settings: Settings, folder: str) -> Request:
    """The request that `options` make in `folder`."""
    options = understood(options, settings)
    name, config = options.format or formats.USUAL, settings.config
    format = formats.get_format(name)
    effort = options.effort or config.effort or format.effort
    if effort not in EFFORTS:
        raise UsageError(f'There is no effort "{effort}". {did_you_mean(effort, EFFORTS)}')
    stances.check(name, options.stances)
    choices = Choices(options, config, name, format)

    warnings = list(settings.warnings)
    redact = Redactor()
    documents = Documents(redact, lambda warning: warnings.append(redact(warning)))
    for warning in options.warnings + choices.warnings:
        documents.warn(warning)
    for path in filter(None, [*settings.files, options.request_file]):
        documents.note(path)
    subject = read_subject(options, format, folder, config, documents)
    instructions = documents.read(options.system_prompt_file) if options.system_prompt_file else ""

    seating = Seating(options, format, choices, settings.for_files(documents.paths))
    material = "\n".join([subject.material, *options.stances])
    debaters = labelled(_debaters(seating, format, choices, documents), material)
    judges = seating.judges(debaters)

    request = Request(
        format=name,
        topic=subject.topic,
        seats=(*debaters, *judges[:1]),
        spare_judges=tuple(judges) if len(judges) > 1 else (),
        rounds=choices.rounds,
        rounds_given=options.rounds is not None or config.rounds is not None,
        own_rounds_given=choices.own_rounds_given,
        effort=effort,
        both_orders=effort != "low",
        options={each.name: each.among(choices.own) for each in format.options if each.is_saved},
        folder=folder,
        project=project_top(folder),
        commit=current_commit(folder),
        change=subject.change,
        comment=options.comment,
        context=tuple(subject.context),
        instructions=instructions,
        inputs=tuple(documents.paths),
        output=options.output and output_path(options.output, documents.paths),
        no_repo=options.no_repo or "none" in options.context,
        web=options.web,
        no_questions=options.no_questions,
        on_failure=options.on_failure or "stop",
        fail_on=options.fail_on,
        fail_at=options.fail_at,
        max_calls=options.max_calls,
        max_minutes=options.max_minutes,
        max_cost=options.max_cost,
        temperature=options.temperature,
        config=options.config and os.path.abspath(os.path.expanduser(options.config)),
        notices=tuple(seating.notices),
        warnings=(*warnings, *seating.warnings),
    )
    request = replace(request, probes=_runs_probes(options, format, request))
    return budgeted(with_tool_warnings(request, settings), format)


def _debaters(
    seating: Seating, format: Format, choices: Choices, documents: Documents
) -> list[Seat]:
    """The sides with their briefs and stances, then any defender."""
    sides = seating.sides()
    briefs = format.briefs([seat.role for seat in sides], choices.own, documents)
    seats = []
    for seat, brief in zip(sides, briefs, strict=True):
        brief = documents.redacted(brief, f"The brief of {seat.role}")
        stance = documents.redacted(seat.stance, f"The stance of {seat.role}")
        seats.append(replace(seat, brief=brief, stance=stance))
    if format.defender:
        seats.append(seating.defender(format.defender, sides))
    return seats


def _runs_probes(options: Options, format: Format, request: Request) -> bool:
    """A pull request may be a stranger's code, which is run only when the user asks."""
    if options.probes is not None:
        return options.probes
    is_a_pull_request = request.change is not None and request.change.target.kind == "pr"
    return format.probes and not is_a_pull_request and not request.no_repo


def with_tool_warnings(request: Request, settings: Settings) -> Request:
    """Adds a warning for each setting that a seated tool cannot honour."""
    names = dict.fromkeys(seat.tool for seat in request.seats)
    tools = [settings.tools[name] for name in names if name in settings.tools]
    warnings = list(request.warnings)
    unseen = ", ".join(tool.name for tool in tools if not tool.reports_cost)
    if request.max_cost and unseen:
        warnings.append(f"--max-cost cannot see what {unseen} may spend: no cost is reported.")
    deaf = ", ".join(tool.name for tool in tools if not tool.takes_temperature)
    if request.temperature is not None and deaf:
        warnings.append(f"The temperature does not apply to {deaf}: there is no such setting.")
    return replace(request, warnings=tuple(warnings))


def budgeted(request: Request, format: Format) -> Request:
    """Counts the most calls. A small budget gives up the second ruling before it is refused."""
    budget = request.max_calls
    openings = min(len(request.debaters), format.arguing_calls(request))
    if budget and budget < openings + format.verdict_calls(request):
        warning = f"With {budget} calls the judge rules in one order only."
        request = replace(request, both_orders=False, warnings=(*request.warnings, warning))
        least = openings + format.verdict_calls(request)
        if budget < least:
            raise UsageError(
                f"--max-calls {budget} cannot pay for a turn each and a verdict. "
                f"Give at least {least}, there or as max_calls in the config."
            )
    most = format.arguing_calls(request) + format.verdict_calls(request)
    return replace(request, most_calls=min(most, budget or most))
