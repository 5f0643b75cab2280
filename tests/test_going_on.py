"""The user's answers: more turns are paid for only when the user plainly wants them."""

import json

import pytest
from rig.world import REQUESTS

from rebuttal import DebateInput, DebateOrchestrator
from rebuttal.formats.shared.consent import meaning_of

DIALOGUE = "claude and codex discuss caching"
ANSWERS = {
    "no": [
        "Stop the debate",
        "No thank you",
        "That is enough",
        "nah",
        "I've heard enough, thanks",
        "Do not continue",
        "I don’t want to continue",
        "ok stop",
        "No more rounds",
        "wrap it up please",
        "That will do",
        "Give me the verdict",
        "2",
    ],
    "yes": ["y", "Yes please", "OK", "Go on", "keep going!", "don't stop", "Sure, why not", "1"],
    "guidance": [
        "Focus on cost",
        "Think of phones",
        "Use Postgres",
        "No Redis, think about cost",
        "Yes, but we do not have a DBA",
        "Our team knows only Postgres",
        "What about failover?",
        "Don't forget the rollback",
    ],
    "unclear": [
        "please",
        "thanks",
        "?",
        "maybe",
        "I don't know",
        "Yes, stop",
        "no, keep going",
        "Stop, I'll think about it",
        "I have what I need",
        "Not worth the money",
        "How much more would that cost?",
        "Das reicht jetzt",
        "もう十分です",
        "YOUR ANSWER",
    ],
}


@pytest.mark.parametrize("meaning", ANSWERS)
def test_what_answers_mean(meaning):
    assert {answer: meaning_of(answer) for answer in ANSWERS[meaning]} == dict.fromkeys(
        ANSWERS[meaning], meaning
    )


def test_an_unclear_answer_is_asked_again_for_free_and_is_not_lost(world):
    run = world.json(DIALOGUE, exit=42)
    again = world.json("answer", run["id"], "No, talk about Valkey", exit=42)
    assert "neither a clear yes" in again["questions"][-1]["question"]
    assert len(world.calls()) == 10
    assert len(world.json("answer", run["id"], "yes", exit=42)["debate_log"]) == 20
    assert "No, talk about Valkey" in world.prompt("r6/a")
    assert len(world.json("answer", run["id"], "No thank you")["debate_log"]) == 20


def test_a_program_that_is_never_clear_ends_the_dialogue(inside):
    debate = DebateInput("caching", format="dialogue")
    result = DebateOrchestrator(on_question=lambda question: "please").run_debate(debate)
    assert (len(result.questions), len(result.debate_log)) == (3, 10)


def test_a_run_that_once_went_on_after_a_no_keeps_its_later_turns(world):
    run = world.json(DIALOGUE, exit=42)
    world.script({"turn": "r6/b", "times": 1, "exit": 1}, {"turn": "r[67]/*", "say": "[CONVERGED]"})
    world.debate("answer", run["id"], "yes", exit=1)
    events = [event for event in world.events() if event["type"] != "step"]
    for event in events:
        if event["type"] == "answer":
            event["answer"] = "Stop the debate"
    (world.run / "journal.jsonl").write_text("".join(json.dumps(each) + "\n" for each in events))
    assert "converged" in world.json("resume")["ended"]
    assert len(world.calls("r6/a")) == 1


@pytest.mark.parametrize("flags", [[], ["--host"]])
def test_an_answer_given_twice_does_not_answer_a_new_question(world, flags):
    world.script(
        {"turn": "r1/proposer", "say": "[ASK_USER: Is it public?]"},
        {"turn": "r1/challenger", "say": "[ASK_USER: May we drop the table?]"},
    )
    run = world.json(*REQUESTS["challenge"], exit=42)
    world.debate("answer", run["id"], "yes", *flags, exit=42)
    repeated = world.debate("answer", run["id"], "yes", *flags, exit=42)
    assert "nothing was changed" in repeated.err
    assert "May we drop the table?" in repeated.out
    assert (len(world.events("answer")), len(world.calls())) == (1, 2)
    world.debate("answer", run["id"], "--question", "2", "yes", *flags)


@pytest.mark.parametrize("rounds", [1, 3])
def test_the_configs_rounds_leave_room_to_agree(world, rounds):
    world.configure({"rounds": rounds})
    world.script(
        {"turn": "m3/a", "say": "AGREED: Cache for a minute."}, {"turn": "m4/b", "say": "[CONFIRM]"}
    )
    result = world.json("claude and codex until they agree on caching")
    assert result["final_judgment"] == "Cache for a minute."


def test_too_few_rounds_to_agree_are_kept_with_a_warning(world):
    plan = world.json("claude and codex, 3 rounds, until they agree on caching", "--dry-run")
    assert plan["rounds"] == 3
    assert "at least 4" in plan["warnings"][0]
