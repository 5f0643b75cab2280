"""Three to six tools open blind, criticise each other, and give final positions."""

from dataclasses import dataclass

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import Hearing, Ruling, verdict_from
from rebuttal.formats import Format
from rebuttal.runs.records import Json, Turn, Verdict


@dataclass
class Movement:
    side: str
    moved: bool
    why: str


@dataclass(kw_only=True)
class PanelRuling(Ruling):
    movements: list[Movement]


async def argue(debate: Debate) -> str:
    async def everyone(template: str, number: int, stage: str) -> list[Turn]:
        key = stage.replace(" ", "")
        return await debate.together(
            *(
                debate.turn(
                    f"{key}/{seat.role}", seat, f"panel/{template}", sees=debate.said, round=number, stage=stage
                )
                for seat in debate.sides
            )
        )

    ended = "the last round of critique was reached"
    await everyone("opening", 0, "opening")
    for number in range(1, debate.request.rounds + 1):
        if all(turn.converged for turn in await everyone("critique", number, f"critique {number}")):
            ended = "every seat converged"
            break
    await everyone("final", number + 1, "final position")
    return ended


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    ruling = await Hearing(debate, "verdict", "panel/judge", said, PanelRuling).decide()
    judged = {each["side"]: each for each in ruling["movements"]}
    movements = []
    for role in dict.fromkeys(turn.role for turn in said):
        own = [turn.gist for turn in said if turn.role == role]
        movements.append(
            {"side": role, "opening": own[0], "final": own[-1], "moved": None, "why": ""} | judged.get(role, {})
        )
    lines = [f"{debate.run.name(each['side'])} {_in_words(each)}" for each in movements]
    return verdict_from(ruling, sections={"Who moved, and why": lines}, details={"movements": movements})


def _in_words(movement: Json) -> str:
    went = {True: "moved", False: "held", None: "was not assessed by the judge"}[movement["moved"]]
    return f"{went}. {movement['why']} Opened with “{movement['opening']}” and ended with “{movement['final']}”"


FORMAT = Format(
    argue,
    conclude,
    roles=tuple("abcdef"),
    rounds=(1, 1, 3),
    arguing_calls=lambda request: len(request.debaters) * (request.rounds + 2),
    fewest=3,
)
