"""The demo's script. It speaks the turn that DEBATE_TURN names, a line at a time."""

import json
import os
import sys
import time

TURNS = {
    "r1/proposer": """\
Cache prices in memory for 60 seconds; Redis is more than this shop needs.

Every lookup is a query today: prices.py:7 "SELECT cents FROM prices". The whole catalogue fits in a dictionary: \
shop.toml:5 "products = 1200".

That costs a few lines and no new service. I assume that a price may be briefly out of date.""",
    "r1/challenger": """\
An in-memory cache would charge customers the wrong price; use Redis and invalidate on write.

[OBJECTION blocker: Checkout would charge a stale price]
It shares the lookup: prices.py:16 "price_of(db, sku)". With shop.toml:2 "workers = 4", each worker has its own copy.

[OBJECTION medium: A second cache to maintain]
The shop already runs Redis for sessions: sessions.py:12 "redis.Redis(host=REDIS_HOST)".

[ASK_USER: How long may a product page show an old price? | A minute is fine | Never]""",
    "r2/proposer": """\
Cache in memory for product pages only, and let checkout read the database.

[CONCEDE O1] The checked line shows that checkout shares the lookup. It must bypass the cache.

[DEFEND O2] The check found no sessions.py. The shop runs no Redis, so Redis would be the new thing to maintain.""",
    "r2/challenger": """\
With checkout on the database, the in-memory cache is the simpler choice.

[WITHDRAW O2] I cited a file that does not exist.

[CONVERGED]""",
}
RULING = {
    "criteria": ["Customers are never charged a stale price", "No more moving parts than the load needs"],
    "reasoning": "Otter found the one real fault (O1), and Heron met it in round 2 by taking checkout off the cache. "
    "Otter's case for Redis rested on sessions.py, which does not exist (O2).",
    "winner": "Heron",
    "quality": {"disagreement": "high", "evidence": "medium", "depth": "high"},
    "agreements": ["Checkout must read prices from the database."],
    "disagreements": [],
    "unresolved": ["Is the price query slow enough to need a cache? Nobody measured it."],
    "recommendation": "Cache prices in memory for 60 seconds on product pages, and keep checkout on the database.",
    "would_change_if": ["The shop starts to run Redis for another reason."],
    "confidence": 0.8,
}
IF_NEVER = {
    "reasoning": "You said that a page may never show an old price, and with four workers an in-memory cache would. "
    "Otter's O1 stands, though its sessions.py does not exist (O2).",
    "winner": "Otter",
    "recommendation": "Do not cache prices in memory. If the query proves slow, use Redis and invalidate on write.",
    "would_change_if": ["A price that is a minute old becomes acceptable on product pages."],
}
NEVER_CHALLENGER = """\
The user allows no old price at all, so only a shared cache, or none, will do.

[WITHDRAW O2] I cited a file that does not exist."""


def main() -> None:
    never, turn = "answer: never" in sys.stdin.buffer.read().decode().lower(), os.environ["DEBATE_TURN"]
    if turn.startswith("chat"):
        text = "I am a script, so I have nothing more to say. In a real debate this seat would answer you."
    elif never and turn == "r2/challenger":
        text = NEVER_CHALLENGER
    else:
        text = TURNS.get(turn) or json.dumps(RULING | (IF_NEVER if never else {}))
    for line in text.split("\n"):
        time.sleep(0.15)
        print(line, flush=True)


if __name__ == "__main__":
    main()
