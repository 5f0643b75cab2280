"""One side proposes, the other challenges, and a judge chooses."""

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import judge
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.following import Following, in_turn
from rebuttal.formats.shared.turns import tried_to_object
from rebuttal.model.events import Turn
from rebuttal.model.verdict import Verdict


async def argue(debate: Debate) -> str:
    """The two alternate until the challenger has nothing left."""
    proposer, challenger = debate.sides
    said = debate.said
    for number in range(1, debate.request.rounds + 1):
        await debate.turn(
            f"r{number}/proposer", proposer, "challenge/proposer", sees=said, round=number
        )
        reply = await debate.turn(
            f"r{number}/challenger", challenger, "challenge/challenger", sees=said, round=number
        )
        if number == 1 and _finds_nothing(debate, reply) and debate.ends_early("r1"):
            return "the challenger converged: it found nothing to dispute"
        if number > 1 and debate.ledger.all_settled:
            return "every objection was settled"
        if number > 1 and reply.converged:
            return "the challenger converged: it had nothing further to add"
    return "the last round was reached"


def _finds_nothing(debate: Debate, reply: Turn) -> bool:
    """Whether the challenger converged, and left the proposer nothing to answer."""
    objects = debate.ledger.open or tried_to_object(reply)
    was_answered = any(each.key == reply.key and each.answer for each in debate.run.questions)
    return reply.converged and not objects and not was_answered


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge chooses a side, or finds that they agree."""
    return await judge(debate, said, "challenge/judge")


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("proposer", "challenger"),
    rounds=Rounds(usual=2, most=5, deep=3),
    arguing_calls=lambda request: 2 * request.rounds,
    following=Following(round=in_turn("challenge/{role}")),
    model_flags=True,
)
