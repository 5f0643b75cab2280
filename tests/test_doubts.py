"""What looks like a marker is applied or said aloud, and readers are told what was checked."""

import pytest
from rig.world import REQUESTS

REVIEW = REQUESTS["review"]
MISSPELT = "[OBJETCION blocker: No rollback]"
APPROVING = {"judge": {"outcome": "APPROVED"}}


@pytest.mark.parametrize(
    ("turn", "line", "why"),
    [
        ("defence1/winner", MISSPELT, "OBJETCION is not a marker"),
        ("defence1/winner", "[MAINTAIN O9]", "there is no objection O9"),
        ("defence1/winner", "[CONCEDE O1]", "not for this speaker to answer"),
        ("defence1/strategist", "[WITHDRAW O1]", "not this speaker's own"),
        ("defence1/strategist", "[OBJECTION high: I see one more]", "raises none"),
    ],
)
def test_a_review_with_an_unresolved_line_is_not_approved(world, turn, line, why):
    world.script({"turn": turn, "say": f"My view.\n\n{line}"}, APPROVING)
    result = world.json(*REVIEW, "--strategist-rounds", "1")
    assert result["verdict"]["outcome"] == "CONDITIONAL"
    assert [why in warning for warning in result["warnings"] if line in warning] == [True]
    assert line in " ".join(result["verdict"]["notes"])


@pytest.mark.parametrize(
    ("second_try", "outcome"),
    [
        ("[OBJECTION blocker: No rollback]", "BLOCKED"),
        ("[OBJECTION low: No rollback]", "APPROVED"),
        ("[WITHDRAW unread]", "APPROVED"),
        ("I say nothing of it.", "CONDITIONAL"),
    ],
)
def test_an_unread_objection_is_put_to_its_speaker_again(world, second_try, outcome):
    world.script(
        {"turn": "critique0/critic1", "say": f"[OBJECTION low: Slow]\n{MISSPELT}"},
        {"turn": "critique1/critic1", "say": second_try},
        APPROVING,
    )
    assert world.json(*REVIEW)["verdict"]["outcome"] == outcome
    assert f"- {MISSPELT}: OBJETCION is not a marker" in world.prompt("critique1/critic1")
    assert "is not a marker" not in world.prompt("critique1/critic2")


def test_an_objection_of_unknown_severity_can_be_raised_to_a_blocker(world):
    world.script(
        {"turn": "critique0/critic1", "say": "[OBJECTION: No rollback]"},
        {"turn": "critique1/critic1", "say": "[OBJECTION blocker: No rollback]"},
        APPROVING,
    )
    assert world.json(*REVIEW)["verdict"]["outcome"] == "BLOCKED"


def test_a_doubt_outlasts_the_process_that_read_it(world):
    world.script({"turn": "critique0/critic1", "say": MISSPELT}, {"turn": "critique1/*", "exit": 1})
    world.debate(*REVIEW, exit=1)
    world.script(APPROVING)
    assert MISSPELT in " ".join(world.json("resume")["verdict"]["notes"])
    assert f"- {MISSPELT}: " in world.prompt("critique1/critic1")


def test_an_agreement_in_bullets_is_the_verdict_whole(world):
    world.script(
        {"turn": "m3/a", "say": "AGREED:\n- Cache reads.\n- Expire them.\n- Measure it."},
        {"turn": "m4/b", "say": "[CONFIRM]"},
    )
    result = world.json(*REQUESTS["consensus"])
    assert result["final_judgment"] == "- Cache reads.\n- Expire them.\n- Measure it."


def test_quoting_a_rivals_marker_raises_no_alarm(world):
    quoted = "[OBJECTION high: A fault that critic1 found]"
    reply = f"> {quoted}\n\n[DEFEND O1] No.\n\n{quoted.replace('1', '2')}\n[DEFEND O2] Nor that."
    world.script({"turn": "defence*/strategist", "say": reply}, APPROVING)
    result = world.json(*REVIEW)
    assert result["verdict"]["outcome"] == "APPROVED"
    assert "could not apply" not in " ".join(result["warnings"])


def test_the_rival_and_the_judge_are_told_when_only_a_line_was_checked(world):
    world.script({"turn": "r1/proposer", "say": 'See plan.md:3, and plan.md:4 "no rollback".'})
    world.debate(*REQUESTS["challenge"])
    for turn in ("r1/challenger", "verdict/seated"):
        assert "plan.md:3: found (only the line was checked" in world.prompt(turn)
        assert "plan.md:4: found\n" in world.prompt(turn)


def test_a_plan_and_a_diff_are_shown_with_the_numbers_that_cite_them(world):
    world.write("src/a.py", "a = 1\n\nb = 2\n")
    world.git("init")
    world.git("config", "diff.suppressBlankEmpty", "true")
    world.git("add", ".")
    world.git("commit", "-m", "Start")
    world.write("src/a.py", "a = 1\n\nb = 3\n")
    world.script({"turn": "critique0/critic1", "say": 'src/a.py:3 "b = 3", a.py:1, plan line 4'})
    result = world.json("review", "../plan.md", "--context", "diff", cwd=world.project / "src")
    prompt = world.prompt("critique0/critic1")
    assert "4| There is no rollback." in prompt
    assert " | -b = 2\n3| +b = 3\n" in prompt
    assert "after the change" in prompt
    assert [(each["status"], each["file"]) for each in result["citations"]] == [
        ("found", "src/a.py"),
        ("found", "src/a.py"),
        ("found", "plan.md"),
    ]


def test_a_defence_of_what_is_already_withdrawn_is_named_but_holds_nothing_back(world):
    world.script({"turn": "defence1/winner", "say": "[WITHDRAW O1]\n[MAINTAIN O2]"})
    result = world.json("review", "plan.md", "--rounds", "1")
    assert "[DEFEND O1] (O1 is already withdrawn)" in " ".join(result["warnings"])
    assert result["verdict"]["outcome"] == "APPROVED"
