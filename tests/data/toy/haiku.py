"""Two poets trade verses, and a judge chooses one."""

from dataclasses import replace

from rebuttal.engine.judging import judge
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.options import Option
from rebuttal.model.run import Presentation

SEASON = Option("season", "spring", flag="--season", metavar="NAME", help="the verses' season")


async def argue(debate):
    season = SEASON.of(debate.request)
    for number in range(1, debate.request.rounds + 1):
        for poet in debate.sides:
            key = f"verse{number}/{poet.role}"
            await debate.turn(
                key, poet, "haiku/poet", sees=debate.said, round=number, season=season
            )
    return "the ink ran out"


async def conclude(debate, said):
    verdict = await judge(debate, said, "haiku/judge")
    verses = [turn.text for turn in said]
    return replace(verdict, sections={"The verses": verses}, details={"verses": verses})


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=("elder", "pupil"),
    rounds=Rounds(usual=1, most=3),
    arguing_calls=lambda request: 2 * request.rounds,
    options=(SEASON,),
    presentation=Presentation(winner="Finer poet", length=lambda request: "a few verses"),
    files=lambda run, event, markdown: {"verses.txt": "\n".join(turn.text for turn in run.said)},
)
