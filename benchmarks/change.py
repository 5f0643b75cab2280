"""The calls of a change's review, and how long preparing one takes: python benchmarks/change.py"""

import sys
import tempfile
from pathlib import Path

from common import filler, spread, table, timed
from rig.repository import DOUBLED, TWO_FINDINGS, Repository
from rig.world import ROOT, World

sys.path.insert(0, str(ROOT / "scripts"))

from rebuttal.model.change import Target
from rebuttal.workspace.changes import read_change
from rebuttal.workspace.trees import write_tree

FILES, CHANGED, REPEATS = 20_000, 300, 5
LIMIT = 600 * 1024
BOTH_FIND = TWO_FINDINGS[0] | {"turn": "find/*"}
CASES = {
    "Clean": [{"say": "I found no fault."}],
    "Agreed": [BOTH_FIND, {"turn": "check/*", "say": "[SAME O1 O3]\n[SAME O2 O4]"}],
    "Disputed": [BOTH_FIND, {"turn": "check/*", "say": "[SAME O1 O3]\n[DEFEND O2] No."}],
}


def calls(world):
    """Calls of one stage are made together, so the stages are the calls in series."""
    Repository.started(world).write({"prices.py": DOUBLED})
    rows = [("Review", "Calls", "In series")]
    for title, rules in CASES.items():
        world.script(*rules)
        world.debate("review")
        keys = [call["key"] for call in world.events("call")]
        rows.append((title, len(keys), len({key.partition("/")[0] for key in keys})))
    table(*rows)


def source(number):
    return filler(1500, number).replace(". ", ".\n") + "\n"


def large_repository(world):
    repo = Repository.started(world)
    repo.git("config", "gc.auto", "0")
    names = [f"src/{number % 200}/{number}.py" for number in range(FILES)]
    repo.commit("Grow", {name: source(number) for number, name in enumerate(names)})
    repo.git("gc")
    repo.git("checkout", "-b", "work")
    repo.write({names[number]: source(number) + "more\n" for number in range(CHANGED)})
    return repo


def litter(repo):
    """200,000 untracked files. Links, which are far quicker to make."""
    for folder in range(500):
        repo.write({f"cache/{folder}/0.txt": "x\n"})
        first = repo.top / f"cache/{folder}/0.txt"
        for number in range(1, 400):
            first.with_stem(str(number)).hardlink_to(first)


def preparation(world):
    """Each command is a dry run, timed whole: Python's start is part of it."""
    repo = large_repository(world)
    rows = [(f"{CHANGED} files of {FILES:,}", "Seconds")]

    def measure(title, work):
        rows.append((title, spread([timed(work) for _ in range(REPEATS)])))

    def dry_run(*flags, exit=0):
        return lambda: world.debate("review", *flags, "--dry-run", exit=exit)

    measure("Uncommitted work", dry_run())
    repo.commit("Work")
    measure("`--base main`", dry_run("--base", "main"))
    measure("`--commit HEAD`", dry_run("--commit", "HEAD"))
    change = read_change(repo.top, Target("commit", "HEAD"), LIMIT, world.runs).change
    assert len(change.files) == CHANGED
    measure(
        "The copy in which a commit's reviewers sit",
        lambda: write_tree(repo.top, change, "after", Path(tempfile.mkdtemp(dir=world.tmp))),
    )
    litter(repo)
    measure("Refusing 200,000 untracked files", dry_run(exit=2))
    table(*rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        calls(World(f"{scratch}/small", f"{scratch}/cache"))
        preparation(World(f"{scratch}/large", f"{scratch}/cache"))
