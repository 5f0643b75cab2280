# Model-written replies about ../bakery, by turn: two advocates, for SQLite and for Postgres.
r1/proposer: |
  Keep orders in SQLite: it gives this bakery the transactions it lacks without adding a database server to look after.

  **Why**

  1. **The load is tiny.** README.md:3 "about 300 a day, most of them between 6 and 8 pm". Even if all arrive in that window, that averages one every 24 seconds. Assuming a pessimistic 50 ms per write, SQLite's single writer handles 20 a second, 480 times that rate.
  2. **The deployment fits.** README.md:4 "It runs as one process on one small server." Postgres's network access and parallel writers meet no stated need.
  3. **Staff time is scarce.** README.md:4 "Two people look after it, neither of them full time." `sqlite3` is in Python's standard library. Postgres adds a driver, access configuration and a service with major-version upgrades. Managed Postgres trades some of that work for a bill and a network dependency.
  4. **It fixes the storage weakness.** Today each order rewrites the whole file without a lock: bakery/store.py:19 "FILE.write_text(json.dumps(orders))". Overlapping requests can lose orders, and a crash can truncate the file. SQLite transactions prevent both.

  **The plan needs these corrections**

  - **Connections.** plan.md:2 says "one shared `sqlite3` connection", but bakery/orders.py:1 says "The server runs each request in a thread of its own." By default Python rejects use from another thread, and disabling that check makes requests share transactions. Open a connection per request, with a busy timeout.
  - **Overselling.** bakery/orders.py:10 `if taken + items.get("loaf", 0) > LOAVES_A_DAY:` is checked separately from the insert, so two requests can both take the last loaf. Wrap the read and insert in one `BEGIN IMMEDIATE` transaction, which means changing `orders.py`. Postgres needs a fix too: its default READ COMMITTED isolation permits this race.
  - **Duplicate IDs.** bakery/store.py:17 `order["id"] = len(orders) + 1` can repeat a live ID after a cancellation: create 1, 2, 3, cancel 1, and the next is another 3. That would break a primary-key import in either database. Check for duplicates and resolve them first. Use `AUTOINCREMENT` so cancelled IDs aren't reused.
  - **Cutover.** plan.md:3 "On Friday at 6 pm" is the start of the rush. Move at a quiet hour with ordering paused, and verify counts and totals. Archive the JSON read-only instead of following plan.md:4 "Delete `orders.json`".

  **Costs**

  - SQLite has no built-in replication or failover. Schedule `.backup`, copy it off the server and test a restore. Losing the disk loses orders since the last backup, as it would with unreplicated Postgres on that disk. Good managed Postgres does better here.
  - Some schema changes require rebuilding the table.
  - A second application server would mean migrating, though one table behind a small store module keeps that manageable.

  **Assumptions**

  The server has a persistent local disk, no second server is planned, the team doesn't already operate Postgres, and restoring from a recent backup is acceptable. Nothing in the README, plan or code contradicts these.
r1/challenger: |
  I concede: SQLite, with Heron's corrections to the plan, suits this bakery better than Postgres.

  **The strongest case for Postgres** is recovery. Managed Postgres typically includes off-server backups and point-in-time restore, which part-time staff need not build themselves. With SQLite and only a nightly backup, a disk failure at 9 pm could lose most of the next morning's orders. But that advantage costs a bill, credentials and a network dependency, and the single application server can still fail. Frequent SQLite backups close most of the gap.

  **What convinced me**

  - The load needs no parallel writers: README.md:3 "about 300 a day, most of them between 6 and 8 pm".
  - Nothing needs a shared database server, and there is little time to run one: README.md:4 "It runs as one process on one small server. Two people look after it, neither of them full time."
  - Postgres would not fix overselling by itself. The check at bakery/orders.py:10 `if taken + items.get("loaf", 0) > LOAVES_A_DAY:` and the insert need serialising in either database.
  - The duplicate IDs are real and would break either import: bakery/store.py:17 `order["id"] = len(orders) + 1`.

  Heron's three moved citations have the wrong line numbers, but the quotations are accurate and support the points.

  **Two details for the build**

  - Heron gives no backup interval. Copy a `.backup` off the server about every five minutes, alert on failure and test a restore. If all 300 orders arrive in the two-hour rush, that puts about 13 at risk on average per interval. The owner should accept that knowingly.
  - Resolve duplicate IDs by renumbering, since they belong to different orders. Importing with `INSERT OR REPLACE` or `INSERT OR IGNORE` would silently drop one.

  I share Heron's assumption of a persistent local disk. Choose managed Postgres if that is false, a second application server is planned, or losing a few minutes of orders is unacceptable. The project states none of these.

  [CONVERGED]
verdict/seated: |
  {"criteria":["Fits the load with little upkeep","Keeps orders correct and recoverable"],"explanation":"- About 300 orders a day on one server, with two part-time maintainers, does not justify running Postgres [README.md:3-4].\n- Simultaneous requests can oversell loaves in either database, so orders.py must change, despite what the plan says [bakery/orders.py:9-13, plan.md:8].\n- Cancellations can leave two orders sharing an ID, which would break the planned import [bakery/store.py:17, plan.md:3-5].","agreed":true,"winner":"Heron","quality":{"disagreement":"low","evidence":"high","depth":"medium"},"agreements":["Open one connection per request, with a busy timeout.","Check loaves and save the order in one BEGIN IMMEDIATE transaction.","Resolve duplicate IDs before importing, keeping every order; use AUTOINCREMENT.","Pause ordering to move, verify counts and totals, and archive orders.json rather than deleting it.","Managed Postgres recovers better from disk failure, but adds a bill and a network dependency."],"disagreements":[],"unresolved":["With five-minute backups, a rush-hour disk failure could lose about 13 orders. Is that acceptable?"],"recommendation":"Keep orders in SQLite, but first fix the plan's shared connection, overselling and duplicate IDs. Move at a quiet hour, not Friday at 6 pm, back up off the server every five minutes, and test a restore.","would_change_if":["The server has no persistent local disk.","A second application server is planned."],"confidence":0.95}
verdict/swapped: |
  {"criteria":["Fits the load with little upkeep","Keeps orders correct and recoverable"],"explanation":"- About 300 orders a day on one server, with two part-time maintainers, does not justify running Postgres [README.md:3-4].\n- Simultaneous requests can oversell loaves in either database, so orders.py must change, despite what the plan says [bakery/orders.py:9-13, plan.md:8].\n- Cancellations can leave two orders sharing an ID, which would break the planned import [bakery/store.py:17, plan.md:3-5].","agreed":true,"winner":"Heron","quality":{"disagreement":"low","evidence":"high","depth":"medium"},"agreements":["Open one connection per request, with a busy timeout.","Check loaves and save the order in one BEGIN IMMEDIATE transaction.","Resolve duplicate IDs before importing, keeping every order; use AUTOINCREMENT.","Pause ordering to move, verify counts and totals, and archive orders.json rather than deleting it.","Managed Postgres recovers better from disk failure, but adds a bill and a network dependency."],"disagreements":[],"unresolved":["With five-minute backups, a rush-hour disk failure could lose about 13 orders. Is that acceptable?"],"recommendation":"Keep orders in SQLite, but first fix the plan's shared connection, overselling and duplicate IDs. Move at a quiet hour, not Friday at 6 pm, back up off the server every five minutes, and test a restore.","would_change_if":["The server has no persistent local disk.","A second application server is planned."],"confidence":0.95}
