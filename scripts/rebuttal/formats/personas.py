"""An analytical and an ethical persona open, rebut and conclude, side by side."""

from collections.abc import Sequence

from rebuttal.engine.debate import Debate
from rebuttal.engine.judging import judge
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats.shared.declaration import Format, Rounds, Shelf
from rebuttal.formats.shared.following import Following, side_by_side
from rebuttal.formats.shared.options import Chosen, Option
from rebuttal.model.events import Turn
from rebuttal.model.verdict import Verdict
from rebuttal.text.paths import looks_like_a_path

ROLES = ("analytical", "ethical")
IN_THE_CONFIG = tuple(Option(role, "", shapes_briefs=True) for role in ROLES)  # a text or a path
FROM_FILES: Option[list[str]] = Option(
    "personas",
    [],
    flag="--persona",
    metavar="ROLE=FILE",
    help="replace analytical or ethical",
    in_config=False,
    shapes_briefs=True,
)


async def argue(debate: Debate) -> str:
    """Both speak at once in each stage, and no stage is left out."""
    said, rebuttals = debate.said, debate.request.rounds
    await debate.everyone("opening", "personas/opening", said, round=1, stage="opening")
    for number in range(1, rebuttals + 1):
        key, stage = f"rebuttal{number}", f"rebuttal {number}"
        await debate.everyone(key, "personas/rebuttal", said, round=number + 1, stage=stage)
    last = rebuttals + 2
    await debate.everyone("conclusion", "personas/conclusion", said, round=last, stage="conclusion")
    return "both sides gave their conclusions"


async def conclude(debate: Debate, said: list[Turn]) -> Verdict:
    """The judge chooses a side."""
    return await judge(debate, said, "personas/judge")


def personas(roles: Sequence[str], chosen: Chosen, shelf: Shelf) -> list[str]:
    """Our own two, unless the config or a flag replaces one."""
    briefs = shelf.built_in("personas")
    for option in IN_THE_CONFIG:
        value = option.among(chosen)
        if value:
            briefs[option.name] = shelf.read(value) if looks_like_a_path(value) else value.strip()
    for place, value in enumerate(FROM_FILES.among(chosen)):
        role, equals, path = value.partition("=")
        if not equals:
            role, path = roles[place % len(roles)], value
        if role not in roles:
            raise UsageError(f'There is no persona "{role}". {did_you_mean(role, roles)}')
        briefs[role] = shelf.read(path)
    return [briefs[role] for role in roles]


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    roles=ROLES,
    rounds=Rounds(usual=2, most=5),
    arguing_calls=lambda request: 2 * (request.rounds + 2),
    following=Following(round=side_by_side("personas/role")),
    options=(*IN_THE_CONFIG, FROM_FILES),
    briefs=personas,
)
