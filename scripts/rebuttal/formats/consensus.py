"""Two peers form a hypothesis alone, then take turns until one confirms the other's conclusion."""

from rebuttal.engine.debate import Debate, Pending
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.following import Following, another_turn, new_key
from rebuttal.formats.shared.going_on import OPTIONS, go_on
from rebuttal.formats.shared.turns import latest
from rebuttal.model.events import Turn
from rebuttal.model.request import Request, Seat
from rebuttal.model.run import Presentation, Run
from rebuttal.model.verdict import Disagreement, Position, Verdict
from rebuttal.text.comparing import same_words
from rebuttal.text.words import count

MORE = 5  # messages that the user may add at a time
NO_AGREEMENT = "No agreement reached"


async def argue(debate: Debate) -> str:
    """After two blind openings, the peers alternate. A conclusion is only confirmed or refused."""
    said, limit = debate.said, debate.request.rounds
    await debate.together(message(debate, 1, "opening"), message(debate, 2, "opening"))
    while not agreement(said):
        if len(said) >= limit:
            question = (
                f"No agreement after {limit} messages. Go on for {MORE} more? "
                "Any other answer guides them."
            )
            if not go_on(debate, f"more/{limit}", question, terminal_only=True):
                return f"the limit of {limit} messages was reached"
            limit += MORE
        offer = proposed(said[-1])
        await message(debate, len(said) + 1, "confirm" if offer else "turn", offer)
    return "both sides confirmed one conclusion"


def message(debate: Debate, number: int, template: str, offer: str = "") -> Pending:
    """The first peer has the odd numbers."""
    seat = debate.sides[(number - 1) % 2]
    return debate.turn(
        f"m{number}/{seat.role}",
        seat,
        f"consensus/{template}",
        sees=debate.said,
        round=number,
        stage=f"message {number}",
        offer=offer,
    )


async def another_round(debate: Debate, number: int) -> None:
    """Each peer speaks once more, and a conclusion that the second offers gets its answer."""
    first, second = debate.sides
    said = debate.said
    if number > 1 and agreement(said):
        return
    await another_turn(debate, number, first, "consensus/turn")
    if proposed(said[-1]):
        await _confirm_anew(debate, number, second)
    else:
        await another_turn(debate, number, second, "consensus/turn")
    if proposed(said[-1]) and not agreement(said):
        await _confirm_anew(debate, number, first)


def _confirm_anew(debate: Debate, number: int, seat: Seat) -> Pending:
    last = debate.said[-1]
    return debate.turn(
        new_key(debate, f"confirm{number}", seat),
        seat,
        "consensus/confirm",
        sees=latest(debate.said),
        round=last.round,
        stage=last.stage,
        offer=proposed(last),
    )


def proposed(turn: Turn) -> str:
    """The conclusion that a turn offers, if any."""
    marker = turn.marker("agreed")
    return marker.text if marker else ""


def agreement(said: list[Turn]) -> str:
    """The conclusion that the last turn confirms, if any."""
    if len(said) < 3:
        return ""  # the openings are blind, so neither confirms anything
    offer, reply = proposed(said[-2]), said[-1]
    if not offer or reply.marker("object"):
        return ""
    repeated = same_words(proposed(reply)) == same_words(offer)
    return offer if reply.marker("confirm") or repeated else ""


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """There is no judge: code reports the conclusion, or both last positions."""
    conclusion = agreement(said)
    if conclusion:
        author, confirmer = (debate.run.name(turn.role) for turn in said[-2:])
        return Verdict(
            recommendation=conclusion,
            final_judgment=conclusion,
            reasoning=f"{author} proposed this, and {confirmer} confirmed it.",
            agreed=True,
            agreements=[conclusion],
        )
    positions = [Position(turn.role, turn.text) for turn in latest(said)]
    return Verdict(
        recommendation=NO_AGREEMENT,
        final_judgment=NO_AGREEMENT,
        reasoning="Neither side confirmed a conclusion of the other's.",
        disagreements=[Disagreement("Their last positions", positions)],
    )


def _check_in(request: Request) -> str:
    if request.no_questions:
        return ""
    return f"If they have not agreed by then, a terminal asks you whether to buy {MORE} more."


def aidebate_fields(run: Run) -> dict[str, object]:
    """The fields of aidebate's JSON, for programs that were written against that tool."""
    guidance = [each for each in run.questions if each.answered_at and each.answer not in OPTIONS]
    messages = []
    for number, turn in enumerate(run.said, 1):
        messages.append({"agent": turn.role, "content": turn.text, "timestamp": turn.at})
        for each in guidance:
            if each.key in (turn.key, f"more/{number}"):
                content = each.answer or ""
                messages.append(
                    {"agent": "user", "content": content, "timestamp": each.answered_at}
                )
    return {
        "problem": run.request.topic,
        "agents": {seat.role: {"name": seat.tool, "model": seat.model} for seat in run.debaters},
        "messages": messages,
        "conclusion": run.verdict and run.verdict.final_judgment,
    }


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("a", "b"),
    rounds=Rounds(usual=10, least=2, most=100, enough=4),  # openings, an offer and its answer
    arguing_calls=lambda request: request.rounds,
    verdict_calls=lambda request: 0,
    following=Following(round=another_round, calls_a_round=lambda request: 3),
    judge="nobody",
    rounds_flag=("--max-rounds", "a consensus of at most N messages"),
    topic_from_an_editor=True,
    usual_export="json",
    presentation=Presentation(
        length=lambda request: count(request.rounds, "message"),
        check_in=_check_in,
        json_fields=aidebate_fields,
    ),
)
