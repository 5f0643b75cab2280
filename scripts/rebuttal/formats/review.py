"""Critics stress-test a plan, its strategist answers the stronger one, and a judge gives the final position."""

from dataclasses import dataclass, replace
from typing import Literal

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import CLOSE_CALL, Hearing, filled, fraction, ruling_calls, verdict_from
from rebuttal.engine.revision import revise
from rebuttal.formats import Format, latest
from rebuttal.request.model import STRATEGIST, Request, Seat
from rebuttal.runs.records import Json, Objection, Turn, Verdict

OUTCOMES = ["APPROVED", "CONDITIONAL", "BLOCKED"]
PRIORITIES = ["blocker", "high", "medium", "low"]


@dataclass(kw_only=True)
class Pick:
    criteria: list[str]
    reasoning: str = filled()
    winner: str
    confidence: float = fraction()


@dataclass
class Decision:
    question: str
    options: list[str]


@dataclass
class Action:
    priority: Literal["blocker", "high", "medium", "low"]
    action: str


@dataclass(kw_only=True)
class FinalPosition:
    criteria: list[str]
    reasoning: str = filled()
    outcome: Literal["APPROVED", "CONDITIONAL", "BLOCKED"]
    facts: list[str]
    tradeoffs: list[str]
    constraints: list[str]
    resolved: list[str]
    decisions: list[Decision]
    actions: list[Action]
    dissent: list[str]
    recommendation: str = filled()
    would_change_if: list[str]
    confidence: float = fraction()


async def argue(debate: Debate) -> str:
    critiqued = await critique(debate)
    strategist, positions = debate.seat(STRATEGIST), latest(debate.said)
    # The strategist answers the whole ledger, so it need not wait to hear which critic won.
    hearing = Hearing(
        debate, "pick", "review/pick", _first_and_last(debate.said, debate.sides), Pick, "pick of a critic"
    )
    rulings = hearing.rulings() if len(debate.sides) > 1 else []
    first = debate.turn("defence0/strategist", strategist, "review/strategist", sees=positions, stage="opening defence")
    turns = await debate.together(*rulings, first)
    pick: Json = await hearing.reconcile(turns) if rulings else {"winner": debate.sides[0].role, "order_stable": None}
    winner = debate.seat(debate.step("pick", lambda: pick)["winner"])
    debate.hand_over(winner)
    return f"the critics {critiqued}, and in the defence {await defend(debate, winner, strategist)}"


async def critique(debate: Debate) -> str:
    """Each round ends in the critic's merge of all the points, so the winner's last round is the merged review."""
    for number in range(debate.request.rounds + 1):
        template, stage = ("review/debate", f"critics' round {number}") if number else ("review/critique", "critique")
        sees = latest(debate.said)
        turns = await debate.together(
            *(
                debate.turn(f"critique{number}/{seat.role}", seat, template, sees=sees, round=number, stage=stage)
                for seat in debate.sides
            )
        )
        if len(debate.sides) == 1:
            return "were down to one"
        if number and all(turn.converged for turn in turns):
            return "converged"
    return "reached their last round"


async def defend(debate: Debate, winner: Seat, strategist: Seat) -> str:
    for number in range(1, (debate.request.strategist_rounds or 0) + 1):
        for seat, name in ((winner, "winner"), (strategist, STRATEGIST)):
            if debate.ledger.all_settled:
                return "every objection was settled"
            # The winner reads the other critics once more, as it takes over their objections.
            taking_over = number == 1 and seat is winner
            sees = [turn for turn in latest(debate.said) if taking_over or turn.role in (winner.role, STRATEGIST)]
            turn = await debate.turn(
                f"defence{number}/{name}",
                seat,
                f"review/{name}",
                sees=sees,
                round=number,
                stage=f"defence round {number}",
            )
            if seat is winner and turn.converged:
                return "the winning critic converged"
    return "every objection was settled" if debate.ledger.all_settled else "the last round was reached"


def _first_and_last(said: list[Turn], seats: list[Seat]) -> list[Turn]:
    ends = {turn.key for turn in latest(said) + latest(reversed(said))}
    return [turn for turn in said if turn.key in ends and turn.role in {seat.role for seat in seats}]


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    final = await Hearing(debate, "final", "review/final", latest(said), FinalPosition, "final position").decide()
    pick = debate.run.steps.get("pick", {})
    outcome, notes = lowered(final["outcome"], list(debate.ledger.objections.values()))
    if pick.get("order_stable") is False:
        held = " The outcome itself held in both orders." if final["order_stable"] else ""
        notes.append(f"The judge's pick of the stronger critic changed with the order of the cases.{held}")
        final |= {"order_stable": False, "confidence": min(final["confidence"], CLOSE_CALL)}
        final.setdefault("experiment", pick["experiment"])
    final["actions"].sort(key=lambda action: PRIORITIES.index(action["priority"]))
    verdict = verdict_from(
        final,
        winner=pick.get("winner"),
        outcome=outcome,
        final_judgment=f"{outcome}: {final['recommendation']}",
        unresolved=[decision["question"] for decision in final["decisions"]],
        notes=notes,
        sections=_sections(final),
        details={name: final[name] for name in ("facts", "tradeoffs", "constraints", "resolved", "actions", "dissent")},
    )
    if not debate.request.revise:
        return verdict
    revision = await revise(debate, [turn for turn in said if turn.role == STRATEGIST])
    return replace(
        verdict,
        files=revision["files"],
        sections=verdict.sections | {"Revision": revision["report"]},
        details=verdict.details | {"edits": revision["edits"]},
    )


def lowered(outcome: str, objections: list[Objection]) -> tuple[str, list[str]]:
    """No plan is approved while a blocker stands."""
    for floor, statuses in (("BLOCKED", ["open"]), ("CONDITIONAL", ["conceded", "escalated"])):
        standing = [
            f"{each.id} is {each.status}"
            for each in objections
            if each.severity == "blocker" and each.status in statuses
        ]
        if standing and OUTCOMES.index(outcome) < OUTCOMES.index(floor):
            return floor, [f"Code lowered the judge's {outcome} to {floor}, because blocker {', '.join(standing)}."]
    return outcome, []


def _sections(final: Json) -> dict[str, list[str]]:
    return {
        "Actions, by priority": [f"{each['priority'].upper()}: {each['action']}" for each in final["actions"]],
        "Issues: facts": final["facts"],
        "Issues: trade-offs": final["tradeoffs"],
        "Issues: constraints": final["constraints"],
        "What was resolved": final["resolved"],
        "Dissent": final["dissent"],
    }


def _arguing_calls(request: Request) -> int:
    critiques = (len(request.debaters) - 1) * (request.rounds + 1)
    return critiques + ruling_calls(request) + 1 + 2 * (request.strategist_rounds or 0)


FORMAT = Format(
    argue,
    conclude,
    roles=tuple(f"critic{number}" for number in range(1, 7)),
    rounds=(4, 1, 10),
    arguing_calls=_arguing_calls,
    verdict_calls=lambda request: ruling_calls(request) + request.revise,
    judge="strategist",
)
