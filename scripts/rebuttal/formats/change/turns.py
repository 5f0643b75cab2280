"""The reviewers' turns in a run that follows on from a review."""

from typing import Any

from rebuttal.engine.debate import Debate
from rebuttal.formats.change.options import FOCUS
from rebuttal.formats.shared.following import new_key, new_objections, next_round
from rebuttal.model.events import Turn


async def another_round(debate: Debate, number: int) -> None:
    """Each reviewer weighs the findings again, and the others check whatever it adds."""
    # A finding that the reviewers agreed on may be disputed now, as well as an open one.
    objections = debate.ledger.objections.values()
    live = [each for each in objections if each.status == "open" or each.may_be_reconsidered]
    turns = []
    for seat in debate.sides:
        turn = debate.turn(
            new_key(debate, f"r{number}", seat),
            seat,
            "following/review_again",
            sees=debate.said,
            round=next_round(debate) + number - 1,
            stage=f"reopened, round {number}",
            focus=FOCUS.of(debate.request),
            own=[each.id for each in live if each.owner == seat.role],
            theirs=[each.id for each in live if each.owner != seat.role],
        )
        turns.append(turn)
    await check_what_is_new(debate, f"check{number}", await debate.together(*turns))


async def check_what_is_new(debate: Debate, name: str, read: list[Turn], **values: Any) -> None:
    """The usual check, of only the objections that were raised in `read`."""
    keys = {turn.key for turn in read}
    raised = [each for each in new_objections(debate) if each.history[0].turn in keys]
    new = [each for each in raised if each.status == "open"]
    turns = []
    for seat in debate.sides:
        if any(each.owner != seat.role for each in new):
            turn = debate.turn(
                new_key(debate, name, seat),
                seat,
                "following/only_new",
                sees=read,
                round=read[0].round,
                stage="check of what is new",
                task_from="change/check.j2",
                new=[each.id for each in new],
                focus=FOCUS.of(debate.request),
                **values,
            )
            turns.append(turn)
    await debate.together(*turns)
