"""Two peers take turns until they have worked it out, and one synthesis sums them up."""

from dataclasses import dataclass

from rebuttal.engine.blinding import unblind
from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import Disagreement, filled, fraction, verdict_from
from rebuttal.engine.shapes import Shape
from rebuttal.formats import Format, go_on
from rebuttal.request.model import JUDGE
from rebuttal.runs.records import Turn, Verdict

CHECK_IN_EVERY = 5
PATIENCE = 3  # turns running in which one side converges alone


@dataclass(kw_only=True)
class Synthesis:
    reasoning: str = filled()
    recommendation: str = filled()
    tradeoffs: list[str]
    agreements: list[str]
    disagreements: list[Disagreement]
    unresolved: list[str]
    would_change_if: list[str]
    confidence: float = fraction()


async def argue(debate: Debate) -> str:
    request, said = debate.request, debate.said
    for number in range(1, request.rounds + 1):
        for seat in debate.sides:
            await debate.turn(f"r{number}/{seat.role}", seat, "dialogue/turn", sees=said, round=number)
            if sum(turn.converged for turn in said[-2:]) == 2:
                return "both sides converged"
            if sum(turn.converged for turn in said[::-2][:PATIENCE]) == PATIENCE:
                return f"{debate.run.name(seat.role)} converged three turns running, and the other side still dissents"
        if not request.rounds_given and number % CHECK_IN_EVERY == 0 and number < request.rounds:
            question = f"The dialogue has run {number} rounds without converging. Go on? Any other answer guides it."
            if not request.no_questions and not go_on(debate, f"go-on/{number}", question):
                return f"you ended it after round {number}"
    return "the last round was reached"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    shape = Shape(Synthesis, tuple(seat.label for seat in debate.sides))
    turn = await debate.turn(
        "synthesis", debate.seat(JUDGE), "dialogue/synthesis", sees=said, schema=shape, stage="synthesis"
    )
    synthesis = unblind(turn.data, debate.sides)
    tradeoffs = synthesis["tradeoffs"]
    return verdict_from(synthesis, sections={"Trade-offs": tradeoffs}, details={"tradeoffs": tradeoffs})


FORMAT = Format(
    argue,
    conclude,
    roles=("a", "b"),
    rounds=(100, 1, 100),
    arguing_calls=lambda request: 2 * request.rounds,
    verdict_calls=lambda request: 1,
    effort="max",
    judge="debater",
    unattended_rounds=10,
)
