"""`reopen`: more rounds, a new ruling or a revision, as a new run that is whole by itself."""

import json
import shutil

import pytest
from rig.following import files_of, new_calls, resumes_from_every_prefix
from rig.world import REQUESTS, ROOT

from rebuttal.engine.reading.second_thoughts import read_second_thoughts

NEWS = "Traffic will triple in March"
RELEASED = ROOT / "tests/data/releases/0.1.0/runs"
FINDS = {"turn": "find/reviewer1", "say": "[OBJECTION high: No backup]\nSee plan.md:4."}
CONCEDES = {"turn": "check/*", "say": "[CONCEDE O1] There is none."}


def finish(world, format, *more):
    result = world.json(*REQUESTS[format], *more)
    new_calls(world)
    return result


@pytest.mark.parametrize("format", REQUESTS)
def test_every_format_takes_a_message_and_resumes_without_its_parent(inside, format):
    world = inside
    world.script(FINDS, {"turn": "reopen1-r1/*", "say": "It changes.\n[ASK_USER: How many?]"})
    old = finish(world, format)
    parent, before = world.run, files_of(world.run)

    world.debate("reopen", NEWS, exit=42)
    assert files_of(parent) == before
    shutil.rmtree(parent)
    new = world.json("answer", world.run.name, "Ten")

    calls = world.calls()
    assert (new["parent"], new["state"], new["format"]) == (old["id"], "done", format)
    assert new["usage"]["calls"] == len(calls)
    assert all(NEWS in call.prompt and "<earlier-verdict>" in call.prompt for call in calls)
    inherited = [turn for turn in new["debate_log"] if turn["inherited"]]
    assert [turn["key"] for turn in inherited] == [turn["key"] for turn in old["debate_log"]]
    assert not {turn["key"] for turn in inherited} & {call.turn for call in calls}
    assert not any(turn["tokens_in"] or turn["cost_usd"] for turn in inherited)
    assert f"You added: {NEWS}" in new["verdict"]["changed"]
    for kind in ("md", "html", "adr"):
        assert old["topic"][:6] in world.debate("export", "--as", kind).out
    resumes_from_every_prefix(world, new)


def test_rounds_and_seats_may_change_and_a_chain_keeps_every_message(world):
    finish(world, "challenge")
    world.debate("reopen", NEWS, "--rounds", "2", "--tools", "claude,codex:big")
    debaters = [(call.turn, call.tool) for call in new_calls(world) if "reopen" in call.turn]
    assert debaters == [
        ("reopen1-r1/proposer", "claude"),
        ("reopen1-r1/challenger", "codex"),
        ("reopen1-r2/proposer", "claude"),
        ("reopen1-r2/challenger", "codex"),
    ]
    third = world.json("reopen", "last", "The budget is halved")
    prompt = world.prompt("reopen2-r1/proposer")
    assert NEWS in prompt and "The budget is halved" in prompt
    assert "You are the proposer" in prompt and "A fault that challenger found" in prompt
    assert third["seats"][1]["model"] == "big"
    world.debate("chat", "Why?")
    assert NEWS in world.calls()[-1].prompt


def test_a_panel_may_gain_a_seat_and_a_role_may_be_named(world):
    finish(world, "panel")
    result = world.json("reopen", NEWS, "--tools", "claude,codex,gemini,codex:big,judge=gemini")
    assert [seat["role"] for seat in result["seats"]] == ["a", "b", "c", "d", "judge"]
    assert world.calls("reopen1-r1/d") and world.calls("verdict/seated")[0].tool == "gemini"


