"""The end of a plan review: the judge's final position, which code holds to the ledger."""

from collections.abc import Collection
from dataclasses import replace

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import CLOSE_CALL, Hearing, Ruled
from rebuttal.engine.rulings import Explanation, Severity
from rebuttal.engine.schemas import Choice, Filled, Form, Fraction
from rebuttal.formats.review.options import REVISE
from rebuttal.formats.review.revision import with_a_revision
from rebuttal.formats.review.rules import NO_PICK, OPENING_DEFENCE, Pick, recorded_pick
from rebuttal.formats.shared.doubts import lowered_for_doubts
from rebuttal.formats.shared.turns import earliest, latest
from rebuttal.model.events import Turn
from rebuttal.model.objections import SEVERITIES, Objection
from rebuttal.model.verdict import Outcome, Verdict, is_worse

ACTIONS = "Actions, by priority"
TRADE_OFFS = "Issues: trade-offs"
FOLDED = ("Issues: facts", TRADE_OFFS, "Issues: constraints", "What was resolved", "Dissent")
PICK_FLIPPED = "The judge's pick of the stronger critic changed with the order of the cases."
OUTCOME_HELD = "The outcome itself held in both orders."
# The best outcome that a blocker allows, by its status.
CEILINGS: dict[Outcome, tuple[str, ...]] = {
    "BLOCKED": ("open",),
    "CONDITIONAL": ("conceded", "escalated"),
}


class OwnersChoice(Form):
    """Something that only the plan's owner can decide."""

    question: str
    options: list[str]


class Action(Form):
    """Something to change in the plan."""

    priority: Severity
    action: str


class FinalPosition(Form):
    """The judge's ruling on the plan."""

    criteria: list[str]
    reasoning: Explanation
    outcome: Outcome
    facts: list[str]
    tradeoffs: list[str]
    constraints: list[str]
    resolved: list[str]
    decisions: list[OwnersChoice]
    actions: list[Action]
    dissent: list[str]
    recommendation: Filled
    would_change_if: list[str]
    confidence: Fraction


class FinalPositionWithAPick(FinalPosition):
    """The same, where the stronger critic has not been picked."""

    winner: Choice


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge rules on the plan, and the strategist may then revise it."""
    ruled = await _rule(debate, said)
    final = ruled.ruling
    outcome, notes = _lowered(final.outcome, debate.ledger.objections.values())
    outcome, doubted = lowered_for_doubts(outcome, debate.run)
    if not ruled.same_winner:
        notes.append(f"{PICK_FLIPPED} {OUTCOME_HELD}")
    verdict = replace(
        _with_sections(ruled.verdict(), final),
        outcome=outcome,
        notes=notes + doubted,
        final_judgment=f"{outcome}: {final.recommendation}",
        unresolved=[decision.question for decision in final.decisions],
    )
    pick = recorded_pick(debate.run)
    if pick:
        verdict = _with_the_pick(verdict, pick)
    if REVISE.of(debate.request):
        verdict = await with_a_revision(debate, verdict)
    return verdict


async def _rule(debate: Debate, said: list[Turn]) -> Ruled[FinalPosition]:
    form: type[FinalPosition] = FinalPosition
    cases, critics = latest(said), [seat.role for seat in debate.sides]
    if NO_PICK in debate.run.steps:
        form = FinalPositionWithAPick
        if said[-1].key == OPENING_DEFENCE:
            # Nothing is disputed, so what each critic found matters and their debate does not.
            cases = earliest(said)
    hearing = Hearing(debate, "final", "review/final", cases, form, "final position", critics)
    return await hearing.decide()


def _lowered(outcome: Outcome, objections: Collection[Objection]) -> tuple[Outcome, list[str]]:
    """No plan is approved while a blocker stands. Gives the outcome, and a note of any change."""
    blockers = [each for each in objections if each.severity == "blocker"]
    for ceiling, statuses in CEILINGS.items():
        standing = [f"{each.id} is {each.status}" for each in blockers if each.status in statuses]
        if standing and is_worse(ceiling, outcome):
            because = f"blocker {', '.join(standing)}"
            return ceiling, [f"Code lowered the judge's {outcome} to {ceiling}, because {because}."]
    return outcome, []


def _with_the_pick(verdict: Verdict, pick: Pick) -> Verdict:
    """A pick that flipped makes the whole review a close call."""
    verdict = replace(verdict, winner=pick.winner)
    if pick.order_stable is not False:
        return verdict
    note = f"{PICK_FLIPPED} {OUTCOME_HELD}" if verdict.order_stable else PICK_FLIPPED
    return replace(
        verdict,
        notes=[*verdict.notes, note],
        order_stable=False,
        confidence=min(verdict.confidence or 0, CLOSE_CALL),
        experiment=verdict.experiment or pick.experiment,
    )


def _with_sections(verdict: Verdict, final: FinalPosition) -> Verdict:
    actions = sorted(final.actions, key=lambda each: SEVERITIES.index(each.priority))
    sections = {
        ACTIONS: [f"{each.priority.upper()}: {each.action}" for each in actions],
        "Issues: facts": final.facts,
        TRADE_OFFS: final.tradeoffs,
        "Issues: constraints": final.constraints,
        "What was resolved": final.resolved,
        "Dissent": final.dissent,
    }
    details = final.model_dump(include={"facts", "tradeoffs", "constraints", "resolved", "dissent"})
    details["actions"] = [each.model_dump() for each in actions]
    return replace(verdict, sections=sections, details=details)


def consequences(verdict: Verdict) -> list[str]:
    """What follows from the review, for a decision record."""
    lines = [f"Trade-off: {each}" for each in verdict.sections[TRADE_OFFS]]
    for each in verdict.sections[ACTIONS]:
        priority, _, action = each.partition(": ")
        lines.append(f"To do ({priority.lower()}): {action}")
    return lines
