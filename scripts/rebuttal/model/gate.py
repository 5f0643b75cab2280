"""Whether a finished run fails the gate that --fail-on or --fail-at set."""

from rebuttal.model.objections import SEVERITIES
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict

FAILING_OUTCOMES = {"blocked": ("BLOCKED",), "conditional": ("BLOCKED", "CONDITIONAL")}
STANDING = ("open", "conceded", "escalated")  # a fault that its author admits is still a fault


def fails_its_gate(run: Run) -> bool:
    """Either flag is enough to fail it."""
    request, verdict = run.request, run.verdict
    if verdict is None:
        return False
    if request.fail_on and verdict.outcome in FAILING_OUTCOMES[request.fail_on]:
        return True
    if request.fail_at is None:
        return False
    failing = SEVERITIES[: SEVERITIES.index(request.fail_at) + 1]
    return any(severity in failing for severity in _severities_that_stand(run, verdict))


def _severities_that_stand(run: Run, verdict: Verdict) -> list[str]:
    if run.request.change:
        return [each.severity for each in verdict.findings if each.status == "confirmed"]
    return [each.severity for each in run.objections.values() if each.status in STANDING]
