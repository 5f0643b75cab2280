"""Reviewers read a change unseen and check each other once. A judge rules on what they dispute.

Their finds are pooled rather than put to a vote, which would lose the faults that only one saw.
There are no further rounds, since those add false alarms.
"""

from functools import partial

from rebuttal.engine.debate import Debate, Pending
from rebuttal.formats.change.findings import settle
from rebuttal.formats.change.options import FOCUS
from rebuttal.formats.change.outcome import verdict_on
from rebuttal.formats.change.recheck import RECHECK
from rebuttal.formats.change.turns import another_round
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.following import Following
from rebuttal.formats.shared.lenses import LENSES, lenses
from rebuttal.model.events import Turn
from rebuttal.model.request import Seat
from rebuttal.model.run import Presentation
from rebuttal.model.verdict import Verdict


async def argue(debate: Debate) -> str:
    """Find, then check."""
    await debate.together(*(_find(debate, "find", seat) for seat in debate.sides))
    unfinished = [debate.seat(turn.role) for turn in debate.said if _is_unfinished(debate, turn)]
    await debate.together(*(_find(debate, "find-again", seat) for seat in unfinished))
    if not debate.ledger.objections:
        return "no reviewer found a fault"

    debate.ledger.close()
    finds = list(debate.said)
    due = [seat for seat in debate.sides if _has_something_to_check(debate, seat, finds)]
    await debate.together(*(_check(debate, seat, finds) for seat in due))
    return "the reviewers had checked each other"


def _find(debate: Debate, key: str, seat: Seat) -> Pending:
    return debate.turn(
        f"{key}/{seat.role}",
        seat,
        "change/find",
        sees=[turn for turn in debate.said if turn.role == seat.role],
        round=1,
        stage=key.replace("-", " "),
        focus=FOCUS.of(debate.request),
        ledger=[],  # it sees nothing of the others
    )


def _is_unfinished(debate: Debate, turn: Turn) -> bool:
    """A check raises nothing new, so a reviewer gets a second turn to find in two cases.

    Code could not read one of its objections, or it only asked the user and now has the answer.
    """
    if any(doubt.objects for doubt in turn.doubts):
        return True
    answered = any(each.key == turn.key and each.answer for each in debate.run.questions)
    return answered and not turn.marker("objection")


def _has_something_to_check(debate: Debate, seat: Seat, finds: list[Turn]) -> bool:
    for turn in finds:
        probes = debate.run.probes_in(turn.key)
        if turn.role == seat.role and any(probe.needs_mending for probe in probes):
            return True
    return bool(debate.ledger.owed_by(seat.role))


def _check(debate: Debate, seat: Seat, finds: list[Turn]) -> Pending:
    return debate.turn(
        f"check/{seat.role}",
        seat,
        "change/check",
        sees=finds,
        round=2,
        stage="check",
        focus=FOCUS.of(debate.request),
    )


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge is called only for what is disputed, and code writes the outcome."""
    return verdict_on(debate.run, await settle(debate))


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    rounds=Rounds(usual=1, most=1),
    arguing_calls=lambda request: 2 * len(request.debaters),
    verdict_calls=lambda request: 2 if request.both_orders else 1,
    subject="change",
    has_outcome=True,
    probes=True,
    following=Following(
        round=another_round,
        calls_a_round=lambda request: 2 * len(request.debaters),
        recheck=RECHECK,
    ),
    roles=tuple(f"reviewer{number}" for number in range(1, 7)),
    every_answer_counts=True,
    judge_reads=True,
    briefs=partial(lenses, ("behaviour", "failure", "security", "operations")),
    options=(FOCUS, LENSES),
    offers_seats=False,
    presentation=Presentation(length=lambda request: "1 reading and 1 check"),
)
