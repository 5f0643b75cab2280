"""What every seat of a follow-on run is told about the run before it."""

from collections.abc import Callable

from rebuttal.engine.templates import Templates
from rebuttal.model.request import JUDGE, Seat
from rebuttal.model.run import Run


def recap(run: Run, seat: Seat, templates: Templates, mask: Callable[[str], str]) -> str:
    """The end of a prompt. `mask` hides the tools' names, which a verdict has."""
    follows, earlier = run.request.follows, run.inheritance.verdict
    if follows is None or earlier is None:
        return ""
    dismissed = []
    for each in run.objections.values():
        if each.status == "dismissed":
            dismissed.append({"id": each.id, "title": mask(each.title), "reason": each.last.note})
    # A judge who was asked only for a new ruling is to give it unswayed.
    is_reopened = follows.kind == "rounds" and run.verdict is None
    if not (is_reopened or dismissed):
        return ""
    return "\n" + templates.render(
        "following/recap",
        reopened=is_reopened,
        verdict=mask(earlier.final_judgment),
        why=mask(earlier.reasoning),
        has_message=bool(follows.message),
        judges=seat.role == JUDGE,
        dismissed=dismissed,
    )
