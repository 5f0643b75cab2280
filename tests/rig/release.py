"""Records a release's promises, for test_promises.py: python tests/rig/release.py"""

import dataclasses
import inspect
import json
import shutil
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    sys.path[:1] = [
        str(Path(__file__).resolve().parents[2] / name) for name in ("tests", "scripts")
    ]

import rebuttal
from rebuttal.cli.arguments import SUBCOMMANDS, parser_for
from rig.world import REQUESTS, ROOT, World

RELEASES = ROOT / "tests/data/releases"
GONE = "/a-folder-that-is-gone"
ANSWER = "Ten"
# Between them, these replies fill every kind of record.
RULES = [
    {"turn": "r1/[pa]*", "say": 'See plan.md:4 "no rollback", not gone.py:1.'},
    {"turn": "m3/a", "say": "AGREED: Cache for a minute."},
    {"turn": "m4/b", "say": "[CONFIRM]"},
    {"turn": "opening/a*", "say": "Cache it.\n\n[OBJECTION low: Too slow]\nIt waits."},
    {"turn": "defence0/*", "say": "[CONCEDE O1] True.\n[DEFEND O2] No."},
    {"turn": "find/reviewer1", "say": "[OBJECTION high: No backup]\nSee plan.md:5."},
    {"judge": {"prefers": "first"}},
]
LATE_TURN = {
    "challenge": "r2/proposer",
    "dialogue": "r2/a",
    "consensus": "m2/b",
    "personas": "rebuttal1/ethical",
    "review": "defence1/winner",
    "panel": "critique1/b",
    "change": "check/reviewer2",
}
TROUBLE = {"finished": None, "paused": {"say": "[ASK_USER: How many?]"}, "failed": {"exit": 1}}


def flags():
    """Each subcommand's flags, and whether each takes a value."""
    return {
        name: {
            flag: action.nargs != 0
            for action in parser_for(name)._actions
            for flag in action.option_strings
        }
        for name in SUBCOMMANDS
    }


def library():
    """The parameters of each exported class and of its public methods, and its fields."""
    surface = {}
    for name in rebuttal.__all__:
        exported = getattr(rebuttal, name)
        surface[f"{name} bases"] = [base.__name__ for base in exported.__mro__[::-1]]
        if dataclasses.is_dataclass(exported):
            fields = dataclasses.fields(exported)
            surface[f"{name} fields"] = [each.name for each in fields if each.name[0] != "_"]
        for method, function in inspect.getmembers(exported, inspect.isfunction):
            if method == "__init__" or not method.startswith("_"):
                parameters = inspect.signature(function).parameters.values()
                surface[f"{name}.{method}"] = [
                    str(each.replace(annotation=each.empty)) for each in parameters
                ]
    return surface


def finish(world, run):
    """Takes a saved run to its verdict, and returns its JSON."""
    world.script(*RULES)
    if world.json("status", run)["state"] == "needs_input":
        return world.json("answer", run, ANSWER)
    return world.json("resume", run)


def record_run(world, format, state, folder):
    trouble = [{"turn": LATE_TURN[format]} | TROUBLE[state]] if TROUBLE[state] else []
    world.script(*trouble, *RULES)
    world.debate(*REQUESTS[format], *["--revise"] * (format == "review"), exit=None)
    if state == "finished":
        world.debate("chat", "Why?")
    files = {path.name: path.read_text() for path in world.run.glob("*.jsonl")}
    files["opened.json"] = json.dumps(world.json("status"))
    if state != "finished":
        files["finished.json"] = json.dumps(finish(world, world.run.name))
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text.replace(str(world.folder), GONE).replace(str(ROOT), GONE))


def record(release):
    for format in REQUESTS:
        for state in TROUBLE:
            with tempfile.TemporaryDirectory() as scratch:
                world = World(scratch, f"{scratch}/cache")
                record_run(world, format, state, release / "runs" / f"{format}-{state}")
    (release / "flags.json").write_text(json.dumps(flags()))
    (release / "library.json").write_text(json.dumps(library(), indent=1))
    shutil.copytree(ROOT / "prompts", release / "prompts")


if __name__ == "__main__":
    record(RELEASES / rebuttal.__version__)
