"""Finding a saved run again, deleting it, and the command that takes a stopped one further."""

import json
import shlex
import shutil
from dataclasses import replace

import pexpect
import pytest
from rig import release
from rig.world import LAUNCHER, REQUESTS

from rebuttal.service import history
from rebuttal.store import catalog
from rebuttal.store.writer import locked

OLD_FIELDS = "id created folder project format topic tools state outcome rank size"
SAVED = release.RELEASES / "0.1.0/runs"


def ids(world, *arguments):
    return [run["id"] for run in world.json("list", *arguments)["runs"]]


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def old_run(world, name, source="review-finished"):
    """A run that the last release saved, as if long ago and in this project."""
    folder = shutil.copytree(
        SAVED / source, world.runs / name, ignore=shutil.ignore_patterns("*.json")
    )
    first, rest = (folder / "journal.jsonl").read_text().split("\n", 1)
    start = json.loads(first) | {"at": "2020-01-01T00:00:00.000Z"}
    start["request"]["folder"] = str(world.project)
    (folder / "journal.jsonl").write_text(f"{json.dumps(start)}\n{rest}")
    return folder


def test_a_search_finds_the_same_in_a_summary_of_today_and_one_of_the_last_release(world):
    world.script(
        {"turn": "r1/challenger", "say": '[OBJECTION high: Café outage]\nIts "cost_usd": 9 soars.'},
        {"judge": {"recommendation": "Use a dictionary.", "unresolved": ["Who owns Ops?"]}},
    )
    run = world.json("codex vs gemini about caching")
    today = world.json("list")["runs"]
    assert (today[0]["decision"], today[0]["calls"], today[0]["cost_usd"]) == (
        "Use a dictionary.",
        run["usage"]["calls"],
        run["usage"]["cost_usd"],
    )
    path = world.run / "summary.json"
    summary = json.loads(path.read_text())
    for saved in (summary, {name: summary[name] for name in OLD_FIELDS.split()}):
        path.write_text(json.dumps(saved))
        for words in ("DICTIONARY", "CAFÉ", "soars", "ops caching"):
            assert history.search(world.runs, words, everywhere=True)
        for words in ("position taken", "recommendation", "ops queue"):
            assert not history.search(world.runs, words, everywhere=True)
        assert world.json("list", "outage")["runs"] == today


def test_a_word_names_a_run_and_one_that_fits_several_changes_none(world):
    first = world.json("codex vs gemini about caching prices")["id"]
    world.script({"exit": 1})
    second = world.json("codex vs gemini about caching pages", exit=1)["id"]
    queue = world.json("codex vs gemini about a queue", exit=1)["id"]
    named = {"last": queue, "Caching": second, "prices": first, "caching prices": first}
    for word, run in (named | {"fault": first}).items():
        assert world.json("show", word)["id"] == run

    before = files(world.runs)
    for command in (["delete", "caching", "-y"], ["cancel", "caching"], ["resume", "caching"]):
        refusal = world.debate(*command, exit=2).err
        assert first in refusal
        assert second in refusal
    for word in ("fault", "ices", "", ".md"):
        world.debate("delete", word, "--yes", exit=2)
    assert files(world.runs) == before
    assert world.json("delete", "prices", "--yes")["deleted"] == [first]


def test_an_old_run_names_the_one_that_follows_it_and_is_not_changed(world):
    old = old_run(world, "old")
    before, run = files(old), history.load(old)
    newer = catalog.create(world.runs, replace(run.request, parent=run.id)).name
    for command in (["show"], ["status"], ["export"], ["export", "--as", "html"]):
        assert newer in world.debate(*command, "old").out
    assert run.id in world.debate("status", newer).out
    assert files(old) == before
    world.debate("delete", newer, "--yes")
    assert world.json("show", "old")["followed_by"] == []


@pytest.mark.parametrize("format", REQUESTS)
def test_deleting_a_run_leaves_nothing_of_it(world, format):
    world.script(*release.RULES)
    world.debate(*REQUESTS[format], *["--revise"] * (format == "review"), "--host")
    world.debate("chat", "Why?")
    assert "Deleted 1 run." in world.debate("delete", "last", "--yes").out
    assert not list(world.runs.iterdir())


