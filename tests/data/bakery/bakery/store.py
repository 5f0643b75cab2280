"""Orders, kept in one JSON file."""

import json
from pathlib import Path

FILE = Path("orders.json")


def load():
    if not FILE.exists():
        return []
    return json.loads(FILE.read_text())


def add(order):
    orders = load()
    order["id"] = len(orders) + 1
    orders.append(order)
    FILE.write_text(json.dumps(orders))
    return order["id"]


def cancel(order_id):
    orders = [order for order in load() if order["id"] != order_id]
    FILE.write_text(json.dumps(orders))


def for_day(day):
    return [order for order in load() if order["day"] == day]
