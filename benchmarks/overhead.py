"""Our own time and memory, with instant fake tools: python benchmarks/overhead.py"""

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
TURN = '[OBJECTION high: It is slow]\nSee plan.md:4 "no rollback".\n\n```python\nx = 1\n```\n\n'
DIALOGUE = "claude and codex discuss caching"
RUNS = [
    ("Challenge", ["codex vs gemini about caching", "--effort", "low"]),
    ("Dialogue", [DIALOGUE, "--rounds", 25]),
    ("Dialogue", [DIALOGUE, "--rounds", 100]),
]
CONTEXTS = {"": [], ", 600 KB of context": ["--context", "file=context.md"]}


def instant_world(folder):
    world = World(f"{folder}/world", f"{folder}/cache")
    # This fills the bytecode cache, and shows the judge's schema.
    world.debate("codex vs gemini about caching")
    ruling = json.dumps(fill(schema_in(world.prompt("verdict/seated")), tradeoffs=[]))
    for tool in ("claude", "codex", "gemini"):
        (world.bin / tool).write_text(INSTANT.format(cat=shutil.which("cat")))
        for name, text in (("turn", TURN + filler(3000)), ("ruling", ruling)):
            lines = [json.dumps(event) + "\n" for event in events(tool, text)]
            (world.fake / f"{name}.{tool}").write_text("".join(lines))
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


def figures_for(world, arguments):
    measured = []
    for _ in range(REPEATS):
        shutil.rmtree(world.runs)
        measured.append(measure(world, arguments))
    seconds, memory = zip(*measured, strict=True)
    calls = len(world.events("call"))
    # A prompt is saved without a large context.
    largest = max(path.stat().st_size for path in world.run.glob("calls/*.prompt.md"))
    return calls, spread(seconds), f"{1 + 0.02 * calls:.2f}", f"{max(memory):.0f}", largest // 1000


def turns(world):
    rows = [("Run", "Calls", "Seconds", "Goal", "Peak MB", "Largest prompt beyond its context, KB")]
    for with_context, flags in CONTEXTS.items():
        for name, arguments in RUNS:
            rows.append((name + with_context, *figures_for(world, arguments + flags)))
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
