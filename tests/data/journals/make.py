"""Saves a finished, a paused and a failed journal of each format: python tests/data/journals/make.py v2"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from rig.world import REQUESTS, World

LATE = {"challenge": "r2/proposer", "dialogue": "r2/a", "consensus": "m3/a", "personas": "rebuttal1/ethical"}
LATE |= {"review": "defence1/winner", "panel": "critique1/b"}
STATES = {
    "finished": {"say": 'See plan.md:4 "no rollback".'},
    "paused": {"say": "[ASK_USER: How many?]"},
    "failed": {"exit": 1},
}

folder = Path(__file__).parent / sys.argv[1]
folder.mkdir()
for format, request in REQUESTS.items():
    for state, rule in STATES.items():
        with tempfile.TemporaryDirectory() as scratch:
            world = World(scratch, f"{scratch}/cache")
            world.script({"turn": LATE[format]} | rule)
            world.debate(*request, exit=None)
            journal = (world.run / "journal.jsonl").read_text().replace(str(world.folder), "/a-folder-that-is-gone")
            (folder / f"{format}-{state}.jsonl").write_text(journal)
