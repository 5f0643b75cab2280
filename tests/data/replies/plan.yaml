# Model-written replies about ../bakery, by turn: a review of plan.md.
critique0/critic2: |
  SQLite is a good fit, but the plan must not go ahead as written, because it can lose orders during the move and then deletes the only way to recover them.

  [OBJECTION blocker: Copying live orders and deleting the source loses orders with no rollback]
  plan.md:5 "On Friday at 6 pm, copy every order" coincides with the rush: README.md:3 "most of them between 6 and 8 pm". Nothing pauses writes, so orders accepted between copy and deploy never reach SQLite, and cancellations are undone. plan.md:6 "Delete `orders.json`" then removes the only record, unchecked. Reverting the code would silently start with no orders: bakery/store.py:10 "if not FILE.exists():".
  Fix: rehearse on a copy. At a quiet hour, stop the app, import in one transaction and compare every record before reopening. Keep the JSON as a read-only archive. Write a rollback that exports orders taken since the move.

  [OBJECTION high: The shared connection fails across request threads]
  plan.md:4 "one shared `sqlite3` connection" conflicts with bakery/orders.py:1 "The server runs each request in a thread of its own." Python by default raises `ProgrammingError` on use from another thread, so real orders fail although single-threaded tests pass. Merely disabling that check shares transactions, so one request's rollback can discard another's insert.
  Fix: open and close a connection per call, with a busy timeout, and test concurrent requests through the server.

  [OBJECTION high: Duplicate ids can abort the import or drop orders]
  plan.md:3 "id INTEGER PRIMARY KEY" needs unique ids, but bakery/store.py:17 "len(orders) + 1" repeats them: place 1, 2 and 3, cancel 1, and the next is another 3. I assume cancellations have happened, as the live data is not here. A plain insert fails; `OR IGNORE` or `OR REPLACE` silently loses an order.
  Fix: renumber duplicates, keep a mapping and tell customers with affected pending orders. Add `AUTOINCREMENT` so that cancelled ids are not reissued.

  [OBJECTION medium: The new database has no backup or tested restore]
  The plan leaves one copy on README.md:4 "one small server". I assume no host backup, as none is documented. That gap exists today, but an ordinary file copy of a live SQLite database can also be inconsistent. A disk failure after the rush loses the morning's orders.
  Fix: schedule frequent `.backup` snapshots to private off-server storage, alert a named maintainer on a missed run, and test a restore.

  [OBJECTION medium: Leaving orders.py unchanged still oversells loaves]
  plan.md:8 "needs no change" preserves an existing race between bakery/orders.py:9 "store.for_day(day)" and bakery/orders.py:13 "return store.add(". With 119 loaves taken, two simultaneous one-loaf orders can both pass.
  Fix: hold one lock around `place`, which suffices for one process.
critique0/critic1: |
  SQLite is ample for this bakery, even at ten times the load, but the plan should not go ahead as written, because it can lose orders and break ordering.

  [OBJECTION blocker: Copying during the rush and then deleting the source can lose orders for good]
  plan.md:5 "On Friday at 6 pm, copy every order" coincides with README.md:3 "most of them between 6 and 8 pm". No step stops writes, so orders placed between copy and deploy never reach SQLite, and orders cancelled then come back. plan.md:6 "Delete `orders.json`" removes the only record without any check. Reverting the code would silently start empty: bakery/store.py:10 "if not FILE.exists():".
  Fix: stop the app at a quiet hour, import in one transaction and compare every record before reopening. Archive the JSON read-only, and write a rollback that keeps orders taken since the move.

  [OBJECTION high: One shared connection fails under threaded requests]
  plan.md:4 "one shared `sqlite3` connection" conflicts with bakery/orders.py:1 "The server runs each request in a thread of its own." By default Python raises ProgrammingError when another thread uses the connection. With only `check_same_thread=False`, requests share a transaction, so one's rollback can discard another's insert.
  Fix: open a connection per call, with a transaction and busy timeout, and test concurrent requests.

  [OBJECTION high: Duplicate ids in the existing data break the import]
  plan.md:5 "with its id" assumes ids are unique, but bakery/store.py:17 "len(orders) + 1" repeats them: place 1, 2, 3, cancel 1, and the next is another 3. The primary key rejects it, and `OR IGNORE` or `OR REPLACE` would drop a real order. I assume cancellations have occurred; the live data isn't in the folder.
  Fix: rehearse on a copy, renumber duplicates above the maximum, keep a mapping and tell affected customers with pending pick-ups.

  [OBJECTION medium: The loaf limit can still be exceeded]
  plan.md:8 "`bakery/orders.py` needs no change." keeps an existing race. bakery/orders.py:9 "store.for_day(day)" and bakery/orders.py:13 "store.add(" are separate calls, so with 119 loaves taken, two simultaneous one-loaf orders can both pass.
  Fix: hold one lock across the read, check and insert in `place`, or run them in one `BEGIN IMMEDIATE` transaction on the same connection.

  [OBJECTION low: The new table reuses cancelled ids]
  plan.md:3 "id INTEGER PRIMARY KEY" assigns the largest existing id plus one. Assuming `cancel` still deletes, cancelling the newest order frees its id, and a retried cancellation can delete the next customer's order.
  Fix: add `AUTOINCREMENT` and let SQLite assign new ids.
