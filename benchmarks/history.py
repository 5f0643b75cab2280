"""How long `debate list WORD` takes among 5,000 saved runs: python benchmarks/history.py"""

import json
import resource
import shutil
import tempfile
from pathlib import Path

from common import filler, spread, table, timed
from rig.world import World

RUNS = 5000
REPEATS = 5
# What version 0.1.0 kept in a summary. It had neither the verdict nor the objections.
OLD_FIELDS = "id created folder project format topic tools state outcome rank size"
SEARCHES = {
    "a word in one verdict": ("zeppelin", 1),
    "a word in every run's objections": ("stampede", RUNS),
}


def debate(world, recommendation):
    """A challenge with turns of 3 KB, four objections and a ruling of 2 KB."""
    objections = [f"[OBJECTION high: A stampede, {n}]\n{filler(500, n)}" for n in range(4)]
    world.script(
        {"turn": "r1/challenger", "say": "\n\n".join([filler(1000), *objections])},
        {"turn": "r*", "say": filler(3000)},
        {"judge": {"recommendation": recommendation, "explanation": filler(1800)}},
    )
    world.debate("codex vs gemini about caching")
    return world.run


def main(folder):
    world = World(folder / "world", folder / "cache")
    debate(world, "Buy a zeppelin.")
    model = debate(world, "Use a dictionary.")
    for number in range(RUNS - 2):
        copy = world.runs / f"20200101-{number:06}-caching"
        copy.mkdir()
        for name in ("journal.jsonl", "summary.json"):
            shutil.copyfile(model / name, copy / name)
    print(f"{RUNS:,} journals of {(model / 'journal.jsonl').stat().st_size // 1024} KB\n")

    rows = [("Summaries saved by", "Search for", "Seconds", "CPU seconds")]
    rows += searches(world, "this version")
    for path in world.runs.glob("*/summary.json"):
        saved = json.loads(path.read_text())
        path.write_text(json.dumps({name: saved[name] for name in OLD_FIELDS.split()}))
    table(*rows, *searches(world, "0.1.0"))


def searches(world, version):
    rows = []
    for name, (word, found) in SEARCHES.items():
        seconds, cpu_seconds = [], []
        for _ in range(REPEATS):
            before = cpu_of_children()
            seconds.append(timed(world.debate, "list", word))
            cpu_seconds.append(cpu_of_children() - before)
        assert len(world.json("list", word)["runs"]) == found
        rows.append((version, name, spread(seconds), spread(cpu_seconds)))
    return rows


def cpu_of_children():
    """Unlike the clock, this hardly moves with whatever else the machine is doing."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
