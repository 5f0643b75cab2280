"""Figures with their 95% intervals."""

import math
import random
import statistics
from collections.abc import Sequence

Z = statistics.NormalDist().inv_cdf(0.975)
RESAMPLES = 4000


def rate(outcomes: Sequence[bool]) -> str:
    """With Wilson's interval, which stays sound for few cases and for rates near 0 or 1."""
    hits, total = sum(outcomes), len(outcomes)
    if not total:
        return "-"
    middle = hits + Z**2 / 2
    reach = Z * math.sqrt(hits * (total - hits) / total + Z**2 / 4)
    low, high = (abs(middle + sign * reach) / (total + Z**2) for sign in (-1, 1))
    return f"{hits} of {total} ({low:.0%} to {high:.0%})"


def mean(figures: Sequence[float], digits: int = 1) -> str:
    """With a seeded bootstrap's interval, which is a little too narrow for few cases."""
    if not figures:
        return "-"
    chance = random.Random(0)
    means = [statistics.fmean(chance.choices(figures, k=len(figures))) for _ in range(RESAMPLES)]
    low, *_, high = statistics.quantiles(means, n=40)
    return f"{statistics.fmean(figures):z.{digits}f} ({low:z.{digits}f} to {high:z.{digits}f})"


def sign_test(gained: int, lost: int) -> float:
    """The chance of a split at least so uneven, were the two arms equally good."""
    total = gained + lost
    tail = sum(math.comb(total, count) for count in range(min(gained, lost) + 1))
    return min(1.0, 2 * tail / 2**total)
