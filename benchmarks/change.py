"""How long it takes to prepare a change in a large repository: python benchmarks/change.py"""

import tempfile
from contextlib import suppress
from pathlib import Path

from common import filler, spread, table, timed
from rig.repository import Repository
from rig.world import World

from rebuttal.errors import UsageError
from rebuttal.model.change import Target
from rebuttal.workspace.changes import read_change
from rebuttal.workspace.trees import write_tree

FILES, CHANGED, REPEATS = 20_000, 300, 5
LIMIT = 600 * 1024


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


def main(folder):
    world = World(folder / "world", folder / "cache")
    repo = large_repository(world)
    rows = [("Step", "Seconds")]

    def read(*target):
        with suppress(UsageError):
            return read_change(repo.top, Target(*target), LIMIT, world.runs).change

    def measure(title, work):
        rows.append((title, spread([timed(work) for _ in range(REPEATS)])))

    measure("Uncommitted work", read)
    repo.commit("Work")
    measure("`--base main`", lambda: read("branch", "main"))
    measure("`--commit HEAD`", lambda: read("commit", "HEAD"))
    change = read("commit", "HEAD")
    assert len(change.files) == CHANGED
    measure(
        "A copy of the tree",
        lambda: write_tree(repo.top, change, "after", Path(tempfile.mkdtemp(dir=folder))),
    )
    litter(repo)
    assert read() is None
    measure("Refusing 200,000 untracked files", read)
    table(*rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
