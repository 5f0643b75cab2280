"""`Following`: what a format does when a finished run of it is reopened or rechecked."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from rebuttal.engine.debate import Argue, Conclude, Debate, Pending
from rebuttal.engine.slots import UsersWords
from rebuttal.formats.shared.turns import latest
from rebuttal.model.events import Turn
from rebuttal.model.follow_on import RECHECK, FollowOn
from rebuttal.model.objections import Move, Objection, apply_move
from rebuttal.model.request import Context, Request, Seat
from rebuttal.model.verdict import Verdict
from rebuttal.text.comparing import same_words
from rebuttal.text.numbering import numbered_context

Round = Callable[[Debate, int], Awaitable[None]]  # takes the number of the round, from 1


@dataclass(frozen=True, kw_only=True)
class Recheck:
    """The rules by which a subject that has moved is read again."""

    argue: Argue
    conclude: Conclude
    arguing_calls: Callable[[Request], int]
    verdict_calls: Callable[[Request], int]


def follow_on_of(debate: Debate) -> FollowOn:
    """What this follow-on run is to do."""
    assert debate.request.follows, "only a follow-on run comes here"
    return debate.request.follows


def earlier_verdict(debate: Debate) -> Verdict:
    """That of the run which this one follows on from."""
    assert debate.run.inheritance.verdict, "only a finished run is followed on"
    return debate.run.inheritance.verdict


def earlier_objections(debate: Debate) -> dict[str, Objection]:
    """The ledger as this run took it over, with what the user has dismissed."""
    objections: dict[str, Objection] = {}
    for move in debate.run.inheritance.moves:
        apply_move(objections, move)
    return objections


def new_objections(debate: Debate) -> list[Objection]:
    """Those that were raised in this run."""
    return [each for each in debate.ledger.objections.values() if not each.history[0].inherited]


def merge_repeats(debate: Debate, key: str) -> None:
    """An objection that is raised again in the same words is the old one, dismissed or not."""
    known = {}
    for each in earlier_objections(debate).values():
        if each.status not in ("withdrawn", "fixed"):
            known[same_words(each.title)] = each.same_as or each.id
    moves = []
    for each in new_objections(debate):
        earlier = known.get(same_words(each.title))
        if earlier and not each.same_as:
            moves.append(Move(each.id, "same", RECHECK, same_as=earlier))
    if moves:
        debate.enter(key, moves)


def shown_context(items: Sequence[Context]) -> list[dict[str, object]]:
    """A value for `context`, in a prompt that shows other documents than the run's own."""
    shown: list[dict[str, object]] = []
    for item in items:
        numbered = numbered_context(item.kind, item.text, item.first_line) or ""
        texts = {"name": item.name, "text": item.text, "numbered": numbered}
        shown.append(vars(item) | {name: UsersWords(text) for name, text in texts.items()})
    return shown


def new_key(debate: Debate, name: str, seat: Seat) -> str:
    """A turn's key that no earlier run of the chain has used: `reopen2-r1/proposer`."""
    follows = follow_on_of(debate)
    command = "recheck" if follows.rechecks else "reopen"
    return f"{command}{follows.generation}-{name}/{seat.role}"


def next_round(debate: Debate) -> int:
    """The number of the first round after the inherited ones."""
    return 1 + max((turn.round for turn in debate.run.inheritance.turns), default=0)


def another_turn(
    debate: Debate, number: int, seat: Seat, role_from: str, sees: list[Turn] | None = None
) -> Pending:
    """A seat's turn in a reopened debate. It keeps its role from the prompt `role_from`."""
    return debate.turn(
        new_key(debate, f"r{number}", seat),
        seat,
        "following/turn",
        sees=latest(debate.said) if sees is None else sees,
        round=next_round(debate) + number - 1,
        stage=f"reopened, round {number}",
        role_from=f"{role_from}.j2",
        more=number,
    )


def in_turn(role_from: str) -> Round:
    """A round in which the sides speak one after another. `{role}` in the name is the seat's."""

    async def one_round(debate: Debate, number: int) -> None:
        for seat in debate.sides:
            await another_turn(debate, number, seat, role_from.format(role=seat.role))

    return one_round


def side_by_side(role_from: str) -> Round:
    """A round in which the sides speak at once."""

    async def one_round(debate: Debate, number: int) -> None:
        turns = [another_turn(debate, number, seat, role_from) for seat in debate.sides]
        await debate.together(*turns)

    return one_round


PLAIN_ROUND = in_turn("following/role")


@dataclass(frozen=True, kw_only=True)
class Following:
    """A format that declares nothing can still be reopened: its sides speak, and it concludes."""

    round: Round = PLAIN_ROUND
    calls_a_round: Callable[[Request], int] = lambda request: len(request.debaters)
    keeps_steps: tuple[str, ...] = ()  # the keys of those that its arguing leaves for `conclude`
    revise: Callable[[Debate, Verdict], Awaitable[Verdict]] | None = None  # for `reopen --revise`
    recheck: Recheck | None = None
