"""A plan review that is reopened, or rechecked against the plan's new text."""

from collections.abc import Sequence
from dataclasses import replace

from rebuttal.engine.debate import Debate
from rebuttal.formats.review.options import STRATEGIST
from rebuttal.formats.review.position import ACTIONS, TRADE_OFFS
from rebuttal.formats.review.revision import with_a_revision
from rebuttal.formats.review.rules import NO_PICK, PICK
from rebuttal.formats.shared.doubts import lowered_for_doubts
from rebuttal.formats.shared.fates import Fate, Point, own_failures
from rebuttal.formats.shared.following import (
    Following,
    Recheck,
    another_turn,
    earlier_objections,
    earlier_verdict,
    follow_on_of,
    new_key,
    new_objections,
    side_by_side,
)
from rebuttal.formats.shared.rechecking import Rechecking, calls_models, grouped, readings
from rebuttal.model.events import Turn
from rebuttal.model.gate import STANDING
from rebuttal.model.objections import SEVERITIES, Objection, worst
from rebuttal.model.request import Request
from rebuttal.model.verdict import OUTCOMES, Outcome, Verdict
from rebuttal.text.words import count


async def another_round(debate: Debate, number: int) -> None:
    """The critics speak at once, and the strategist answers them."""
    await side_by_side("review/critic")(debate, number)
    await another_turn(debate, number, debate.seat(STRATEGIST), "review/strategist")


async def read_the_new_text(debate: Debate) -> str:
    """The strategist is called only if the critics find something new."""
    recheck = _recheck(debate)
    read = await recheck.read("following/read_plan")
    new = [each.id for each in new_objections(debate) if each.status == "open"]
    if new:
        strategist = debate.seat(STRATEGIST)
        await debate.turn(
            new_key(debate, "answer", strategist),
            strategist,
            "following/only_new",
            sees=read,
            round=read[0].round,
            stage="answer to what is new",
            task_from="review/strategist.j2",
            new=new,
            **recheck.shown,
        )
    return recheck.ended


async def say_what_it_meets(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge rules on each objection, and code writes the outcome."""
    recheck, earlier = _recheck(debate), earlier_verdict(debate)
    fates = await recheck.fates()
    standing = [each for each in debate.ledger.objections.values() if each.status in STANDING]
    standing.sort(key=lambda each: SEVERITIES.index(each.severity))
    outcome, notes = lowered_for_doubts(_outcome(debate, fates, standing), debate.run)
    recommendation = _recommendation(fates, standing, outcome)
    actions = [{"priority": it.severity, "action": f"Meet {it.id}: {it.title}"} for it in standing]
    verdict = Verdict(
        recommendation=recommendation,
        final_judgment=f"{outcome}: {recommendation}",
        outcome=outcome,
        notes=notes,
        sections={
            ACTIONS: [f"{each['priority'].upper()}: {each['action']}" for each in actions],
            TRADE_OFFS: earlier.sections.get(TRADE_OFFS, []),
        },
        details=_without_edits(earlier.details) | {"actions": actions},
    )
    lines = grouped([_with_its_title(debate, fate) for fate in fates], fixed="Met")
    return recheck.reported(verdict, fates, lines)


def _recheck(debate: Debate) -> Rechecking:
    objections, points = earlier_objections(debate).values(), []
    for objection in objections:
        if objection.status not in (*STANDING, "fixed"):
            continue
        alike = [each for each in objections if objection.id in (each.id, each.same_as)]
        ids, roles = [each.id for each in alike], [each.raised_by for each in alike]
        point = Point(
            id=objection.id,
            severity=objection.severity,
            title=objection.title,
            argument=objection.history[0].note,
            probes=own_failures(debate.run.inheritance, ids, [*roles, objection.owner]),
            was_fixed=objection.status == "fixed",
        )
        points.append(point)
    return Rechecking(debate, points, debate.request.context)


def _outcome(debate: Debate, fates: Sequence[Fate], standing: Sequence[Objection]) -> Outcome:
    """It gets better only once the gravest objections are gone, and worse only for a new one."""
    objections = debate.ledger.objections
    stayed = [objections[fate.id] for fate in fates if fate.status == "stands"]
    gone = [objections[fate.id] for fate in fates if fate.status == "fixed"]
    gone += [objections[id] for id in follow_on_of(debate).dismissed]
    outcome = earlier_verdict(debate).outcome or "CONDITIONAL"
    if gone:
        gravest = worst(*(each.severity for each in (*gone, *stayed)))
        if all(each.severity != gravest for each in stayed):
            outcome = min(outcome, _allowed_by(stayed), key=OUTCOMES.index)
    new = [each for each in standing if each not in stayed]
    return max(outcome, _allowed_by(new), key=OUTCOMES.index)


def _allowed_by(standing: Sequence[Objection]) -> Outcome:
    if any(each.severity == "blocker" and each.status == "open" for each in standing):
        return "BLOCKED"
    if any(each.severity != "low" for each in standing):
        return "CONDITIONAL"
    return "APPROVED"


def _recommendation(fates: Sequence[Fate], standing: Sequence[Objection], outcome: Outcome) -> str:
    sentences = []
    if fates:
        met = sum(fate.status == "fixed" for fate in fates)
        sentences.append(f"The plan now meets {met} of the {count(len(fates), 'objection')} left.")
    if standing:
        sentences.append(f"Still to meet: {', '.join(each.id for each in standing)}.")
    elif outcome == "APPROVED":
        sentences.append("No objection stands.")
    else:
        sentences.append(
            "No objection stands. For a new ruling on the whole plan, reopen this run."
        )
    return " ".join(sentences)


def _with_its_title(debate: Debate, fate: Fate) -> Fate:
    """One that stands is named among the actions."""
    if fate.status != "fixed":
        return fate
    return replace(fate, why=f"“{debate.ledger.objections[fate.id].title}”: {fate.why}")


def _without_edits(details: dict[str, object]) -> dict[str, object]:
    """A revision belongs to the text that it was made from."""
    return {name: value for name, value in details.items() if name != "edits"}


def _arguing_calls(request: Request) -> int:
    return len(request.debaters) if calls_models(request) else 0


FOLLOWING = Following(
    round=another_round,
    keeps_steps=(PICK, NO_PICK),
    revise=with_a_revision,
    recheck=Recheck(
        argue=read_the_new_text,
        conclude=say_what_it_meets,
        arguing_calls=_arguing_calls,
        verdict_calls=readings,
    ),
)