critique1/critic2: |
  None of Heron's objections is wrong or overstated, four match mine, and I have no new one.

  [SAME O1 O6]

  [SAME O2 O7]

  [SAME O3 O8]

  [SAME O4 O10]

  O5 is separate from O3, since renumbering old duplicates does not stop future reuse. O9 is separate from O1, since the JSON archive protects no order taken after the move.

  Ranking: O1, O2, O3, O9, O4, O5.

  [CONVERGED]
critique1/critic1: |
  None of Otter's objections is wrong or overstated: four match mine, and O9 adds a gap that I missed.

  [SAME O1 O6]

  [SAME O2 O7]

  [SAME O3 O8]

  [SAME O4 O10]

  Otter's lock is the simpler fix for O4. It works with a connection per call, and README.md:4 "It runs as one process" makes it sufficient.

  O5 stays separate: O8's fix mentions `AUTOINCREMENT`, but renumbering old duplicates alone wouldn't stop future reuse.

  O9 holds, because no step backs up the new database. Medium is fair, since the gap predates the plan and the lack of a host backup is an assumption.

  Ranking: O1, O2, O3, O9, O4, O5.

  [CONVERGED]
defence0/strategist: |
  SQLite still suits this bakery, but all six objections hold, and the plan needs these changes before it goes ahead.

  [CONCEDE O1]
  plan.md:5 "On Friday at 6 pm" meets the rush, README.md:3 "most of them between 6 and 8 pm", and nothing stops writes. Replace steps 3 and 4: rehearse on a copy, then at a quiet hour close ordering, let requests finish and stop the app. Archive the JSON read-only with an off-server copy, import in one transaction, compare every record, deploy and test before reopening. Write and rehearse a rollback that stops the app and exports the current database to `orders.json` before the old code starts, or restores the archive if ordering never reopened. Without the file, the old code starts empty: bakery/store.py:10 "if not FILE.exists():".

  [CONCEDE O2]
  bakery/orders.py:1 "The server runs each request in a thread of its own." rules out my shared connection as written. In step 2, each store call must open its own connection with a busy timeout, commit or roll back, and close it. Test concurrent requests through the real server.

  [CONCEDE O3]
  bakery/store.py:17 "len(orders) + 1" can repeat a live id after a cancellation; I assume the live data has such duplicates. The import must keep every order, give later duplicates fresh ids above the maximum and record the mapping, with no `OR IGNORE` or `OR REPLACE`. Tell affected customers with pending pick-ups before reopening, since their old id would now cancel someone else's order.

  [CONCEDE O4]
  bakery/orders.py:9 "store.for_day(day)" and bakery/orders.py:13 "store.add(" are separate calls, so per-call transactions leave the race. Replace plan.md:8 "needs no change" with a step that holds one module-level lock in `place` from the count through the committed insert. That suffices while README.md:4 "It runs as one process" stays true. Test that, with 119 loaves taken, exactly one of two simultaneous one-loaf orders succeeds.

  [CONCEDE O5]
  With plan.md:3 "id INTEGER PRIMARY KEY", deleting the newest order frees its id for the next customer. Add `AUTOINCREMENT` in step 1 and let SQLite assign new ids.

  [CONCEDE O9]
  No step backs up the database, and I too assume the host doesn't. Add `.backup` snapshots to private off-server storage, every five minutes during the rush and hourly otherwise. Alert a named maintainer on a missed run, and test a restore before the move. If all 300 orders came in the two-hour rush, a disk failure could still lose about 13, one interval's worth; I assume that is acceptable, and the plan should say so.
