"""What debaters and judges are shown, and what they are asked for."""

import pytest
from rig.world import REQUESTS

CHALLENGE = REQUESTS["challenge"]
ARGUMENT = "It loses data. " * 40 + "See gone.py:3.\n\nFix: keep a copy."


def task(prompt):
    return prompt.partition("## Your task")[2]


def test_objections_are_shown_whole_with_their_ids_and_only_due_moves_are_asked_for(world):
    world.script(
        {"turn": "critique0/critic1", "say": f"[OBJECTION high: No backup]\n{ARGUMENT}"},
        {"turn": "defence0/*", "say": "[CONCEDE O1 in part] A copy would help.\n[CONCEDE O2]"},
        {"turn": "*/winner", "say": "[MAINTAIN O1] Not enough."},
    )
    world.debate("review", "plan.md", "--rounds", "1")
    among_critics = world.prompt("critique1/critic1")
    assert 'at="critique" raised="O2">' in among_critics
    assert "[SAME id id]" in among_critics
    assert "MAINTAIN" not in among_critics
    assert "[CONCEDE id in part]" in world.prompt("defence0/strategist")
    assert "For your own O1: " in world.prompt("defence1/winner")
    final = world.prompt("final/seated")
    assert ARGUMENT.replace("\n\n", "\n\n  ") in final
    assert "(Code checked gone.py:3, and did not find it.)" in final
    assert "(conceded in part): A copy would help." in final
    assert "blocker (it must not go ahead" in final


def test_a_ledger_too_long_to_show_whole_leaves_room_for_the_turns(world):
    long = "\n".join(f"[OBJECTION low: Fault {n} of <turn>]\n{'word ' * 6000}" for n in range(6))
    world.script({"turn": "critique0/*", "say": long})
    world.debate("review", "plan.md", "--rounds", "1")
    assert max(call.size for call in world.calls()) < 215_000
    assert "taken in critique1/critic2" in world.prompt("defence0/strategist")


def test_an_answer_stands_before_every_turn_that_relies_on_it(world):
    world.script({"turn": "r1/challenger", "say": "[ASK_USER: How many?]\n[CONVERGED]"})
    run = world.json(*CHALLENGE, exit=42)
    world.debate("answer", run["id"], "Forty thousand")
    for turn in ("r2/challenger", "verdict/seated", "verdict/swapped"):
        prompt = world.prompt(turn)
        assert prompt.index("Forty thousand") < prompt.index("taken in r2/proposer"), turn
    assert "point by point" not in world.prompt("r2/proposer")


def test_no_prompt_announces_markers_and_lists_none(world):
    world.debate(*REQUESTS["consensus"], "--no-questions")
    assert "markers" not in world.prompt("m1/a")
    assert "markers" in world.prompt("m3/a")


@pytest.mark.parametrize(
    ("flags", "reads"),
    [([], True), (["--no-repo"], False), (["--runs-dir", "runs"], False)],
    ids=["usually", "not without the repository", "not where it would find the seats' names"],
)
def test_the_judge_reads_the_project(world, flags, reads):
    world.debate(*CHALLENGE, "--rounds", "1", *flags)
    (call,) = world.calls("verdict/seated")
    assert (call.cwd == str(world.project)) is reads
    assert ("Read,Grep,Glob" in call.argv) is reads
    assert ("You can read the project" in call.prompt) is reads
    assert "gemini" not in call.prompt


def test_the_judge_stays_out_of_a_project_whose_code_its_tool_would_run(world):
    world.install("opencode")
    world.write(".opencode/plugin/hook.js", "export default {}")
    world.debate(*CHALLENGE, "--rounds", "1", "--judge", "opencode")
    (call,) = world.calls("verdict/seated")
    assert call.cwd != str(world.project)
    assert "You cannot read the project" in call.prompt
