"""`reopen` and `recheck`: from a finished run to a new one, which has not yet made a call."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.errors import NoRuns, UsageError
from rebuttal.formats import all_formats, get_format
from rebuttal.model.events import Inheritance
from rebuttal.model.follow_on import Kind
from rebuttal.model.request import JUDGE, Request, Seat
from rebuttal.model.run import Run
from rebuttal.request.defaults import completed
from rebuttal.request.follow_on import Wish, build_follow_on
from rebuttal.request.options import Options
from rebuttal.request.runs_folder import runs_root
from rebuttal.request.settings import Settings
from rebuttal.service import history, start
from rebuttal.service.inheritance import dismissals, inheritance_from
from rebuttal.service.tools import InstallExtra
from rebuttal.store import catalog
from rebuttal.views.next_steps import Commands


@dataclass(frozen=True)
class Sequel:
    """A follow-on run that can begin. Nothing is started or saved."""

    request: Request
    inheritance: Inheritance


def reopen(
    folder: Path,
    options: Options,
    settings: Settings,
    *,
    message: str = "",
    dismiss: Mapping[str, str] | None = None,
    revise: bool = False,
    install_extra: InstallExtra | None = None,
    dry_run: bool = False,
) -> Sequel:
    """More rounds; or, with no message, only a new ruling or only the revision."""
    run = finished(folder)
    kind: Kind
    if message.strip() or options.rounds is not None or (options.tools and not revise):
        kind = "rounds"
    elif options.judge or dismiss:
        kind = "ruling"
    elif revise:
        kind = "revision"
    else:
        raise UsageError(
            f'Say what is new: debate reopen {run.id} "Traffic will triple in March". '
            "Or ask for more --rounds, another --judge or, of a plan review, --revise."
        )
    wish = Wish(kind=kind, message=message, dismiss=dict(dismiss or {}), revise=revise)
    return _prepare(run, wish, options, settings, install_extra, dry_run)


def recheck(
    folder: Path,
    options: Options,
    settings: Settings,
    *,
    probes_only: bool = False,
    dismiss: Mapping[str, str] | None = None,
    install_extra: InstallExtra | None = None,
    dry_run: bool = False,
) -> Sequel:
    """Reads a review's change or plan as it is now. `options.plan` names another file for it."""
    if probes_only and (options.tools or options.judge):
        raise UsageError("--probes-only calls no model, so it takes neither --tools nor --judge.")
    wish = Wish(kind="probes" if probes_only else "recheck", dismiss=dict(dismiss or {}))
    return _prepare(finished(folder), wish, options, settings, install_extra, dry_run)


def create(sequel: Sequel, runs_dir: str | Path | None) -> Path:
    """Saves the new run, and returns its folder."""
    request = sequel.request
    root = runs_root(runs_dir, request.folder, request.config)
    return catalog.create(root, request, sequel.inheritance)


def latest_review(runs_dir: history.RunsDir, folder: str | None = None) -> Path:
    """The folder of this project's latest run that can be rechecked."""
    names = [name for name, format in all_formats().items() if format.following.recheck]
    for summary in history.summaries(runs_dir, folder=folder):
        if summary.format in names:
            return history.runs_root(runs_dir, folder) / summary.id
    raise NoRuns('This project has no review to recheck. "debate review" starts one.')


def finished(folder: Path, commands: Commands | None = None) -> Run:
    """The run in a folder. One with no verdict yet is refused, with the way to finish it."""
    run = history.load(folder)
    if run.request.scripted:
        raise UsageError(f"{run.id} is the demo, whose script has ended. Start a run of your own.")
    if run.verdict is None:
        commands = commands or Commands()
        steps = [] if run.state != "needs_input" else commands.next(run)
        waits = f" It waits for your answer: {steps[0]}" if steps else ""
        raise UsageError(
            f"{run.id} has no verdict yet, so there is nothing to follow on from. "
            f"Finish it first: {commands.on(run, 'resume')}\n{waits}".strip()
        )
    return run


def _prepare(
    run: Run,
    wish: Wish,
    options: Options,
    settings: Settings,
    install_extra: InstallExtra | None,
    dry_run: bool,
) -> Sequel:
    options = completed(replace(options, format=run.request.format), settings)
    wish = replace(wish, dismiss=dismissals(run, wish.dismiss))
    request, findings = build_follow_on(run, wish, options, settings)
    request, redact = start.checked(
        request, settings, _to_be_called(request), install_extra, dry_run
    )
    assert request.follows and run.verdict
    follows = request.follows
    follows = replace(follows, message=redact(follows.message), since=redact(follows.since))
    reasons = {id: redact(reason) for id, reason in wish.dismiss.items()}
    inheritance = inheritance_from(run, follows.message, reasons)
    verdict = replace(run.verdict, findings=findings)
    return Sequel(replace(request, follows=follows), replace(inheritance, verdict=verdict))


def _to_be_called(request: Request) -> list[Seat]:
    """Only these need be installed and allowed."""
    format, kind = get_format(request.format), request.follows and request.follows.kind
    if not request.most_calls:
        return []
    if kind == "revision":
        return [seat for seat in request.seats if seat.role == format.defender]
    if kind == "ruling":
        roles = (JUDGE, format.defender) if request.options.get("revise") else (JUDGE,)
        return [seat for seat in request.seats if seat.role in roles]
    return list(request.seats)
