"""The arguing in a plan review: the critique, the pick of a critic, and the defence."""

from dataclasses import dataclass, field

from rebuttal.engine.debate import ENDED_EARLY, Debate, Pending
from rebuttal.engine.judging import Hearing, Ruled
from rebuttal.engine.rulings import Explanation
from rebuttal.engine.schemas import Choice, Form, Fraction
from rebuttal.formats.review.options import STRATEGIST, STRATEGIST_ROUNDS
from rebuttal.formats.review.stalling import critics_have_stalled, defence_has_stalled
from rebuttal.formats.shared.turns import earliest, latest
from rebuttal.model.events import Turn
from rebuttal.model.request import Seat
from rebuttal.model.run import Run
from rebuttal.model.values import typed

PICK = "pick"
NO_PICK = ENDED_EARLY + PICK  # the step that is recorded in its place
OPENING_DEFENCE = "defence0/strategist"
ALL_SETTLED = "every objection was settled"


class PickRuling(Form):
    """The judge's choice of the stronger critic."""

    criteria: list[str]
    reasoning: Explanation
    winner: Choice
    confidence: Fraction


@dataclass(frozen=True)
class Pick:
    """That choice as it is recorded."""

    winner: str
    reasoning: str = "It was the only critic left."
    criteria: list[str] = field(default_factory=list)
    order_stable: bool | None = None
    experiment: str | None = None


def recorded_pick(run: Run) -> Pick | None:
    """The stronger critic, once there is one."""
    if PICK in run.steps:
        return typed(Pick, run.steps[PICK])
    if run.verdict and run.verdict.winner:
        return Pick(run.verdict.winner, "The final ruling named it.")
    return None


async def argue(debate: Debate) -> str:
    """The critics debate each other. The stronger one then presses what the strategist disputes."""
    critiqued = await _critique(debate)
    await _open_the_defence(debate)
    if len(debate.sides) > 1 and debate.ledger.all_settled and debate.ends_early(PICK):
        defended = ALL_SETTLED  # no critic will speak again, so the final ruling can name one
    else:
        winner = await _pick(debate)
        debate.hand_over(winner)
        defended = await _defend(debate, winner)
    return f"the critics {critiqued}, and in the defence {defended}"


async def _critique(debate: Debate) -> str:
    await debate.everyone("critique0", "review/critique", [], stage="critique")
    for number in range(1, debate.request.rounds + 1):
        if len(debate.sides) == 1:
            break
        key, stage = f"critique{number}", f"critics' round {number}"
        sees = latest(debate.said)
        turns = await debate.everyone(key, "review/debate", sees, round=number, stage=stage)
        if len(debate.sides) == 1:
            break
        if all(turn.converged for turn in turns):
            return "converged"
        if critics_have_stalled(debate, turns) and debate.ends_early(key):
            return "stalled, with nothing more to raise or withdraw"
    return "were down to one" if len(debate.sides) == 1 else "reached their last round"


async def _open_the_defence(debate: Debate) -> None:
    defence = debate.turn(
        OPENING_DEFENCE,
        debate.seat(STRATEGIST),
        "review/strategist",
        sees=latest(debate.said),
        stage="opening defence",
    )
    await debate.together(defence)


async def _pick(debate: Debate) -> Seat:
    pick = Pick(debate.sides[0].role)
    if len(debate.sides) > 1:
        cases = _first_and_last(debate.said, debate.sides)
        hearing = Hearing(debate, PICK, "review/pick", cases, PickRuling, "pick of a critic")
        pick = _pick_of(await hearing.decide())
    return debate.seat(debate.step(PICK, Pick, lambda: pick).winner)


def _pick_of(ruled: Ruled[PickRuling]) -> Pick:
    ruling = ruled.ruling
    return Pick(
        ruling.winner, ruling.reasoning, ruling.criteria, ruled.order_stable, ruled.experiment
    )


def _first_and_last(said: list[Turn], seats: list[Seat]) -> list[Turn]:
    roles = {seat.role for seat in seats}
    ends = {turn.key for turn in latest(said) + earliest(said)}
    return [turn for turn in said if turn.key in ends and turn.role in roles]


async def _defend(debate: Debate, winner: Seat) -> str:
    def turn(number: int, seat: Seat, name: str) -> Pending:
        sees = latest(debate.said)
        # The winner reads the other critics once more, as it takes over their objections.
        if not (number == 1 and seat is winner):
            sees = [each for each in sees if each.role in (winner.role, STRATEGIST)]
        key, stage = f"defence{number}/{name}", f"defence round {number}"
        return debate.turn(key, seat, f"review/{name}", sees=sees, round=number, stage=stage)

    for number in range(1, STRATEGIST_ROUNDS.of(debate.request) + 1):
        if debate.ledger.all_settled:
            return ALL_SETTLED
        attack = await turn(number, winner, "winner")
        if attack.converged:
            return "the winning critic converged"
        if debate.ledger.all_settled:
            return ALL_SETTLED
        if defence_has_stalled(debate, attack) and debate.ends_early(f"defence{number}"):
            return "the two stalled, with every open objection maintained twice"
        await turn(number, debate.seat(STRATEGIST), STRATEGIST)
    return ALL_SETTLED if debate.ledger.all_settled else "the last round was reached"
