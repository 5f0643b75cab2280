"""From what a door was asked for to a saved run that has not yet made a call."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.templates import Templates
from rebuttal.errors import UsageError
from rebuttal.formats import get_format
from rebuttal.model.request import JUDGE, Request, Seat
from rebuttal.request.build import build_request, understood
from rebuttal.request.defaults import completed
from rebuttal.request.options import Options
from rebuttal.request.runs_folder import runs_root
from rebuttal.request.settings import Settings
from rebuttal.service.tools import InstallExtra, bound_to, open_toolbox
from rebuttal.store import catalog
from rebuttal.text.redact import Redactor
from rebuttal.views.exports import ENDINGS_IN_WORDS, kind_of
from rebuttal.views.sarif import ONLY_FOR_A_CHANGE

__all__ = ["checked", "create", "prepare", "understood"]


def prepare(
    options: Options,
    settings: Settings,
    install_extra: InstallExtra | None = None,
    dry_run: bool = False,
) -> Request:
    """A request that can run in the settings' folder. Nothing is started or saved."""
    try:
        options = completed(understood(options, settings), settings)
        request = build_request(options, settings, settings.folder)
    except UsageError as error:
        # The cause may be a tool that an untrusted config defines.
        raise UsageError("\n".join([str(error), *settings.warnings])) from None
    request, _ = checked(request, settings, request.seats, install_extra, dry_run)
    return request


def checked(
    request: Request,
    settings: Settings,
    seats: Sequence[Seat],
    install_extra: InstallExtra | None = None,
    dry_run: bool = False,
) -> tuple[Request, Redactor]:
    """The request, once the `seats` that it will call are known to work, and what hides their keys.

    One that cannot is refused, or in a dry run only warned of.
    """
    settings = bound_to(request, settings)
    request = _within_what_is_allowed(request, seats, settings)
    refuse_an_unknown_ending(request)
    Templates(settings.prompts).check()

    toolbox = open_toolbox(settings, request.folder)
    warnings = []
    for tool, model in dict.fromkeys((seat.tool, seat.model) for seat in seats):
        try:
            toolbox.require(tool, model, None if dry_run else install_extra)
        except UsageError as error:
            if not dry_run:
                raise
            warnings.append(str(error))
    warnings += _kept_outside(request, seats, toolbox)
    warnings += toolbox.billing_warnings(seat.tool for seat in seats)
    request = replace(request, warnings=(*request.warnings, *warnings))
    return _without_the_seats_keys(request, toolbox), Redactor(toolbox.secrets)


def create(request: Request, runs_dir: str | Path | None) -> Path:
    """Saves a new run, and returns its folder."""
    return catalog.create(runs_root(runs_dir, request.folder, request.config), request)


def refuse_an_unknown_ending(request: Request) -> None:
    """What --output writes goes by the file's name."""
    if request.output and not kind_of(request.output, get_format(request.format).usual_export):
        raise UsageError(
            f"--output goes by the ending, and {request.output} has none of {ENDINGS_IN_WORDS}."
        )
    if kind_of(request.output or "") == "sarif" and not request.change:
        raise UsageError(ONLY_FOR_A_CHANGE)


def _within_what_is_allowed(request: Request, seats: Sequence[Seat], settings: Settings) -> Request:
    """A seat that is barred is refused in a dry run too, since no set-up would mend that."""
    for seat in seats:
        why = settings.allowance.why_not(seat.tool)
        if why:
            raise UsageError("\n".join([why, *settings.warnings]))
    spares = [seat for seat in request.spare_judges if not settings.allowance.why_not(seat.tool)]
    return replace(request, allow=settings.allowance.names, spare_judges=tuple(spares))


def _kept_outside(request: Request, seats: Sequence[Seat], toolbox: Toolbox) -> list[str]:
    if request.change and request.change.head:  # they sit in a copy without such files
        return []
    warnings = []
    for tool in dict.fromkeys(seat.tool for seat in seats if seat.role != JUDGE):
        path = toolbox.untrusted_code(tool, request.readable)
        if path:
            warnings.append(
                f"{tool} sits in an empty folder, because it would obey the project's {path}. "
                'Read that, then "debate trust".'
            )
    return warnings


def _without_the_seats_keys(request: Request, toolbox: Toolbox) -> Request:
    """A key that a seat takes from .env was not known when the request was redacted."""
    if not toolbox.secrets:
        return request
    redact = Redactor(toolbox.secrets)
    context = tuple(replace(item, text=redact(item.text)) for item in request.context)
    redacted = replace(request, topic=redact(request.topic), context=context)
    if redacted == request:
        return request
    warning = "The topic or context was changed: an API key in it was redacted."
    return replace(redacted, warnings=(*request.warnings, warning))
