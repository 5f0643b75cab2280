"""What a marker that code could not apply does to the outcome of a review."""

from rebuttal.model.doubts import listed
from rebuttal.model.run import Run
from rebuttal.model.verdict import Outcome


def lowered_for_doubts(outcome: Outcome, run: Run) -> tuple[Outcome, list[str]]:
    """Nothing is plainly approved while such a line is unresolved. Also gives a note of why."""
    if outcome != "APPROVED" or not run.doubts:
        return outcome, []
    notes = ["Code lowered APPROVED to CONDITIONAL, because it could not apply every marker."]
    for role, doubts in run.doubts.items():
        notes.append(f"Read what {run.name(role)} meant by {listed(doubts)}.")
    return "CONDITIONAL", notes
