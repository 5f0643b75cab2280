# Model-written replies about ../bakery, by turn: that debate, reopened.
reopen1-r1/proposer: |
  My position changes: use one managed Postgres database, because three servers sharing one list of orders breaks my assumption that no second server is planned.

  **Overturned**

  - **Deployment fit.** I relied on README.md:4 "It runs as one process on one small server." That ends next year, which could be within weeks. A SQLite file per shop gives three lists. Sharing one over a network filesystem depends on file locking that SQLite's documentation warns can be unreliable, and WAL mode requires a single host.
  - **Migrating later is manageable.** It still is, but orders are in JSON today: bakery/store.py:6 `FILE = Path("orders.json")`. Choosing SQLite now means knowingly doing two cutovers.

  **Weakened**

  - **Less upkeep.** SQLite's best remaining design is one central app that all shops call. Even triple the load would be easy, and if the shops only needed browsers I would still choose it. But the user says each has its own server, which I assume runs this app. The two part-timers would then have to build and secure an API, and maintain its host and backups. Managed Postgres supplies network access and, on a suitable plan, point-in-time recovery.

  [OBJECTION high: The planned SQLite file cannot serve three shops' servers]
  plan.md:4 "one shared `sqlite3` connection" is local to one process, and the plan provides no way for other servers to reach the orders. The table at plan.md:3 also has no shop column, so a shared list couldn't say where to collect an order. Replace the plan before building it.

  **Costs and assumptions**

  Postgres brings a monthly bill, credentials and a network dependency. A server that loses its connection cannot take orders, just as with central SQLite. I assume that is acceptable, and that each shop can keep a read-only copy of its morning pick-up list. Taking orders offline would need a synchronisation design with either database.

  **What I now recommend**

  1. Move once, from JSON to managed Postgres, before the second shop opens. Use TLS, separate credentials per server and point-in-time recovery, and test a restore.
  2. Add `shop_id` and let the database assign ids, starting above the highest imported one.
  3. Enforce the loaf limit by locking a capacity row and inserting the order in the same transaction. A Python lock cannot span servers. I assume bakery/orders.py:5 "LOAVES_A_DAY = 120" becomes per shop; with one shared kitchen, keep one row per day.
  4. Keep the earlier verdict's duplicate-id repair and quiet-hour cutover.
  5. If the move is more than a few weeks off, protect the JSON now with a lock, atomic writes, a saved id counter and off-server backups.
reopen1-r1/challenger: |
  My position changes back to managed Postgres, because a second application server was one of my stated conditions for choosing it, and the user now plans three.

  **What changes**

  - **Overturned:** my claim that nothing needs a shared database server. It rested on README.md:4 "one process on one small server".
  - **Reversed:** upkeep now favours Postgres. Assuming each shop's server runs this app, SQLite needs a central API that two part-timers must build, secure and host.
  - **Strengthened:** managed recovery, since one lost database would now affect three shops.
  - **Still no reason to switch:** load. Assuming similar shops, 900 orders a day is easy for either. If the shops could simply use one central web app, SQLite would still do.

  [CONCEDE O1]
  plan.md:4 "one shared `sqlite3` connection" gives other servers no access, and the columns at plan.md:3 "`customer`, `day`, `items` (JSON) and `total`" name no shop.

  **Additions to Heron's design**

  - Create the capacity row before locking it, using a unique key and `INSERT ... ON CONFLICT DO NOTHING`. `SELECT ... FOR UPDATE` locks nothing when the row is missing, so a day's first orders could still race. Count loaves after taking the lock.
  - A connection can drop after a commit but before its acknowledgement. Give each form submission a unique key, so a retry cannot create a second order.
  - Refresh each shop's read-only pick-up list automatically and show its age. It helps only if it was copied before the outage.

  The costs are a monthly bill, a driver, credentials and no ordering from a disconnected server. A database outage stops ordering at all three shops. I assume that is acceptable; the owner should confirm it before building.

  **Recommendation:** drop the SQLite plan and move once, from JSON to one managed Postgres database, before the second shop opens, following Heron's five steps with these additions.

  [CONVERGED]
verdict/seated: |
  {"criteria":["Three servers share one correct list","Little upkeep for two part-timers"],"explanation":"- Three servers must now share orders, which reverses the SQLite verdict: the planned file serves only one [O1].\n- Keeping SQLite would mean two part-timers building, securing and hosting a central service [README.md:4].\n- Orders are still in JSON, so going straight to Postgres avoids a second move [bakery/store.py:6].","agreed":true,"winner":"Heron","quality":{"disagreement":"low","evidence":"medium","depth":"medium"},"agreements":["Add a shop column; let the database assign IDs above the imported ones.","Prevent overselling: in one transaction, create the day's capacity row if missing, lock it, count loaves and save.","Still renumber duplicate IDs and move at a quiet hour.","Use encrypted connections, per-server credentials and point-in-time recovery; test a restore.","If moving is weeks away, protect the JSON now: lock, atomic writes, saved ID counter, off-server backups."],"disagreements":[],"unresolved":["Can you accept that disconnected shops cannot take orders, and a database outage stops all three?","Is the 120-loaf limit per shop or shared?"],"recommendation":"Drop the SQLite plan. Move once, from JSON to one managed Postgres database (a monthly bill), before the second shop opens.","would_change_if":["All shops could use one central web app instead of their own servers."],"confidence":0.88}
verdict/swapped: |
  {"criteria":["Three servers share one correct list","Little upkeep for two part-timers"],"explanation":"- Three servers must now share orders, which reverses the SQLite verdict: the planned file serves only one [O1].\n- Keeping SQLite would mean two part-timers building, securing and hosting a central service [README.md:4].\n- Orders are still in JSON, so going straight to Postgres avoids a second move [bakery/store.py:6].","agreed":true,"winner":"Heron","quality":{"disagreement":"low","evidence":"medium","depth":"medium"},"agreements":["Add a shop column; let the database assign IDs above the imported ones.","Prevent overselling: in one transaction, create the day's capacity row if missing, lock it, count loaves and save.","Still renumber duplicate IDs and move at a quiet hour.","Use encrypted connections, per-server credentials and point-in-time recovery; test a restore.","If moving is weeks away, protect the JSON now: lock, atomic writes, saved ID counter, off-server backups."],"disagreements":[],"unresolved":["Can you accept that disconnected shops cannot take orders, and a database outage stops all three?","Is the 120-loaf limit per shop or shared?"],"recommendation":"Drop the SQLite plan. Move once, from JSON to one managed Postgres database (a monthly bill), before the second shop opens.","would_change_if":["All shops could use one central web app instead of their own servers."],"confidence":0.88}