def test_a_judge_alone_rules_unswayed_and_needs_no_debater(inside):
    world = inside
    old = finish(world, "challenge", "--judge", "claude")
    world.uninstall("codex", "claude")
    label = old["seats"][1]["label"]
    world.script({"judge": {"winner": label, "agreed": False, "recommendation": "Wait."}})
    new = world.json("reopen", old["id"], "--judge", "gemini")

    calls = world.calls()
    assert sorted(call.turn for call in calls) == ["verdict/seated", "verdict/swapped"]
    assert all("r2/challenger" in call.prompt for call in calls)
    assert not any(old["verdict"]["recommendation"] in call.prompt for call in calls)
    assert new["verdict"]["winner"] == "challenger"
    assert f"The recommendation was: {old['final_judgment']}" in new["verdict"]["changed"]
    resumes_from_every_prefix(world, new)


def test_a_new_ruling_on_a_partial_debate_is_partial(world):
    finish(world, "challenge", "--max-calls", "5", "--rounds", "4")
    assert world.json("reopen", "--judge", "codex")["partial"]


def test_revise_alone_makes_one_call_and_keeps_the_verdict(inside):
    world = inside
    old = finish(world, "review")
    edit = {"objection": "O1", "old_text": "no rollback", "new_text": "a rollback"}
    world.script({"turn": "revise/*", "say": json.dumps({"edits": [edit]})})
    new = world.json("reopen", "--revise")

    assert [call.turn for call in world.calls()] == ["revise/strategist"]
    assert new["final_judgment"] == old["final_judgment"]
    assert "There is a rollback." in (world.run / "revised_plan.md").read_text()
    assert "no rollback" in (world.project / "plan.md").read_text()
    resumes_from_every_prefix(world, new)


def test_a_new_fact_can_undo_what_was_conceded(world):
    world.script(FINDS, CONCEDES, {"turn": "reopen*/reviewer1", "say": "[WITHDRAW O1] Moot."})
    assert finish(world, "change")["findings"][0]["status"] == "confirmed"
    new = world.json("reopen", "The disks are mirrored", "--fail-at", "low")
    assert (new["findings"][0]["status"], new["verdict"]["outcome"]) == ("dismissed", "APPROVED")
    assert "The outcome went from CONDITIONAL to APPROVED." in new["verdict"]["changed"]


def test_another_judge_rules_even_on_findings_that_nobody_disputed(world):
    world.script(FINDS, CONCEDES)
    finish(world, "change")
    assert world.json("reopen", "--judge", "gemini")["findings"][0]["status"] == "dismissed"
    assert {call.tool for call in world.calls()} == {"gemini"}


def test_a_reopened_consensus_ends_on_a_new_confirmed_conclusion(world):
    finish(world, "consensus")
    world.script(
        {"turn": "reopen1-r1/b", "say": "AGREED: Shard first."},
        {"turn": "reopen1-confirm1/a", "say": "[CONFIRM]"},
    )
    assert world.json("reopen", NEWS)["final_judgment"] == "Shard first."


@pytest.mark.parametrize("saved", sorted(RELEASED.glob("*-finished")), ids=lambda path: path.name)
def test_a_run_of_the_last_release_can_be_reopened(world, saved):
    before = files_of(saved)
    assert world.json("reopen", saved, NEWS)["state"] == "done"
    assert files_of(saved) == before


def test_what_cannot_be_done_is_refused_before_any_call_or_run(world):
    world.script({"turn": "r2/*", "exit": 1})
    world.debate(*REQUESTS["challenge"], exit=1)
    assert f"resume {world.run.name}" in world.debate("reopen", NEWS, exit=2).err
    assert f"resume {world.run.name}" in world.debate("recheck", world.run.name, exit=2).err
    world.script()
    world.debate("resume")
    assert "debate reopen" in world.debate("resume", "--replace", "codex=claude", exit=2).err
    new_calls(world)
    refusals = {
        ("reopen",): "Say what is new",
        ("reopen", "--revise"): "--revise is for the review of a plan",
        ("reopen", NEWS, "--rounds", "99"): "1 to 5 more rounds",
        ("reopen", NEWS, "--tools", "codx"): 'Did you mean "codex"',
        ("reopen", NEWS, "--fail-at", "high"): "no outcome",
        ("reopen", NEWS, "--max-calls", "2"): "Give at least 3",
        ("reopen", NEWS, "--dismiss", "O9=no"): "It has: O1",
        ("reopen", NEWS, "--dismiss", "O1"): "Say why O1 is dismissed",
        ("recheck",): "no review to recheck",
        ("recheck", world.run.name): "debate reopen",
    }
    for arguments, message in refusals.items():
        assert message in world.debate(*arguments, exit=2).err
    assert world.json("reopen", NEWS, "--dry-run")["max_calls"] == 5
    assert not world.calls() and len(list(world.runs.glob("*/journal.jsonl"))) == 1


