"""A second opinion: each tool answers once, unseen by the others, and nobody judges."""

from rebuttal.engine.debate import Debate
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.following import Following, side_by_side
from rebuttal.formats.shared.turns import latest
from rebuttal.model.events import Turn
from rebuttal.model.run import Presentation
from rebuttal.model.verdict import Verdict
from rebuttal.text.layout import Layout


async def argue(debate: Debate) -> str:
    """All answer at once."""
    await debate.everyone("answer", "opinion/answer", (), round=1, stage="answer")
    return "every tool had answered"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The answers stand whole, each under the name of its tool."""
    blocks = []
    for turn in latest(said):
        blocks += [f"### {debate.seat(turn.role).spec}", _with_its_code_closed(turn.text)]
    answers = "\n\n".join(blocks)
    return Verdict(recommendation=answers, final_judgment=answers)


def _with_its_code_closed(answer: str) -> str:
    """A fence that is left open would take in the next tool's answer."""
    for fence in Layout(answer).fences:
        if not fence.closed and answer.startswith(fence.markup, fence.span.start):
            return f"{answer}\n{fence.markup}"
    return answer


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("a", "b", "c", "d", "e", "f"),
    fewest=1,
    rounds=Rounds(usual=1, most=1),
    arguing_calls=lambda request: len(request.debaters),
    verdict_calls=lambda request: 0,
    judge="nobody",
    second_opinions=True,
    offers_seats=False,
    following=Following(round=side_by_side("opinion/role")),
    presentation=Presentation(
        length=lambda request: "1 answer each", heading="Second opinion", quotes_its_turns=True
    ),
)
