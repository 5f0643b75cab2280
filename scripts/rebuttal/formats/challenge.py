"""One side proposes, the other challenges, and a judge chooses."""

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import judge
from rebuttal.formats.shared.declaration import Format, Rounds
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
        if number > 1 and debate.ledger.all_settled:
            return "every objection was settled"
        if number > 1 and reply.converged:
            return "the challenger converged: it had nothing further to add"
    return "the last round was reached"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge chooses a side."""
    return await judge(debate, said, "challenge/judge")


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("proposer", "challenger"),
    rounds=Rounds(usual=2, most=5, deep=3),
    arguing_calls=lambda request: 2 * request.rounds,
    model_flags=True,
)
