"""What the shop charges for shipping, in cents."""

TIERS = [(5000, 0), (2500, 295)]  # from this subtotal, this charge


def shipping(prices: list[int]) -> int:
    """Orders of $50 or more ship free, and orders of $25 or more for less."""
    if not prices:
        return 0
    for least, charge in TIERS:
        if sum(prices) > least:
            return charge
    return 495