def test_a_resume_in_the_background_does_not_show_the_old_failure(world):
    world.script({"turn": "r2/*", "exit": 1})
    world.debate(*REQUESTS["challenge"], exit=1)
    world.script({"before": "time.sleep(60)"})
    resumed = world.json("resume", "--background", exit=75)
    world.debate("cancel")
    assert (resumed["state"], resumed.get("error")) == ("running", None)


def test_a_second_opinion_takes_a_further_question_but_no_judge(inside):
    world = inside
    world.debate("ask", "codex,gemini", "Is caching wise?")
    assert "has no judge" in world.debate("reopen", "--judge", "claude", exit=2).err
    new_calls(world)
    new = world.json("reopen", NEWS)

    assert sorted(call.tool for call in world.calls()) == ["codex", "gemini"]
    assert all(NEWS in call.prompt and "Is caching" in call.prompt for call in world.calls())
    assert new["verdict"]["winner"] is None
    assert new["final_judgment"].count("taken in reopen1-r1") == 2
    resumes_from_every_prefix(world, new)


def test_allow_binds_a_reopening_a_chat_and_a_replacement(world):
    finish(world, "challenge", "--judge", "claude")
    world.configure({"allow": ["claude", "codex"]})
    assert "allow" in world.debate("reopen", NEWS, exit=2).err
    assert "allow" in world.debate("reopen", "--judge", "gemini", exit=2).err
    assert "allow" in world.debate("chat", "--with", "gemini", "Why?", exit=2).err
    world.script({"turn": "reopen1-r1/challenger", "exit": 1})
    world.debate("reopen", NEWS, "--tools", "codex,claude", exit=1)
    assert "allow" in world.debate("resume", "--replace", "challenger=gemini", exit=2).err
    assert "gemini" not in {call.tool for call in world.calls()}


def test_a_budget_cuts_added_rounds_short_and_a_host_gets_the_verdict(world):
    old = finish(world, "challenge")
    out = world.debate("reopen", NEWS, "--rounds", "3", "--max-calls", "5", "--host").out
    assert "What changed" in out and "partial" in out and len(world.calls()) <= 5
    assert world.run.name in world.debate("show", old["id"]).out


def test_a_chat_that_changes_a_mind_ends_by_naming_reopen(world):
    old = finish(world, "challenge")
    world.script({"turn": "chat1/*", "say": "Then use Redis.\n\n[CHANGED MIND]"})
    reply = world.json("chat", NEWS)["reply"]
    assert reply.startswith("Then use Redis.") and "CHANGED" not in reply
    assert reply.endswith(f"reopen {old['id']} '{NEWS}'`")
    assert "reopen" not in world.json("chat", "Why?")["reply"]


@pytest.mark.parametrize(
    ("reply", "changed"),
    [
        ("I was wrong: use Redis.", True),
        ("You are right, and that changes my mind.", True),
        ("**[changed mind]**", True),
        ("I don't think I was wrong.", False),
        ("Nothing there has changed my mind.", False),
        ("If I was wrong, a test would show it.", False),
        ("Write `[CHANGED MIND]` to say so.", False),
    ],
)
def test_a_change_of_mind_is_read_from_a_marker_or_from_plain_words(reply, changed):
    assert read_second_thoughts(reply)[1] == changed
