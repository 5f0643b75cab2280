"""Every format, resumed from every prefix of its journal, with seeded failures."""

import json
import random
import shutil
from pathlib import Path

import pytest
from rig.world import REQUESTS

from rebuttal import DebateFailed, DebateOrchestrator
from rebuttal.store.versions import VERSION

FIXTURES = Path(__file__).parent / "data/journals"
RULES = [
    {"turn": "r1/[pa]*", "say": 'See plan.md:4 "no rollback".\n[ASK_USER: How many users?]'},
    {"turn": "m1/a", "say": "[ASK_USER: How many users?]"},
    {"turn": "m3/a", "say": "AGREED: Cache for a minute."},
    {"turn": "m4/b", "say": "[CONFIRM]"},
    {"turn": "opening/a*", "say": "[OBJECTION low: Too slow]\n[ASK_USER: How many users?]"},
    {
        "turn": "defence0/*",
        "say": "[CONCEDE O1] True.\n[DEFEND O2] No.\n[ASK_USER: How many users?]",
    },
    {"turn": "find/reviewer1", "say": "[OBJECTION high: No backup]\nSee plan.md:5."},
    {"turn": "find/reviewer2", "say": "[ASK_USER: How many users?]"},
    {"turn": "find-again/*", "say": "[OBJECTION low: Nothing is kept]\n[OBJECTION low: Vague]"},
    {"turn": "check/*", "say": "[SAME O1 O2]\n[DEFEND O3] It is clear."},
    {"judge": {"prefers": "first"}},
]


def essence(result):
    log = [(turn["key"], turn["tool"], turn["message"]) for turn in result["debate_log"]]
    names = (
        "state",
        "partial",
        "ended",
        "questions",
        "objections",
        "citations",
        "confidence",
        "final_judgment",
    )
    return {name: result[name] for name in names} | {
        "log": log,
        "verdict": result["verdict"],
        "findings": result.get("findings"),
    }


def finish(folder):
    for _ in range(5):
        try:
            return (
                DebateOrchestrator(on_question=lambda question: "Ten").resume(str(folder)).to_dict()
            )
        except DebateFailed:
            continue
    raise AssertionError("it never finished")


@pytest.mark.parametrize("format", REQUESTS)
def test_every_prefix_resumes_to_the_same_result(inside, format):
    world = inside
    world.script(*RULES)
    extra = ["--revise"] if format == "review" else []
    world.debate(*REQUESTS[format], *extra, "--judge", "claude", exit=42)
    whole = finish(world.run)
    prompts = {call.turn: call.prompt for call in world.calls()}
    lines = (world.run / "journal.jsonl").read_bytes().splitlines(keepends=True)
    for cut in range(1, len(lines) + 1):
        chance = random.Random(cut)
        folder = world.folder / f"cut{cut}"
        folder.mkdir()
        torn = b"".join(lines[cut : cut + 1])[: chance.randrange(20)]
        (folder / "journal.jsonl").write_bytes(b"".join(lines[:cut]) + torn)
        finished = {
            event["key"] for event in map(json.loads, lines[:cut]) if event["type"] == "turn"
        }
        remaining = sorted(set(prompts) - finished)
        failing = chance.sample(remaining, min(len(remaining), chance.randrange(2)))
        world.script(*({"turn": turn, "times": 1, "exit": 1} for turn in failing), *RULES)
        (world.fake / "calls.jsonl").write_text("")

        assert essence(finish(folder)) == essence(whole), f"cut after line {cut}"
        calls = world.calls()
        assert sorted(call.turn for call in calls) == sorted(remaining + failing), (
            f"cut after line {cut}"
        )
        assert all(call.prompt == prompts[call.turn] for call in calls)


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("*/*.jsonl")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_journals_of_every_release_open_and_resume(world, path):
    """Never edit these files. test_promises.py has more, with what each must give."""
    (world.runs / "saved").mkdir(parents=True)
    shutil.copy(path, world.runs / "saved/journal.jsonl")
    saved = {event["key"]: event["text"] for event in world.events("turn")}
    state = {"finished": "done", "paused": "needs_input", "failed": "failed"}[
        path.stem.partition("-")[2]
    ]
    assert world.json("status", "saved")["state"] == state
    world.script(*RULES)
    result = (
        world.json("answer", "saved", "Ten")
        if state == "needs_input"
        else world.json("resume", "saved")
    )
    assert result["state"] == "done"
    assert saved.items() <= {event["key"]: event["text"] for event in world.events("turn")}.items()
    assert not saved.keys() & {call.turn for call in world.calls()}
    assert state == "done" or any("is gone" in warning for warning in result["warnings"])
    assert "<html" in world.debate("export", "saved", "--as", "html").out


def test_each_format_of_version_1_has_its_three_saved_journals():
    formats = REQUESTS.keys() - {"change"}
    names = {
        f"{format}-{state}" for format in formats for state in ("finished", "paused", "failed")
    }
    assert {path.stem for path in FIXTURES.glob("v1/*.jsonl")} == names


def test_a_journal_from_a_newer_version_is_refused(world):
    world.script({"turn": "r2/*", "exit": 1})
    world.debate(*REQUESTS["challenge"], exit=1)
    journal = world.run / "journal.jsonl"
    journal.write_text(
        newer := journal.read_text().replace(f'"version": {VERSION}', '"version": 99')
    )
    assert "newer version" in world.debate("resume", world.run, exit=2).err
    assert journal.read_text() == newer


def test_a_damaged_line_in_the_middle_is_never_overwritten(world):
    world.script({"turn": "r2/*", "exit": 1})
    world.debate(*REQUESTS["challenge"], exit=1)
    journal = world.run / "journal.jsonl"
    journal.write_text(damaged := journal.read_text().replace('{"type": "ledger"', "oops", 1))
    assert "damaged at byte" in world.debate("resume", world.run, exit=2).err
    assert journal.read_text() == damaged
