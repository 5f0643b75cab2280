"""The flags and config keys of a plan review."""

from typing import Any

from rebuttal.formats.shared.lenses import LENSES
from rebuttal.formats.shared.options import Option

STRATEGIST = "strategist"

CRITIC_ROUNDS = Option(
    "critic_rounds",
    0,
    flag="--critic-rounds",
    metavar="N",
    help="rounds among the critics (up to 4)",
    peer_keys=("debate.critic_rounds", "debate.gpt_gemini_rounds"),
    stands_for="rounds",
    counts_rounds=True,
)
STRATEGIST_ROUNDS = Option(
    "strategist_rounds",
    0,
    flag="--strategist-rounds",
    metavar="N",
    help="rounds of defence (up to 4)",
    peer_keys=("debate.strategist_rounds", "debate.strategist_winner_rounds"),
    counts_rounds=True,
)
REVISE = Option(
    "revise",
    False,
    flag="--revise",
    help="save a revised copy of the plan, and a diff",
    in_config=False,
)
OPTIONS: tuple[Option[Any], ...] = (
    Option("critics", [], stands_for="tools", peer_keys=("roles.critics", "models.available")),
    Option(
        STRATEGIST,
        "",
        flag="--strategist",
        metavar="TOOL",
        help="who defends the plan",
        variable="ADVERSARIAL_CRITIQUE_STRATEGIST",
        peer_keys=("roles.strategist",),
        stands_for="defender",
    ),
    Option("judge", "", stands_for="judge", peer_keys=("roles.judge",)),
    CRITIC_ROUNDS,
    Option("exclude", []),  # for the review of a change, which shares this section of the config
    STRATEGIST_ROUNDS,
    LENSES,
    REVISE,
)
