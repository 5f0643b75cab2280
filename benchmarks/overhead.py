"""Our own time and memory, and how they grow, with instant fake tools: python benchmarks/overhead.py"""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time

import psutil
from common import filler, spread, table, timed
from rig.fake_tool import events
from rig.replies import fill, schema_in
from rig.world import World

REPEATS = 9
# A shell script, so that nearly all of the time is ours. None of it is subtracted.
INSTANT = """#!/bin/sh
case $DEBATE_TURN in verdict*|synthesis) reply=ruling ;; *) reply=turn ;; esac
exec {cat} "$FAKE/$reply.${{0##*/}}"
"""


def instant_world(folder):
    world = World(f"{folder}/world", f"{folder}/cache")
    turn = f'[OBJECTION high: It is slow]\nSee plan.md:4 "no rollback".\n\n```python\nx = 1\n```\n\n{filler(3000)}'
    world.debate(
        "codex vs gemini about caching"
    )  # fills the bytecode cache, and shows the judge's schema
    ruling = json.dumps(fill(schema_in(world.prompt("verdict/seated")), tradeoffs=[]))
    for tool in ("claude", "codex", "gemini"):
        (world.bin / tool).write_text(INSTANT.format(cat=shutil.which("cat")))
        for name, text in (("turn", turn), ("ruling", ruling)):
            (world.fake / f"{name}.{tool}").write_text(
                "".join(json.dumps(each) + "\n" for each in events(tool, text))
            )
    world.write("context.md", filler(599 * 1024))
    return world


def measure(world, arguments):
    """Seconds, and the peak of resident memory in MB."""
    began = time.perf_counter()
    process = world.start(*arguments, stdout=subprocess.DEVNULL, stderr=None)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / (2**20 if psutil.MACOS else 2**10)


def turns(world):
    rows = [("Run", "Calls", "Seconds", "Goal", "Peak MB", "Largest prompt beyond its context, KB")]
    runs = [("Challenge", ["codex vs gemini about caching", "--effort", "low"])]
    runs += [
        ("Dialogue", ["claude and codex discuss caching", "--rounds", rounds])
        for rounds in (25, 100)
    ]
    for context in (0, 599 * 1024):
        for name, arguments in runs:
            seconds, memory = [], []
            for _ in range(REPEATS):
                shutil.rmtree(world.runs)
                figures = measure(
                    world, arguments + ["--context", "file=context.md"] * bool(context)
                )
                seconds.append(figures[0])
                memory.append(figures[1])
            calls = len(world.events("call"))
            largest = max(
                path.stat().st_size for path in world.run.glob("calls/*.prompt.md")
            )  # saved without the context
            title = name + ", 600 KB of context" * bool(context)
            rows.append(
                (
                    title,
                    calls,
                    spread(seconds),
                    f"{0.4 + 0.02 * calls:.2f}",
                    f"{max(memory):.0f}",
                    largest // 1000,
                )
            )
    table(*rows)


def saved_runs(world):
    shutil.rmtree(world.runs)
    world.debate("codex vs gemini about caching", cwd=world.home)
    other = world.run
    world.debate("codex vs gemini about caching")
    # The worst case for `status`: this folder's only run is older than all the others.
    world.run.rename(world.runs / "20000101-000000-ours")
    commands, medians = (["status"], ["list"], ["list", "--all"]), []
    for total in (20, 2000):
        for number in range(len(list(world.runs.glob("*/"))), total):
            shutil.copytree(
                other,
                world.runs / f"20200101-{number:06}-x",
                ignore=shutil.ignore_patterns("calls"),
            )
        medians.append(
            [statistics.median(timed(world.debate, *each) for _ in range(15)) for each in commands]
        )
    rows = [
        (f"`{' '.join(each)}`", f"{few:.3f}", f"{many:.3f}", f"{many / few:.2f}")
        for each, few, many in zip(commands, *medians, strict=True)
    ]
    table(("Command", "Seconds, 20 runs", "Seconds, 2,000 runs", "Ratio"), *rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        instant = instant_world(scratch)
        turns(instant)
        saved_runs(instant)
