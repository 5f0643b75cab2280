"""Critics stress-test a plan, its strategist answers, and a judge gives the final position."""

from functools import partial

from rebuttal.engine.judging import ruling_calls
from rebuttal.formats.review.files import review_files
from rebuttal.formats.review.following import FOLLOWING
from rebuttal.formats.review.options import OPTIONS, REVISE, STRATEGIST, STRATEGIST_ROUNDS
from rebuttal.formats.review.position import ACTIONS, FOLDED, conclude, consequences
from rebuttal.formats.review.rules import argue
from rebuttal.formats.shared.declaration import Format, Rounds
from rebuttal.formats.shared.lenses import lenses
from rebuttal.model.request import Request
from rebuttal.model.run import Presentation
from rebuttal.text.words import count


def _arguing_calls(request: Request) -> int:
    critics = len(request.debaters) - 1
    critiques = critics * (1 + request.rounds)
    defence = 1 + 2 * STRATEGIST_ROUNDS.of(request)
    return critiques + ruling_calls(request) + defence


FORMAT = Format(
    argue=argue,
    conclude=conclude,
    rounds=Rounds(usual=4, most=10),
    arguing_calls=_arguing_calls,
    verdict_calls=lambda request: ruling_calls(request) + int(REVISE.of(request)),
    subject="plan",
    has_outcome=True,
    following=FOLLOWING,
    roles=tuple(f"critic{number}" for number in range(1, 7)),
    defender=STRATEGIST,
    judge="defender",
    second_opinions=True,
    briefs=partial(lenses, ("design", "operations", "simplicity", "security")),
    options=OPTIONS,
    offers_seats=False,
    presentation=Presentation(
        length=lambda request: (
            f"{count(request.rounds, 'round')} among the critics and "
            f"{STRATEGIST_ROUNDS.of(request)} of defence"
        ),
        winner="Stronger critic",
        to_do=ACTIONS,
        folded=FOLDED,
        consequences=consequences,
    ),
    files=review_files,
    notifies=True,
)
