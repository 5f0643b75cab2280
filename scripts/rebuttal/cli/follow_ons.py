"""What `reopen` and `recheck` share: their flags, and the start of the new run."""

from pathlib import Path

from rebuttal.cli.driving import drive
from rebuttal.cli.invocation import Invocation
from rebuttal.cli.new_runs import begin
from rebuttal.errors import UsageError
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service import follow_on
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import settings_for


def settings_of(call: Invocation, folder: Path) -> Settings:
    """Today's settings for the finished run in `folder`."""
    return settings_for(follow_on.finished(folder, call.commands_for(folder)), call.args.config)


def options_of(call: Invocation) -> Options:
    """The flags that any follow-on run takes."""
    args = call.args
    specs = ",".join(args.tools).split(",")
    return Options(
        tools=[spec.strip() for spec in specs if spec.strip()],
        judge=args.judge,
        no_questions=args.no_questions,
        unattended=not args.host and not call.at_a_terminal,
        on_failure=args.on_failure,
        fail_on=args.fail_on,
        fail_at=args.fail_at,
        max_calls=args.max_calls,
        max_minutes=args.max_minutes,
        max_cost=args.max_cost,
        output=from_here(args.output),
        runs_dir=from_here(args.runs_dir),
    )


def from_here(path: str | None) -> str | None:
    """A path that the user typed starts where they are, which need not be where the run began."""
    if not path or path == "-":
        return path
    return str(Path(path).expanduser().absolute())


def dismissed_by(call: Invocation) -> dict[str, str]:
    """The reason for each id. `O1,O3=REASON` gives two the same one."""
    reasons = {}
    for value in call.args.dismiss:
        ids, _, reason = value.partition("=")
        for id in ids.split(","):
            reasons[id.strip()] = reason
    if any(" " in id for id in reasons):
        raise UsageError('--dismiss takes ID=REASON, as in --dismiss O3="It is intended".')
    return reasons


def begin_sequel(call: Invocation, sequel: follow_on.Sequel, settings: Settings) -> int:
    """Saves the new run and drives it, or under --dry-run only shows it."""
    if call.args.dry_run:
        return begin(call, sequel.request, settings)
    if sequel.request.most_calls:
        refuse_a_sandbox()
    folder = follow_on.create(sequel, from_here(call.args.runs_dir))
    return drive(call, folder, settings, fresh=True)
