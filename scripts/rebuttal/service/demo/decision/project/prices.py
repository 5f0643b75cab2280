"""The demo's shop: the code that its debate is about."""

import sqlite3


def price_of(db: sqlite3.Connection, sku: str) -> int:
    row = db.execute("SELECT cents FROM prices WHERE sku = ?", (sku,)).fetchone()
    return int(row[0])


def set_price(db: sqlite3.Connection, sku: str, cents: int) -> None:
    db.execute("UPDATE prices SET cents = ? WHERE sku = ?", (cents, sku))


def checkout(db: sqlite3.Connection, basket: list[str]) -> int:
    return sum(price_of(db, sku) for sku in basket)
