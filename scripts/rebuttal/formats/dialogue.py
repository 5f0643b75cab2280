"""Two peers take turns until they have worked it out, and one synthesis sums them up."""

from dataclasses import replace

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import Ruled
from rebuttal.engine.naming import named
from rebuttal.engine.rulings import Dispute, Explanation
from rebuttal.engine.schemas import Filled, Form, Fraction, Schema
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.following import Following, in_turn
from rebuttal.formats.shared.going_on import go_on
from rebuttal.formats.shared.turns import latest
from rebuttal.model.events import Turn
from rebuttal.model.request import JUDGE, Request
from rebuttal.model.run import Presentation
from rebuttal.model.verdict import Verdict

CHECK_IN_EVERY = 5  # rounds
PATIENCE = 3  # turns running in which one side converges alone
TRADE_OFFS = "Trade-offs"


class Synthesis(Form):
    """Where the two arrived."""

    reasoning: Explanation
    agreed: bool = False  # a synthesis that was recorded before it was asked for has none
    recommendation: Filled
    tradeoffs: list[str]
    agreements: list[str]
    disagreements: list[Dispute]
    unresolved: list[str]
    would_change_if: list[str]
    confidence: Fraction


async def argue(debate: Debate) -> str:
    """The peers alternate until both converge, one gives up, or the user has had enough."""
    said = debate.said
    for number in range(1, debate.request.rounds + 1):
        for seat in debate.sides:
            await debate.turn(
                f"r{number}/{seat.role}", seat, "dialogue/turn", sees=said, round=number
            )
            if _all_converged(said, last=2):
                return "both sides converged"
            own = [turn for turn in said if turn.role == seat.role]
            if _all_converged(own, last=PATIENCE):
                name = debate.run.name(seat.role)
                return f"{name} converged three turns running, and the other side still dissents"
        if not _user_goes_on(debate, number):
            return f"you ended it after round {number}"
    return "the last round was reached"


def _all_converged(turns: list[Turn], last: int) -> bool:
    return len(turns) >= last and all(turn.converged for turn in turns[-last:])


def _user_goes_on(debate: Debate, number: int) -> bool:
    request = debate.request
    due = number % CHECK_IN_EVERY == 0 and number < request.rounds
    if not due or request.rounds_given or request.no_questions:
        return True
    question = (
        f"The dialogue has run {number} rounds without converging. Go on? "
        "Any other answer guides it."
    )
    return go_on(debate, f"go-on/{number}", question)


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """One call sums them up, and names no winner."""
    turn = await debate.turn(
        "synthesis",
        debate.seat(JUDGE),
        "dialogue/synthesis",
        sees=said,
        schema=Schema(Synthesis, tuple(seat.label for seat in debate.sides)),
        stage="synthesis",
    )
    synthesis = named(Synthesis, turn.data, debate.sides)
    return replace(
        Ruled(synthesis).verdict(),
        agreed=synthesis.agreed and len(latest(said)) > 1,
        sections={TRADE_OFFS: synthesis.tradeoffs},
        details={"tradeoffs": synthesis.tradeoffs},
    )


def _check_in(request: Request) -> str:
    if request.rounds_given or request.no_questions or request.rounds <= CHECK_IN_EVERY:
        return ""
    calls = len(request.debaters) * CHECK_IN_EVERY
    return f"It asks you whether to go on after every {CHECK_IN_EVERY} rounds ({calls} calls)."


def _consequences(verdict: Verdict) -> list[str]:
    return [f"Trade-off: {each}" for each in verdict.sections[TRADE_OFFS]]


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("a", "b"),
    rounds=Rounds(usual=100, most=100, unattended=10),
    arguing_calls=lambda request: 2 * request.rounds,
    verdict_calls=lambda request: 1,
    effort="max",
    following=Following(round=in_turn("dialogue/turn")),
    judge="debater",
    offers_seats=False,
    presentation=Presentation(check_in=_check_in, folded=(TRADE_OFFS,), consequences=_consequences),
)
