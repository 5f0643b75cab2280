"""A debate stops once more turns would add nothing, and an old run still finishes as recorded."""

import json
import shutil

import pytest
from rig.world import REQUESTS

CHALLENGE = REQUESTS["challenge"]
REVIEW = ["review", "plan.md"]
SOUND = {"turn": "r1/challenger", "say": "I would do the same.\n[CONVERGED]"}
MAINTAINS = {"turn": "*/winner", "say": "[MAINTAIN O1] Still.\n[MAINTAIN O2] Still."}
CONCEDES = {"turn": "defence0/*", "say": "[CONCEDE O1, O2]"}
OPENINGS = ["critique0", "critique1", "defence0"]


def stages(world):
    return list(dict.fromkeys(call.turn.partition("/")[0] for call in world.calls()))


def as_if_before_the_rules(world, last_turn):
    """A copy of the run, up to a turn, whose request no longer says that its rounds were set."""
    events = world.events()
    events[0]["request"] |= {"rounds_given": False, "own_rounds_given": []}
    end = next(
        n for n, it in enumerate(events) if (it["type"], it.get("key")) == ("turn", last_turn)
    )
    shutil.rmtree(world.run)
    (world.runs / "old").mkdir()
    lines = [json.dumps(event) + "\n" for event in events[: end + 1]]
    (world.runs / "old/journal.jsonl").write_text("".join(lines))
    (world.fake / "calls.jsonl").write_text("")


def test_a_challenger_that_finds_nothing_ends_the_debate_and_nobody_is_crowned(world):
    world.script(SOUND, {"judge": {"agreed": True, "prefers": "first"}})
    result = world.json(*CHALLENGE)
    assert (stages(world), result["usage"]["calls"]) == (["r1", "verdict"], 4)
    assert "[CONVERGED]" in world.prompt("r1/challenger")
    verdict = result["verdict"]
    assert (verdict["agreed"], verdict["winner"], verdict["order_stable"]) == (
        True,
        "proposer",
        True,
    )
    assert (result["confidence"], verdict["experiment"]) == (0.8, None)


@pytest.mark.parametrize(
    "reply",
    ["[OBJECTION high: It is slow]\n[CONVERGED]", "[OBJETCION high: It is slow]\n[CONVERGED]"],
)
def test_a_challenger_that_objects_is_answered_though_it_converged(world, reply):
    world.script({"turn": "r1/challenger", "say": reply})
    world.debate(*CHALLENGE)
    assert stages(world) == ["r1", "r2", "verdict"]


def test_the_sides_agree_only_if_both_rulings_say_so(world):
    world.script(
        {"turn": "verdict/swapped", "judge": {"prefers": "first"}},
        {"judge": {"agreed": True, "prefers": "first"}},
    )
    verdict = world.json(*CHALLENGE, "--rounds", "1")["verdict"]
    assert (verdict["agreed"], verdict["order_stable"]) == (False, False)


def test_a_review_stops_when_it_stalls_and_resumes_the_same_way(world):
    early = {"turn": "critique1/*", "say": "[MAINTAIN O1]\n[MAINTAIN O2]"}
    world.script({"turn": "final/swapped", "exit": 1}, MAINTAINS, early)
    world.debate(*REVIEW, exit=1)
    world.script()
    result = world.json("resume")
    assert stages(world) == [*OPENINGS, "pick", "defence1", "defence2", "final"]
    assert result["debate_log"][-1]["key"] == "defence2/winner"
    assert result["ended"].count("stalled") == 2


def test_the_critics_go_on_while_they_raise_or_withdraw(world):
    world.script(
        {"turn": "critique1/critic1", "say": "[OBJECTION low: One more]"},
        {"turn": "critique2/critic1", "say": "[WITHDRAW O3]"},
        CONCEDES,
    )
    world.debate(*REVIEW)
    assert stages(world)[3:] == ["critique3", "defence0", "final"]


def test_an_empty_ledger_shows_no_stall(world):
    world.script({"turn": "[cd]*", "say": "All in prose."})
    assert len(world.json(*REVIEW)["debate_log"]) == 10 + 9


@pytest.mark.parametrize(
    ("flags", "config", "last"),
    [
        (["--rounds", "3"], {}, ("critique3", "defence3")),
        (["--critic-rounds", "2"], {}, ("critique2", "defence2")),
        ([], {"review": {"strategist_rounds": 3}}, ("critique1", "defence3")),
    ],
)
def test_a_phase_whose_rounds_the_user_set_takes_them_all(world, flags, config, last):
    world.script(MAINTAINS)
    world.configure(config)
    world.debate(*REVIEW, *flags)
    taken = stages(world)
    assert (taken[taken.index("defence0") - 1], taken[-2]) == last


def test_when_the_opening_defence_settles_all_the_final_ruling_names_the_critic(world):
    world.script(CONCEDES, {"turn": "final/*", "judge": {"prefers": "first"}})
    result = world.json(*REVIEW)
    assert (stages(world), result["usage"]["calls"]) == ([*OPENINGS, "final"], 7)
    assert '"winner":{"type":"string","enum":["Heron","Otter"]}' in world.prompt("final/seated")
    assert "taken in critique0/critic2" in world.prompt("final/seated")
    verdict = result["verdict"]
    assert (verdict["winner"], verdict["order_stable"]) == ("critic1", True)
    assert "stronger critic changed with the order" in verdict["notes"][0]
    assert (world.run / "p3_winner.txt").read_text() == "WINNER=gemini\n"


def test_no_rule_applies_while_the_journal_holds_later_turns(world):
    world.script(MAINTAINS)
    world.debate(*REVIEW, "--rounds", "4")
    as_if_before_the_rules(world, "defence2/strategist")
    result = world.json("resume", "old")
    assert [call.turn for call in world.calls() if "final" not in call.turn] == ["defence3/winner"]
    assert "the critics reached their last round" in result["ended"]


def test_the_revision_is_made_from_the_verdicts_actions(world):
    actions = [{"priority": "high", "action": "Add a rollback (O1)."}]
    part = {"turn": "*/strategist", "times": 2, "say": "[CONCEDE O1 in part] A flag would help."}
    world.script(part, {"turn": "final/*", "judge": {"actions": actions}})
    assert world.json(*REVIEW, "--rounds", "1", "--revise")["verdict"]["edits"]
    assert "1. (high) Add a rollback (O1)." in world.prompt("revise/strategist")
    assert "500 words" not in world.prompt("revise/strategist")

    world.script(CONCEDES, {"turn": "final/*", "judge": {"actions": []}})
    assert "The verdict asks for no change" in world.debate(*REVIEW, "--revise").out
    assert len(world.calls("revise/strategist")) == 1
