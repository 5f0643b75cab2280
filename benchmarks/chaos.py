"""Runs of every format under kill -9, signals and tool faults: python benchmarks/chaos.py [RUNS]

Each is resumed to its end. It fails if a finished turn is lost or paid for twice, a process or a
temporary folder is left, or a traceback is printed. The seeds fix the faults and the delays; where
in the run a signal lands also depends on the machine.
"""

import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
from common import table
from rig.world import REQUESTS, World, until

FAULTS = [
    {"exit": 1, "err": "status 529 overloaded"},
    {"exit": 1, "err": "Quota exceeded"},
    {"exit": 42},
    {"out": ""},
    {"out": '{"type": "resu'},
    {"before": "os.kill(os.getpid(), 9)"},
    {"before": "import signal; signal.signal(15, signal.SIG_IGN); time.sleep(300)"},
    {
        "before": "if not os.fork(): os.setsid(); log('children', pid=os.getpid()); "
        "time.sleep(300); os._exit(0)"
    },
    {"say": "[ASK_USER: What about <turn>?]"},
]
BLOWS = [
    signal.SIGKILL,
    signal.SIGKILL,
    signal.SIGKILL,
    signal.SIGTERM,
    signal.SIGINT,
    signal.SIGHUP,
    "cancel",
]


def finished(world):
    return (
        {event["key"]: event for event in world.events("turn")}
        if list(world.runs.glob("*/journal.jsonl"))
        else {}
    )


def disturbed(world, arguments, blow, delay, tally):
    """Runs one command, and strikes whichever process holds the run once a call is under way."""
    calls = len(world.calls())
    process = world.start(*arguments, "--timeout", "3")
    until(lambda: len(world.calls()) > calls or process.poll() is not None, 60)
    with suppress(subprocess.TimeoutExpired):
        process.wait(delay if blow else 0)
    if blow and process.poll() is None:
        tally["cancel" if blow == "cancel" else blow.name] += 1
        if blow == "cancel":
            world.debate("cancel")
        elif blow == signal.SIGKILL and "--wait" in arguments:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(world.events("opened")[-1]["pid"]).kill()
        else:
            process.send_signal(blow)
    output = "".join(process.communicate(timeout=120))
    assert "Traceback" not in output, output


def one_run(seed, cache):
    chance, tally = random.Random(seed), Counter(runs=1)
    with tempfile.TemporaryDirectory() as folder:
        world = World(folder, cache)
        world.configure({"retry": {"delay": 0.05}})
        turns = [
            "r1/*",
            "r2/*",
            "m*",
            "opening/*",
            "critique*",
            "defence*",
            "verdict/*",
            "final/*",
            "*",
        ]
        faults = [
            chance.choice(FAULTS) | {"turn": chance.choice(turns), "times": 1}
            for _ in range(chance.randrange(6))
        ]
        world.script(
            *faults,
            {
                "before": "time.sleep(0.05)",
                "judge": {"prefers": chance.choice(["steady", "first"])},
            },
        )
        arguments, blows = (
            list(REQUESTS.values())[seed % len(REQUESTS)],
            chance.choices(BLOWS, k=chance.randint(1, 3)),
        )
        for _ in range(20):
            before, calls = finished(world), len(world.calls())
            flags = ["--wait", "100"] * (chance.random() < 0.3)
            began = time.time()
            disturbed(
                world,
                [*arguments, *flags],
                blows.pop() if blows else None,
                chance.uniform(0, 0.6),
                tally,
            )
            assert before.items() <= finished(world).items(), "a finished turn was lost"
            again = before.keys() & {call.turn for call in world.calls()[calls:] if call.at > began}
            assert not again, f"paid twice for {again}"
            if (status := world.json("status"))["state"] == "done":
                break
            arguments = (
                ["answer", status["id"], "Yes"] if status["state"] == "needs_input" else ["resume"]
            )
        assert status["state"] == "done", status
        assert len(world.events("turn")) == len(finished(world)), "a turn was recorded twice"
        until(lambda: not world.survivors(), 2)
        assert not list(world.tmp.iterdir()), "a temporary folder was left"
        assert "Traceback" not in "".join(
            path.read_text() for path in world.runs.glob("*/worker.log")
        )
        tally.update(
            {
                "tool faults": len(list(world.fake.glob("used-*"))),
                "finished turns": len(finished(world)),
            }
        )
    return tally


def main(runs):
    def attempt(seed):
        try:
            return one_run(seed, cache)
        except (AssertionError, TimeoutError, subprocess.TimeoutExpired) as error:
            print(f"Seed {seed} failed: {error!r}", file=sys.stderr)
            return Counter(runs=1, failed=1)

    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(2) as pool:
        total = sum(pool.map(attempt, range(runs)), Counter())
    names = [*sorted(total.keys() - {"failed"}), "failed"]
    table(names, [total[name] for name in names])
    return bool(total["failed"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
