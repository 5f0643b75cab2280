"""Prices, in cents."""

PRICES = {"loaf": 450, "roll": 80, "croissant": 220}
DOZEN_DISCOUNT = 10  # per cent


def line_total(item, count):
    total = PRICES[item] * count
    if count >= 12:
        total -= total * DOZEN_DISCOUNT // 100
    return total


def order_total(items):
    return sum(line_total(item, count) for item, count in items.items())
