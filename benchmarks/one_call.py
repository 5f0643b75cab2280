"""A change's review beside one plain call: python benchmarks/one_call.py [REPEATS]

Each real CLI takes every seat in turn, sealed, against a stand-in that answers after 10 s. The
plain call is the same CLI, given the first reviewer's prompt. Each finding has a probe that runs.
It installs the CLIs, then starts itself again inside the seal.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from common import run_sealed, spread, table, timed
from rig.real import RealWorld, verdict_or
from rig.repository import DOUBLED, Repository
from rig.standin import Say, StandIn

LATENCY = 10.0
PLAIN_CALLS = {"claude": ["claude", "-p"], "codex": ["codex", "exec", "-"]}
CLEAN = "I found no fault."
FAULT = """[OBJECTION high: The price doubles]
prices.py:18 "return 5 * 2" is ten.

[PROBE]
```sh
python3 -c 'import prices; exit(prices.price_5() != 5)'
```
"""
RULING = {"explanation": "It doubles.", "ruling": "upheld", "severity": "high"}
# What the reviewers find, how they answer each other, the calls that this takes, and the goal.
CASES = {
    "Clean": (CLEAN, "", 2, 1.25),
    "Agreed": (FAULT, "[SAME O1 O2]", 4, 2.4),
    "Disputed": (FAULT, "[DEFEND O1] It is meant.\n[DEFEND O2] It is meant.", 6, 3.6),
}


def answering(find, check):
    def respond(request):
        time.sleep(LATENCY)
        text = check if "The price doubles" in request.text else find
        rulings = [RULING | {"id": id} for id in ("O1", "O2")]
        return verdict_or(text, request, rulings=rulings)

    return respond


def one_pair(world, tool, calls):
    """The seconds of a review, and of a plain call with its first prompt."""
    began = time.perf_counter()
    result = world.json("review", "--tools", f"{tool},{tool}", "--judge", tool)
    review = time.perf_counter() - began
    assert result["usage"]["calls"] == calls, result["usage"]
    assert all(probe["shows"] == "regression" for probe in result["probes"]), result["probes"]
    prompt = min(world.run.glob("calls/*reviewer1*.prompt.md"), key=os.path.getmtime).read_text()
    return review, timed(world.host, *PLAIN_CALLS[tool], input=prompt)


def measure(bubblewrap, repeats):
    rows = [("Tool", "Review", "Calls", "Seconds", "One plain call", "Ratio", "Goal")]
    with StandIn(lambda request: Say(CLEAN)) as models:
        world = RealWorld(tempfile.mkdtemp(dir=Path.home()), models, tools=PLAIN_CALLS)
        (world.bin / "bwrap").symlink_to(bubblewrap)
        (world.bin / "python3").symlink_to(os.path.realpath(sys.executable))
        Repository.started(world).write({"prices.py": DOUBLED})
        for tool in PLAIN_CALLS:
            models.respond = lambda request: Say(CLEAN)
            one_pair(world, tool, 2)  # fills the caches
            for title, (find, check, calls, goal) in CASES.items():
                models.respond = answering(find, check)
                pairs = [one_pair(world, tool, calls) for _ in range(repeats)]
                reviews, plain = zip(*pairs, strict=True)
                ratio = statistics.median(reviews) / statistics.median(plain)
                times = spread(reviews, 1), spread(plain, 1)
                rows.append((tool, title, calls, *times, f"{ratio:.2f}", goal))
    table(*rows)


def main():
    if os.environ.get("REBUTTAL_SEALED"):
        return measure(sys.argv[1], int(sys.argv[2]))
    bubblewrap = shutil.which("bwrap") or sys.exit("Install bubblewrap, so that the probes run.")
    return run_sealed(__file__, bubblewrap, *(sys.argv[1:] or ["3"]))


if __name__ == "__main__":
    sys.exit(main())
