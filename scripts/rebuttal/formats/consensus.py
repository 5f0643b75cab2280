"""Two peers form a hypothesis alone, then take turns until one confirms the other's conclusion."""

from rebuttal.engine.debate import Debate
from rebuttal.engine.markers import same_words
from rebuttal.formats import Format, go_on, latest
from rebuttal.runs.records import Turn, Verdict

MORE = 5
NO_AGREEMENT = "No agreement reached"


def proposed(turn: Turn) -> str:
    marker = turn.marker("agreed")
    return marker.text if marker else ""


def agreement(said: list[Turn]) -> str:
    """The conclusion that the last turn confirms. The two openings are blind, so neither confirms anything."""
    if len(said) < 3 or not (offer := proposed(said[-2])) or said[-1].marker("object"):
        return ""
    repeated = same_words(proposed(said[-1])) == same_words(offer)
    return offer if said[-1].marker("confirm") or repeated else ""


async def argue(debate: Debate) -> str:
    sides, said, limit = debate.sides, debate.said, debate.request.rounds
    await debate.together(
        *(
            debate.turn(f"m{number}/{seat.role}", seat, "consensus/opening", round=number, stage=f"message {number}")
            for number, seat in enumerate(sides, 1)
        )
    )
    while not agreement(said):
        if len(said) >= limit:
            question = f"No agreement after {limit} messages. Go on for {MORE} more? Any other answer guides them."
            if not go_on(debate, f"more/{limit}", question, terminal_only=True):
                return f"the limit of {limit} messages was reached"
            limit += MORE
        number, seat, offer = len(said) + 1, sides[len(said) % 2], proposed(said[-1])
        template = "consensus/confirm" if offer else "consensus/turn"
        await debate.turn(
            f"m{number}/{seat.role}", seat, template, sees=said, round=number, stage=f"message {number}", offer=offer
        )
    return "both sides confirmed one conclusion"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    if conclusion := agreement(said):
        reasoning = (
            f"{debate.run.name(said[-2].role)} proposed this, and {debate.run.name(said[-1].role)} confirmed it."
        )
        return Verdict(conclusion, conclusion, reasoning, agreements=[conclusion])
    positions = [{"side": turn.role, "position": turn.text} for turn in latest(said)]
    return Verdict(
        NO_AGREEMENT,
        NO_AGREEMENT,
        "Neither side confirmed a conclusion of the other's.",
        disagreements=[{"point": "Their last positions", "positions": positions}],
    )


FORMAT = Format(
    argue,
    conclude,
    roles=("a", "b"),
    rounds=(10, 2, 100),
    arguing_calls=lambda request: request.rounds,
    verdict_calls=lambda request: 0,
    judge="nobody",
)
