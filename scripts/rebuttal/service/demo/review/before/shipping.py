"""What the shop charges for shipping, in cents."""


def shipping(prices: list[int]) -> int:
    """Orders of $50 or more ship free."""
    if not prices or sum(prices) >= 5000:
        return 0
    return 495
