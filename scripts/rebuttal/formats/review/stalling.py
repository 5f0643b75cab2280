"""When more rounds of a plan review would only repeat the last one.

A phase whose rounds the user has set never stalls.
"""

from rebuttal.engine.debate import Debate
from rebuttal.formats.review.options import CRITIC_ROUNDS, STRATEGIST_ROUNDS
from rebuttal.formats.shared.turns import tried_to_object
from rebuttal.model.events import Turn
from rebuttal.model.objections import Objection

ENOUGH_MAINTAINS = 2


def critics_have_stalled(debate: Debate, turns: list[Turn]) -> bool:
    """Whether a round raised and withdrew nothing.

    Critics who argue without markers leave the ledger empty, and it then shows nothing.
    """
    objections = debate.ledger.objections.values()
    if CRITIC_ROUNDS.was_given(debate.request) or not objections:
        return False
    keys = {turn.key for turn in turns}
    for objection in objections:
        changes = objection.moves("raise") + objection.moves("withdraw")
        if any(move.turn in keys for move in changes):
            return False
    return not any(tried_to_object(turn) for turn in turns)


def defence_has_stalled(debate: Debate, attack: Turn) -> bool:
    """Whether the winning critic has now maintained every open objection twice."""
    still_open = debate.ledger.open
    if STRATEGIST_ROUNDS.was_given(debate.request) or not still_open or tried_to_object(attack):
        return False
    return all(_times_maintained(each) >= ENOUGH_MAINTAINS for each in still_open)


def _times_maintained(objection: Objection) -> int:
    """What the critics said among themselves does not count, since nobody had answered yet."""
    return sum(move.turn.startswith("defence") for move in objection.moves("maintain"))
