"""Measures our own cost for each probe, in projects of two sizes with a large node_modules.

Each script takes no time itself and shows a regression, which is the dearest result: it runs four
times, each on a fresh copy of the project.
"""

import asyncio
import os
import tempfile
import time

from common import filler, spread, table
from rig.sandboxes import Bench, put

from rebuttal.model.probes import Probe

CASES = (("bubblewrap", 1_000), ("bubblewrap", 20_000), ("srt", 1_000))
INSTALLED = 10_000
TURN = 4
REPEATS = 3


def fill(bench, files):
    text = filler(4000)
    for number in range(files):
        bench.write(f"src/{number // 20}/{number}.py", text)
    for number in range(INSTALLED):
        put(bench.project / f"node_modules/{number // 50}/{number}.js", "")
    bench.write("side", "after", before="before")


async def seconds_each(prober, count):
    probe = Probe(id="P1", turn="turn", script="grep -q before side")
    began = time.perf_counter()
    results = await asyncio.gather(*(prober.run(probe) for _ in range(count)))
    assert {result.shows for result in results} == {"regression"}, results
    return (time.perf_counter() - began) / count


async def measure(bench):
    opening, alone, together = [], [], []
    for _ in range(REPEATS):
        began = time.perf_counter()
        prober = await bench.open()
        opening.append(time.perf_counter() - began)
        alone.append(await seconds_each(prober, 1))
        together.append(await seconds_each(prober, TURN))
    return spread(opening), spread(alone), spread(together)


def main():
    rows = [("Sandbox", "Files", "Self-test, s", "One probe, s", f"Each of {TURN} at once, s")]
    for kind, files in CASES:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(folder, kind)
            os.environ.update(bench.env)
            fill(bench, files)
            rows.append((kind, f"{files:,}", *asyncio.run(measure(bench))))
    table(*rows)


if __name__ == "__main__":
    main()
