"""An analytical and an ethical persona open, rebut and conclude, side by side."""

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import judge
from rebuttal.formats import Format
from rebuttal.runs.records import Turn, Verdict


async def argue(debate: Debate) -> str:
    stages = ["opening", *(f"rebuttal {number + 1}" for number in range(debate.request.rounds)), "conclusion"]
    for number, stage in enumerate(stages, 1):
        key, template = stage.replace(" ", ""), f"personas/{stage.split()[0]}"
        await debate.together(
            *(
                debate.turn(f"{key}/{seat.role}", seat, template, sees=debate.said, round=number, stage=stage)
                for seat in debate.sides
            )
        )
    return "both sides gave their conclusions"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    return await judge(debate, said, "personas/judge")


FORMAT = Format(argue, conclude, ("analytical", "ethical"), (2, 1, 5), lambda request: 2 * (request.rounds + 2))
