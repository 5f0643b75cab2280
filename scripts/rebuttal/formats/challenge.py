"""One side proposes, the other challenges, and a judge chooses."""

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import judge
from rebuttal.formats import Format
from rebuttal.runs.records import Turn, Verdict


async def argue(debate: Debate) -> str:
    proposer, challenger = debate.sides
    for number in range(1, debate.request.rounds + 1):
        await debate.turn(f"r{number}/proposer", proposer, "challenge/proposer", sees=debate.said, round=number)
        reply = await debate.turn(
            f"r{number}/challenger", challenger, "challenge/challenger", sees=debate.said, round=number
        )
        if number > 1 and debate.ledger.all_settled:
            return "every objection was settled"
        if number > 1 and reply.converged:
            return "the challenger converged: it had nothing further to add"
    return "the last round was reached"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    return await judge(debate, said, "challenge/judge")


FORMAT = Format(argue, conclude, ("proposer", "challenger"), (2, 1, 5), lambda request: 2 * request.rounds)
