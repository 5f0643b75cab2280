"""Has the strategist edit a copy of the plan. The user's file is never touched."""

import difflib
from dataclasses import dataclass, field, replace

from rebuttal.engine.debate import Debate
from rebuttal.engine.schemas import Form, Schema
from rebuttal.formats.review.options import STRATEGIST
from rebuttal.model.request import Context, Request
from rebuttal.model.verdict import Verdict
from rebuttal.text.words import clip


class Edit(Form):
    """One replacement, which meets one objection. With no old text it is added at the end."""

    objection: str
    old_text: str
    new_text: str


class Edits(Form):
    """The strategist's reply."""

    edits: list[Edit]


@dataclass(frozen=True)
class Revision:
    """What came of the edits, as it is recorded."""

    report: list[str]
    files: dict[str, str] = field(default_factory=dict)
    edits: list[dict[str, object]] = field(default_factory=list)  # each with `applied`


def plan_of(request: Request) -> Context:
    """The plan under review."""
    return next(item for item in request.context if item.kind == "plan")


async def with_a_revision(debate: Debate, verdict: Verdict) -> Verdict:
    """The verdict, with a plan in which its actions have been taken."""
    revision = await _revise(debate, verdict)
    return replace(
        verdict,
        files=revision.files,
        sections=verdict.sections | {"Revision": revision.report},
        details=verdict.details | {"edits": revision.edits},
    )


async def _revise(debate: Debate, verdict: Verdict) -> Revision:
    actions = verdict.details.get("actions")
    if not actions and debate.ends_early("revision"):
        return Revision(["The verdict asks for no change, so the plan was not revised."])
    if STRATEGIST in debate.dropped_out:
        return Revision(["The strategist dropped out, so the plan was not revised."])
    objections = debate.ledger.objections.values()
    turn = await debate.turn(
        "revise/strategist",
        debate.seat(STRATEGIST),
        "review/revise",
        sees=[turn for turn in debate.said if turn.role == STRATEGIST],
        schema=Schema(Edits),
        stage="revision",
        actions=actions,
        conceded=[each.id for each in objections if each.status == "conceded"],  # for overrides
    )
    edits = Edits.model_validate(turn.data).edits
    return debate.step("revision", Revision, lambda: _apply(plan_of(debate.request), edits))


def _apply(plan: Context, edits: list[Edit]) -> Revision:
    """An edit applies only where its old text stands exactly once."""
    text, fates, misses = plan.text, [], []
    for edit in edits:
        places = text.count(edit.old_text) if edit.old_text else 1
        fates.append(edit.model_dump() | {"applied": places == 1})
        if not edit.old_text:
            text = f"{text.rstrip()}\n\n{edit.new_text.strip()}\n"
        elif places == 1:
            text = text.replace(edit.old_text, edit.new_text)
        else:
            why = f"stands in {places} places" if places else "is not in the plan"
            misses.append(
                f"Not applied, for {edit.objection}: “{clip(edit.old_text, 80)}” {why}. "
                f"Meant to read: {edit.new_text}"
            )
    applied = len(edits) - len(misses)
    diff = difflib.unified_diff(_lines(plan.text), _lines(text), f"a/{plan.name}", f"b/{plan.name}")
    return Revision(
        report=[f"{applied} of {len(edits)} edits were applied to a copy of the plan.", *misses],
        files={"revised_plan.md": text, "revised_plan.diff": "".join(diff)},
        edits=fates,
    )


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
