"""Has the strategist edit a copy of the plan to meet what it conceded. The user's file is never touched."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from rebuttal.engine.debate import Debate
from rebuttal.engine.shapes import Shape
from rebuttal.request.model import STRATEGIST
from rebuttal.runs.records import Json, Turn
from rebuttal.text.prose import clip

PLAN = "revised_plan.md"
DIFF = "revised_plan.diff"


@dataclass
class Edit:
    objection: str
    old_text: str
    new_text: str


@dataclass
class Edits:
    edits: list[Edit]


async def revise(debate: Debate, sees: Sequence[Turn]) -> Json:
    """The `files` to save, the `edits` with their fates, and the lines of the `report`."""
    conceded = [each.id for each in debate.ledger.where(lambda each: each.status == "conceded")]
    if not conceded or any(each["role"] == STRATEGIST for each in debate.run.skipped.values()):
        why = "dropped out" if conceded else "conceded nothing"
        return {"files": {}, "edits": [], "report": [f"The strategist {why}, so the plan was not revised."]}
    turn = await debate.turn(
        "revise/strategist",
        debate.seat(STRATEGIST),
        "review/revise",
        sees=sees,
        schema=Shape(Edits),
        stage="revision",
        conceded=conceded,
    )
    plan = next(item for item in debate.request.context if item.kind == "plan")
    return debate.step("revision", lambda: apply_edits(plan.name, plan.text, (turn.data or {})["edits"]))


def apply_edits(name: str, plan: str, edits: list[Json]) -> Json:
    """An edit applies where its old text stands exactly once. One with no old text is added at the end."""
    text, fates, report = plan, [], []
    for edit in edits:
        old, new = edit["old_text"], edit["new_text"]
        places = text.count(old) if old else 1
        fates.append(edit | {"applied": places == 1})
        if places == 1:
            text = text.replace(old, new) if old else f"{text.rstrip()}\n\n{new.strip()}\n"
        else:
            why = f"stands in {places} places" if places else "is not in the plan"
            report.append(f"Not applied, for {edit['objection']}: “{clip(old, 80)}” {why}. Meant to read: {new}")
    before, after = ([f"{line}\n" for line in each.removesuffix("\n").split("\n")] for each in (plan, text))
    diff = "".join(difflib.unified_diff(before, after, f"a/{name}", f"b/{name}"))
    applied = f"{sum(fate['applied'] for fate in fates)} of {len(edits)} edits were applied to a copy of the plan."
    return {"files": {PLAN: text, DIFF: diff}, "edits": fates, "report": [applied, *report]}
