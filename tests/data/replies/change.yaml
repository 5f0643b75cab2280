# Model-written replies about ../bakery, by turn: a review of mixed-dozen.patch.
find/reviewer2: |
  The change should not be merged: it removes the dozen discount from every order instead of extending it to mixed ones.

  [OBJECTION blocker: The dozen discount never applies, so every order of 12 or more is overcharged]
  bakery/prices.py:13 "if len(items) >= 12:" counts kinds of product, not pieces. `items` maps product to count, and there are only three products (bakery/prices.py:3 `PRICES = {"loaf": 450, "roll": 80, "croissant": 220}`), so no valid order qualifies. With the per-line discount removed, `{"roll": 12}` now costs 960 cents instead of 864. The mixed dozen `{"roll": 6, "croissant": 6}` still costs 1800 instead of 1620. The wrong total is silently saved with the customer's order, via bakery/orders.py:12 "total = prices.order_total(items)".
  Fix: use `if sum(items.values()) >= 12:`.

  [PROBE]
  ```bash
  python3 - <<'PY'
  from bakery.prices import order_total
  got = order_total({"roll": 12})
  assert got == 864, f"12 rolls: expected 864, got {got}"
  PY
  ```

  [PROBE]
  ```bash
  python3 - <<'PY'
  from bakery.prices import order_total
  got = order_total({"roll": 6, "croissant": 6})
  assert got == 1620, f"6 rolls and 6 croissants: expected 1620, got {got}"
  PY
  ```
find/reviewer1: |
  This should not be merged, because it removes the dozen discount from every order instead of extending it to mixed ones.

  [OBJECTION blocker: The dozen discount never applies, so every order of 12 or more is overcharged]
  bakery/prices.py:13 "if len(items) >= 12:" counts product kinds, not pieces. `items` maps product to quantity and only three products exist, so no valid order qualifies. With the per-line discount removed, `{"roll": 12}` now costs 960 cents instead of 864. The intended mixed case also fails: `{"roll": 6, "croissant": 6}` costs 1800 instead of 1620. The wrong total is saved with the order, through bakery/orders.py:12 "total = prices.order_total(items)". Every customer buying a dozen is affected.
  Fix: use `if sum(items.values()) >= 12:`.

  [PROBE]
  ```bash
  python3 - <<'PY'
  import os, sys, tempfile
  from pathlib import Path
  from bakery import orders, prices, store

  store.FILE = Path(tempfile.mkdtemp()) / "orders.json"
  orders.place("Ann", "2026-12-27", {"roll": 12})
  got = store.for_day("2026-12-27")[0]["total"]
  print("12 rolls: expected 864, stored", got)
  # Shown only: the mixed discount did not exist before the change.
  print("6 rolls + 6 croissants: intended 1620, got",
        prices.order_total({"roll": 6, "croissant": 6}))
  sys.exit(0 if got == 864 else 1)
  PY
  ```
check/reviewer2: |
  [SAME O1 O2]
  Both report that bakery/prices.py:13 "if len(items) >= 12:" counts product kinds rather than pieces, and `if sum(items.values()) >= 12:` mends both. P1 and P2 confirm the regression: 12 rolls went from 864 to 960 cents.
check/reviewer1: |
  [SAME O1 O2]
  Both are the fault at bakery/prices.py:13 "if len(items) >= 12:", which counts product kinds instead of pieces, and `sum(items.values()) >= 12` mends both. P1 and P2 show the regression (12 rolls went from 864 to 960 cents), and P3 shows that the promised mixed discount is still missing.