def test_deleting_by_age_spares_what_is_new_live_or_not_ours(world):
    world.debate(*REQUESTS["challenge"])
    gone, annotated = old_run(world, "2020-gone"), old_run(world, "annotated", "panel-paused")
    live, chatting = old_run(world, "2020-live", "review-failed"), old_run(world, "chatting")
    outside = old_run(world, "outside").rename(world.home / "outside")
    (world.runs / "link").symlink_to(outside)
    (gone / "calls").symlink_to(outside)
    (annotated / "notes.md").write_text("Mine.")
    (world.runs / "annotated.md").write_text("Mine too.")
    (world.runs / "foreign").mkdir()
    (world.runs / "foreign/journal.jsonl").write_text('{"type": "start"}\n')

    with locked(live / "lock"), locked(chatting / "chat.lock"):
        before = files(world.home)
        unasked = world.debate("delete", "--older-than", "30d", exit=2)
        assert "gone" in unasked.out
        assert "To delete 2 runs, add --yes" in unasked.err
        world.debate("delete", "--older-than", "4 weeks", "--dry-run", "--yes")
        for names in (["link"], ["foreign"], ["../outside"], [gone, outside], [gone, live.name]):
            world.debate("delete", *names, "--yes", exit=2)
        for age in ("30", "3m", "-1d", ""):
            world.debate("delete", f"--older-than={age}", "--yes", exit=2)
        world.debate("delete", "--yes", exit=2)
        assert files(world.home) == before

        told = world.debate("delete", "--older-than", "30d", "--yes").out
        after = files(world.home)
    assert "live is running, so it stays" in told
    assert f"Kept {annotated}/notes.md" in told
    lost = {str(path.relative_to(world.runs)) for path in before.keys() - after.keys()}
    assert {name for name in lost if not name.startswith(gone.name)} <= {
        "annotated/journal.jsonl",
        "annotated/chat.jsonl",
    }
    assert not gone.exists()
    assert "annotated" not in ids(world)
    assert after.items() <= before.items()


@pytest.mark.parametrize(("answer", "stays"), [("", True), ("y", False)])
def test_a_terminal_is_asked_first(world, answer, stays):
    folder = old_run(world, "old")
    child = pexpect.spawn(
        LAUNCHER[0], [LAUNCHER[1], "delete", "old"], cwd=world.project, env=world.env, timeout=60
    )
    child.expect(r"Move sessions to Redis.*Delete 1 run.*\[y/N\]")
    child.sendline(answer)
    child.expect(pexpect.EOF)
    assert folder.exists() == stays


def go_on(world, stopped):
    """Runs the command that a stopped run offers, and returns its flags."""
    (command,) = stopped["next"]
    words = shlex.split(command)[2:]
    assert world.json(*words)["state"] == "done"
    return words[2:]


@pytest.mark.parametrize("complaint", ["You hit your usage limit", "Not logged in"])
def test_next_seats_an_allowed_tool_in_place_of_one_that_cannot_go_on(world, complaint):
    world.install("opencode", "copilot")
    world.configure({"allow": ["codex", "gemini", "claude", "copilot"]})
    world.script({"tool": "codex", "err": complaint, "exit": 1})
    stopped = world.json("gemini vs codex about caching", "--judge", "claude", exit=1)
    assert "To keep the seats" in world.debate("status").out
    assert go_on(world, stopped) == ["--replace", "codex=copilot"]


def test_next_follows_what_is_installed_now_and_offers_no_tool_that_has_failed(world):
    world.script({"turn": "r2/*", "exit": 1})
    stopped = world.json("gemini vs codex about caching", exit=1)
    assert stopped["next"][0].endswith(stopped["id"])
    world.uninstall("codex")
    assert world.json("status")["next"][0].endswith("--replace codex=claude")
    world.script({"tool": "claude", "err": "Out of quota", "exit": 1})
    stopped = world.json("resume", "--replace", "codex=claude", exit=1)
    assert go_on(world, stopped) == ["--replace", "challenger=gemini"]


def test_next_raises_a_budget_that_is_spent(world):
    world.script({"turn": "verdict/*", "say": "No JSON here."})
    world.debate(*REQUESTS["challenge"], "--max-calls", "5", exit=1)
    world.script()
    assert go_on(world, world.json("resume", exit=1))[0] == "--max-calls"
