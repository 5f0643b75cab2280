"""What the web form calls. The server runs each request in a thread of its own."""

from bakery import prices, store

LOAVES_A_DAY = 120


def place(customer, day, items):
    taken = sum(order["items"].get("loaf", 0) for order in store.for_day(day))
    if taken + items.get("loaf", 0) > LOAVES_A_DAY:
        raise ValueError("We are out of loaves for that day.")
    total = prices.order_total(items)
    return store.add({"customer": customer, "day": day, "items": items, "total": total})
