"""The rules of a run that follows on: its format's own, put together for what was asked."""

from dataclasses import replace
from functools import partial

from rebuttal.engine.debate import Conclude, Debate
from rebuttal.engine.interruptions import Stopped
from rebuttal.formats.shared.declaration import Format
from rebuttal.formats.shared.differences import WHAT_CHANGED, with_what_changed
from rebuttal.formats.shared.following import Following, earlier_verdict, merge_repeats
from rebuttal.model.events import Turn
from rebuttal.model.request import Request
from rebuttal.model.verdict import Verdict


def as_played(format: Format, request: Request) -> Format:
    """The format with the rules that this request is played by."""
    follows, following = request.follows, format.following
    if follows is None:
        return format
    if follows.rechecks and following.recheck:
        return replace(format, **vars(following.recheck))
    without_arguing = replace(format, argue=_as_it_ended, arguing_calls=lambda request: 0)
    if follows.kind == "revision":
        revise = partial(_only_revise, following)
        return replace(without_arguing, conclude=revise, verdict_calls=lambda request: 1)
    conclude = partial(_conclude_again, format.conclude)
    if follows.kind == "ruling":
        return replace(without_arguing, conclude=conclude)
    return replace(
        format,
        argue=partial(_more_rounds, following),
        conclude=conclude,
        arguing_calls=lambda request: request.rounds * following.calls_a_round(request),
    )


async def _as_it_ended(debate: Debate) -> str:
    """Turns that were missing then are missing still."""
    earlier = debate.run.inheritance
    if earlier.partial:
        raise Stopped(earlier.ended)
    return earlier.ended


async def _more_rounds(following: Following, debate: Debate) -> str:
    for number in range(1, debate.request.rounds + 1):
        before = len(debate.said)
        await following.round(debate, number)
        merge_repeats(debate, f"repeats/{number}")
        if all(turn.converged for turn in debate.said[before:]):
            return "nobody had more to add after it was reopened"
    return "the last of the added rounds was reached"


async def _conclude_again(conclude: Conclude, debate: Debate, said: list[Turn]) -> Verdict:
    return with_what_changed(debate, await conclude(debate, said))


async def _only_revise(following: Following, debate: Debate, said: list[Turn]) -> Verdict:
    assert following.revise, "a format with no revision was refused at the start"
    earlier = earlier_verdict(debate)
    sections = {title: items for title, items in earlier.sections.items() if title != WHAT_CHANGED}
    return await following.revise(debate, replace(earlier, sections=sections))
