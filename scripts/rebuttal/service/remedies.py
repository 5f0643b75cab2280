"""What `resume` must be given, where alone it would only fail again."""

from rebuttal.errors import UsageError
from rebuttal.model.request import JUDGE, Seat
from rebuttal.model.run import Run
from rebuttal.request.settings import Settings
from rebuttal.service.tools import open_toolbox, settings_for

# The failures that another try does not mend. Whether a tool is missing is looked up afresh.
LASTING = ("quota", "login", "version", "model", "too_large")


def flags_to_go_on(run: Run, config: str | None = None) -> list[str]:
    """Flags for `resume`. None where it works alone, or where no flag would help."""
    flags = []
    if run.failure and run.failure.kind == "budget":
        flags += ["--max-calls", str(run.usage.calls + max(run.request.most_calls, 1))]
    try:
        settings = settings_for(run, config)
    except UsageError:  # `resume` will name the fault in the config
        return flags
    flags += _replacements(run, settings)
    return [*flags, "--config", config] if flags and config else flags


def _replacements(run: Run, settings: Settings) -> list[str]:
    """Gives each seat that cannot speak to a tool that can, by choice one that has no seat."""
    stuck = []
    for seat in _seats_to_come(run):
        spares = run.request.spare_judges if seat.role == JUDGE else ()
        if not any(_can_speak(run, settings, each.tool, each.model) for each in (seat, *spares)):
            stuck.append(seat)
    if not stuck:
        return []
    usable = [tool for tool in settings.pickable if _can_speak(run, settings, tool, None)]
    if not usable:
        return []

    seated = {seat.role: seat.tool for seat in run.seats.values()}
    flags = []
    for seat in stuck:
        seated[seat.role] = min(usable, key=lambda tool: _conflict(tool, seated))
        sits_once = [each.tool for each in run.seats.values()].count(seat.tool) == 1
        flags += ["--replace", f"{seat.tool if sits_once else seat.role}={seated[seat.role]}"]
    return flags


def _seats_to_come(run: Run) -> list[Seat]:
    """Once the judge has been called, the debaters keep their names."""
    if any(attempt.role == JUDGE for attempt in run.failed_tries.values()):
        failed = {attempt.role for attempt in run.failed_tries.values()}
        return [seat for seat in run.seats.values() if seat.role in failed]
    return list(run.seats.values())


def _can_speak(run: Run, settings: Settings, tool: str, model: str | None) -> bool:
    if tool in run.failed_tries and run.failed_tries[tool].kind in LASTING:
        return False
    try:
        open_toolbox(settings, run.request.folder).require(tool, model)
    except UsageError:
        return False
    return True


def _conflict(tool: str, seated: dict[str, str]) -> tuple[int, bool]:
    """How ill a tool suits one more seat: by the seats that it has, and by whether it judges."""
    return list(seated.values()).count(tool), seated.get(JUDGE) != tool