final/swapped: |
  {"criteria":["Lose no orders","Handle simultaneous requests correctly"],"explanation":"- Copying during the rush, then deleting the source, can lose orders permanently [plan.md:5-6].\n- Each request has its own thread, so one shared connection fails by default [bakery/orders.py:1].\n- Cancellations can lead to duplicate ids, breaking the import [bakery/store.py:17].","outcome":"CONDITIONAL","facts":["Unsafe switchover (O1, O6)","Shared connection (O2, O7)","Duplicate ids (O3, O8)","Loaves oversold (O4, O10)","Reused ids (O5)","No planned backup (O9)"],"tradeoffs":[],"constraints":[],"resolved":[],"decisions":[{"question":"Can you accept losing about 13 rush-hour orders if the disk fails?","options":["Yes: back up every five minutes","No: back up more often"]}],"actions":[{"priority":"blocker","action":"Move off-peak with the app stopped; verify every record, archive the JSON, and rehearse rollback keeping newer orders. [O1]"},{"priority":"high","action":"Give each store call its own connection, transaction and busy timeout; test concurrent requests. [O2]"},{"priority":"high","action":"Renumber duplicate ids, keeping every order; record the mapping and tell affected customers before reopening. [O3]"},{"priority":"medium","action":"Schedule frequent SQLite .backup copies to private off-server storage, alert a maintainer on misses, and test restoring. [O9]"},{"priority":"medium","action":"In orders.py, hold one shared lock from counting loaves through saving; test simultaneous last-loaf orders. [O4]"},{"priority":"low","action":"Add AUTOINCREMENT and let SQLite assign new ids. [O5]"}],"dissent":[],"recommendation":"Move to SQLite, but not as written. Go ahead once the plan is revised and a rehearsal on a copy of the real data preserves every order.","would_change_if":["The server has no persistent local disk.","Several servers must share the orders."],"confidence":0.95,"winner":"Otter"}
final/seated: |
  {"criteria":["Lose no orders","Handle simultaneous requests correctly"],"explanation":"- Copying during the rush, then deleting the source, can lose orders permanently [plan.md:5-6].\n- Each request has its own thread, so one shared connection fails by default [bakery/orders.py:1].\n- Cancellations can lead to duplicate ids, breaking the import [bakery/store.py:17].","outcome":"CONDITIONAL","facts":["Unsafe switchover (O1, O6)","Shared connection (O2, O7)","Duplicate ids (O3, O8)","Loaves oversold (O4, O10)","Reused ids (O5)","No planned backup (O9)"],"tradeoffs":[],"constraints":[],"resolved":[],"decisions":[{"question":"Can you accept losing about 13 rush-hour orders if the disk fails?","options":["Yes: back up every five minutes","No: back up more often"]}],"actions":[{"priority":"blocker","action":"Move off-peak with the app stopped; verify every record, archive the JSON, and rehearse rollback keeping newer orders. [O1]"},{"priority":"high","action":"Give each store call its own connection, transaction and busy timeout; test concurrent requests. [O2]"},{"priority":"high","action":"Renumber duplicate ids, keeping every order; record the mapping and tell affected customers before reopening. [O3]"},{"priority":"medium","action":"Schedule frequent SQLite .backup copies to private off-server storage, alert a maintainer on misses, and test restoring. [O9]"},{"priority":"medium","action":"In orders.py, hold one shared lock from counting loaves through saving; test simultaneous last-loaf orders. [O4]"},{"priority":"low","action":"Add AUTOINCREMENT and let SQLite assign new ids. [O5]"}],"dissent":[],"recommendation":"Move to SQLite, but not as written. Go ahead once the plan is revised and a rehearsal on a copy of the real data preserves every order.","would_change_if":["The server has no persistent local disk.","Several servers must share the orders."],"confidence":0.95,"winner":"Otter"}
