"""Builds the request of a run that follows on from a finished one."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.formats import FOR_ASKING, get_format
from rebuttal.formats.shared.declaration import Format
from rebuttal.formats.shared.follow_on import as_played
from rebuttal.model.findings import Finding
from rebuttal.model.follow_on import FollowOn, Kind
from rebuttal.model.request import JUDGE, Request
from rebuttal.model.run import Run
from rebuttal.request.build import budgeted, with_tool_warnings
from rebuttal.request.documents import Documents
from rebuttal.request.follow_on_seats import seats_again
from rebuttal.request.follow_on_subject import Moved, change_now, last_read, plan_now
from rebuttal.request.options import Options
from rebuttal.request.outputs import output_path
from rebuttal.request.settings import Settings
from rebuttal.text.files import RAISE_THE_LIMIT
from rebuttal.text.redact import Redactor
from rebuttal.workspace.project import current_commit, project_top

MOST_ROUNDS = 5  # that may be added at once, where the format itself takes fewer
REVISE = "revise"  # the option of a format that has a revision


@dataclass(frozen=True, kw_only=True)
class Wish:
    """What the user wants of a finished run, beside the usual options."""

    kind: Kind
    message: str = ""
    dismiss: dict[str, str] = field(default_factory=dict)  # a reason for each objection's id
    revise: bool = False


def build_follow_on(
    run: Run, wish: Wish, options: Options, settings: Settings
) -> tuple[Request, list[Finding]]:
    """The request, and the earlier findings where they now are.

    What the run was about stays. What limited one command, such as a budget, is not taken over.
    """
    earlier, format = run.request, get_format(run.request.format)
    _refuse_what_the_format_lacks(run, format, wish, options)
    warnings, redact = list(settings.warnings), Redactor()
    documents = Documents(redact, lambda warning: warnings.append(redact(warning)))
    message = documents.redacted(wish.message.strip(), "The message")
    if len(message.encode()) > settings.config.limits.context:
        raise UsageError(f"The message is past the limit for context. {RAISE_THE_LIMIT}")
    follows = FollowOn(
        kind=wish.kind,
        generation=earlier.follows.generation + 1 if earlier.follows else 1,
        message=message,
        dismissed=tuple(wish.dismiss),
        last_read=last_read(run) if format.following.recheck else "",
    )
    folder = settings.folder
    if not os.path.isdir(earlier.folder):
        warnings.append(f"The run's folder, {earlier.folder}, is gone, so it went on in {folder}.")
    moved = _subject(run, follows, options, settings, documents)
    specs = [*options.tools, *([f"{JUDGE}={options.judge}"] if options.judge else [])]
    seats = seats_again(run, format, specs, settings.tools, documents)
    keeps_its_judge = all(
        seat.spec == run.seats[JUDGE].spec for seat in seats if seat.role == JUDGE
    )
    inputs = tuple(dict.fromkeys([*earlier.inputs, *documents.paths]))

    request = replace(
        earlier,
        parent=run.id,
        follows=replace(follows, since=moved.since),
        seats=tuple(seats),
        spare_judges=earlier.spare_judges if keeps_its_judge and not options.judge else (),
        rounds=options.rounds or 1,
        rounds_given=True,
        both_orders=earlier.effort != "low",
        options=earlier.options | ({REVISE: wish.revise} if format.following.revise else {}),
        folder=folder,
        project=earlier.project if folder == earlier.folder else project_top(folder),
        commit=current_commit(folder) if follows.rechecks else earlier.commit,
        context=moved.context,
        change=moved.change,
        inputs=inputs,
        output=options.output and output_path(options.output, inputs),
        comment=False,
        no_questions=options.no_questions or earlier.format == FOR_ASKING,
        on_failure=options.on_failure or "stop",
        fail_on=options.fail_on,
        fail_at=options.fail_at,
        max_calls=options.max_calls,
        max_minutes=options.max_minutes,
        max_cost=options.max_cost,
        config=options.config,
        notices=(),
        warnings=tuple(dict.fromkeys([*warnings, *options.warnings])),
    )
    request = with_tool_warnings(request, settings)
    return budgeted(request, as_played(format, request)), moved.findings


def _subject(
    run: Run, follows: FollowOn, options: Options, settings: Settings, documents: Documents
) -> Moved:
    change, folder, limit = run.request.change, settings.folder, settings.config.limits.context
    if not follows.rechecks:
        return Moved(run.request.context, "", run.verdict.findings if run.verdict else [], change)
    if change is None:
        return plan_now(run, options.plan, folder, limit, documents)
    if options.plan and change.target.kind != "patch":
        raise UsageError(f"{run.id} is a review of {change.summary}, so it takes no file.")
    if change.target.kind == "patch":
        name = _patch_file(options.plan, change.target.name, folder)
        change = replace(change, target=replace(change.target, name=name))
        documents.note(name)
    return change_now(run, change, folder, limit, Path(options.runs_dir or ""), documents)


def _patch_file(given: str | None, earlier: str, folder: str) -> str:
    if given:
        return os.path.abspath(given)
    return earlier if earlier == "-" else os.path.join(folder, earlier)


def _refuse_what_the_format_lacks(run: Run, format: Format, wish: Wish, options: Options) -> None:
    what = f"{run.id} is a run of the {run.request.format} format"
    if wish.kind in ("recheck", "probes") and not format.following.recheck:
        raise UsageError(
            f"{what}, and only the review of a change or a plan can be rechecked. "
            f'To tell it something new: debate reopen {run.id} "MESSAGE"'
        )
    if wish.revise and not format.following.revise:
        raise UsageError(f"{what}, and --revise is for the review of a plan.")
    if format.judge == "nobody" and (options.judge or wish.kind == "ruling"):
        raise UsageError(f"{what}, which has no judge. Give a message, for one more round.")
    if (options.fail_on or options.fail_at) and not format.has_outcome:
        raise UsageError(f"{what}, which has no outcome for --fail-on or --fail-at to test.")
    most = max(MOST_ROUNDS, format.rounds.most)
    if options.rounds is not None and not 1 <= options.rounds <= most:
        raise UsageError(f"{what}, which takes 1 to {most} more rounds, not {options.rounds}.")
