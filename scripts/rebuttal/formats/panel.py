"""Three to six tools open blind, criticise each other, and give final positions."""

from dataclasses import replace

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import Hearing
from rebuttal.engine.rulings import Ruling
from rebuttal.engine.schemas import Choice, Form
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.following import Following, side_by_side
from rebuttal.model.events import Turn
from rebuttal.model.run import Presentation
from rebuttal.model.verdict import Verdict

WHO_MOVED = "Who moved, and why"
WENT = {True: "moved", False: "held", None: "was not assessed by the judge"}


class Movement(Form):
    """Whether a side ended where it began."""

    side: Choice
    moved: bool
    why: str


class PanelRuling(Ruling):
    """The usual ruling, with an account of who moved."""

    movements: list[Movement]


async def argue(debate: Debate) -> str:
    """All speak at once in each stage. They give final positions even after converging."""
    ended = "the last round of critique was reached"
    await _everyone(debate, "opening", 0, "opening")
    for number in range(1, debate.request.rounds + 1):
        critiques = await _everyone(debate, "critique", number, f"critique {number}")
        if all(turn.converged for turn in critiques):
            ended = "every seat converged"
            break
    await _everyone(debate, "final", number + 1, "final position")
    return ended


async def _everyone(debate: Debate, template: str, number: int, stage: str) -> list[Turn]:
    key = stage.replace(" ", "")
    return await debate.everyone(key, f"panel/{template}", debate.said, round=number, stage=stage)


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge chooses a position, and the report sets each opening beside its end."""
    ruled = await Hearing(debate, "verdict", "panel/judge", said, PanelRuling).decide()
    judged = {each.side: each for each in ruled.ruling.movements}
    lines, movements = [], []
    for role in dict.fromkeys(turn.role for turn in said):
        gists = [turn.gist for turn in said if turn.role == role]
        opening, final = gists[0], gists[-1]
        moved, why = (judged[role].moved, judged[role].why) if role in judged else (None, "")
        movements.append(
            {"side": role, "opening": opening, "final": final, "moved": moved, "why": why}
        )
        lines.append(
            f"{debate.run.name(role)} {WENT[moved]}. {why} "
            f"Opened with “{opening}” and ended with “{final}”"
        )
    return replace(ruled.verdict(), sections={WHO_MOVED: lines}, details={"movements": movements})


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("a", "b", "c", "d", "e", "f"),
    fewest=3,
    rounds=Rounds(usual=1, most=3),
    arguing_calls=lambda request: len(request.debaters) * (request.rounds + 2),
    following=Following(round=side_by_side("panel/role")),
    presentation=Presentation(folded=(WHO_MOVED,)),
)
