"""The hook's two messages: the plan that the host is about to offer, and our denial of it."""

import json

from pydantic import AliasPath, BaseModel, Field, ValidationError

from rebuttal.errors import UsageError
from rebuttal.model.run import Run
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import clip

OFFERS_A_PLAN = "ExitPlanMode"
LONGEST_LINE = 600  # characters
ROOM_FOR_THE_REVIEW = 8000  # the host cuts a hook's text at 10,000 characters
INSTRUCTION = (
    "The reviewers are other models, and may be wrong. Check each point, change the plan where it "
    f"holds, and call {OFFERS_A_PLAN} again: the plan will not be reviewed a second time. Tell "
    "the user what the review changed, and which points you rejected."
)


class Offer(BaseModel):
    """What the host tells the hook."""

    tool_name: str = OFFERS_A_PLAN
    plan: str = Field("", validation_alias=AliasPath("tool_input", "plan"))
    cwd: str = "."
    session_id: str = ""
    prompt_id: str = ""  # a host that sends none gets one review for its whole session

    @property
    def prompt(self) -> str:
        """What tells this user prompt from every other."""
        return f"{self.session_id}/{self.prompt_id}"


def read_offer(message: bytes) -> Offer | None:
    """None for any other tool's call, which a host that ignores our matcher might send."""
    try:
        offer = Offer.model_validate_json(message)
    except ValidationError as error:
        raise UsageError(f"The hook's input is not valid: {error.errors()[0]['msg']}.") from None
    return offer if offer.tool_name == OFFERS_A_PLAN else None


def denial(run: Run, verdict: Verdict) -> str:
    """The answer that sends the plan back to the model."""
    heading = (
        "The user has turned on Rebuttal's plan gate, which had this plan reviewed before they "
        f"see it. The outcome is {verdict.outcome}."
    )
    review = "\n".join(_review(run, verdict))
    if len(review) > ROOM_FOR_THE_REVIEW:
        whole_lines, _, _ = review[:ROOM_FOR_THE_REVIEW].rpartition("\n")
        review = f"{whole_lines}\n… The rest is in the transcript."
    reason = "\n\n".join([heading, review, f"Transcript: {run.transcript}", INSTRUCTION])
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }
    return json.dumps({"hookSpecificOutput": decision})


def _review(run: Run, verdict: Verdict) -> list[str]:
    objections = []
    for each in run.objections.values():
        if each.status in ("open", "conceded", "escalated"):
            objections.append(f"{each.id} ({each.severity}, {each.status}): {each.title}")
    sections = {
        "Actions": _actions(verdict),
        "Objections that stand": objections,
        "For the user to decide": verdict.unresolved,
    }
    lines = [clip(verdict.recommendation, LONGEST_LINE)]
    for title, items in sections.items():
        if items:
            lines += ["", f"{title}:", *(f"- {clip(item, LONGEST_LINE)}" for item in items)]
    return lines


def _actions(verdict: Verdict) -> list[str]:
    match verdict.details:
        case {"actions": list(actions)}:
            return [f"{each['priority']}: {each['action']}" for each in actions]
    return []
