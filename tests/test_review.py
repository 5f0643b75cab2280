"""A review stress-tests a plan, and suits those who come from multi-model-debate."""

import json

import pytest
from rig.world import PLAN

from rebuttal.text.numbering import numbered

BLOCKER = {
    "turn": "critique0/critic2",
    "say": "[OBJECTION blocker: No rollback]\nA bad deploy cannot be undone.",
}
CRITICS_AGREE = {"turn": "critique[1-9]/*", "say": "Merged in <turn>.\n[CONVERGED]"}


def test_the_six_phases_and_their_files(world):
    world.write("brief.md", "We have two weeks.")
    world.program("notify-send", "import sys; open('notified', 'w').write(repr(sys.argv[1:]))")
    result = world.json(
        "start",
        "plan.md",
        "--skip-protocol",
        "--critic-rounds",
        "2",
        "--strategist-rounds",
        "1",
        "--context",
        "file=brief.md",
    )
    assert [(seat["role"], seat["tool"]) for seat in result["seats"]] == [
        ("critic1", "gemini"),
        ("critic2", "codex"),
        ("strategist", "claude"),
        ("judge", "claude"),
    ]
    names = """00_game_plan.md p1_gemini_baseline.json p1_codex_baseline.json p2_r1_gemini.json
        p2_r2_codex.json p3_winner_decision.md p3_winner.txt p4_peer_review.md p5_r0_strategist.md
        p5_r1_winner.md p5_r1_strategist.md p6_final_position.md status.txt"""
    files = {name: (world.run / name).read_text() for name in names.split()}
    assert (files["00_game_plan.md"], files["p3_winner.txt"]) == (PLAN, "WINNER=gemini\n")
    assert json.loads(files["p1_codex_baseline.json"])["issues"][0]["id"] == "O2"
    assert "taken in critique2/critic1" in files["p4_peer_review.md"]
    for heading in (
        "Verdict: APPROVED",
        "For you to decide",
        "Actions",
        "facts",
        "trade-offs",
        "constraints",
        "resolved",
        "Dissent",
        "| O2 |",
    ):
        assert heading in files["p6_final_position.md"]
    assert "edge cases" in world.prompt("critique0/critic1")
    assert "security, operations" in world.prompt("critique0/critic2")
    assert all(
        numbered(PLAN) in call.prompt
        and "two weeks" in call.prompt
        and "Today is 20" in call.prompt
        for call in world.calls()
    )
    assert "APPROVED" in (world.project / "notified").read_text()


def test_no_speaker_is_starved(world):
    world.debate("review", "plan.md", "--rounds", "2")
    needs = {
        "critique2/critic1": ["critique1/critic1", "critique1/critic2"],
        "defence0/strategist": ["critique2/critic1", "critique2/critic2"],
        "defence1/winner": ["critique2/critic1", "critique2/critic2", "defence0/strategist"],
        "defence2/winner": ["defence1/winner", "defence1/strategist"],
        "defence2/strategist": ["defence1/strategist", "defence2/winner"],
        "final/seated": ["critique2/critic2", "defence2/winner", "defence2/strategist"],
    }
    for turn, seen in needs.items():
        assert all(f"taken in {each}." in world.prompt(turn) for each in seen), turn
        assert "It fails under load." in world.prompt(turn)


@pytest.mark.parametrize(
    ("defence", "outcome", "status"),
    [
        ("[DEFEND O2] It is fine.", "BLOCKED", "open"),
        ("I ignore it.", "BLOCKED", "open"),
        ("[CONCEDE O1]\n[CONCEDE O2]", "CONDITIONAL", "conceded"),
        ("[ESCALATE O2] Ask the owner.", "CONDITIONAL", "escalated"),
    ],
)
def test_code_lowers_an_approval_while_a_blocker_stands(world, defence, outcome, status):
    world.script(BLOCKER, CRITICS_AGREE, {"turn": "defence*/strategist", "say": defence})
    result = world.json("review", "plan.md", "--rounds", "1")
    assert (result["verdict"]["outcome"], result["objections"][1]["status"]) == (outcome, status)
    assert (
        f"lowered the judge's APPROVED to {outcome}, because blocker O2 is {status}"
        in world.debate("show").out
    )


def test_the_winner_withdraws_the_losers_objection_only_once_it_was_defended(world):
    world.script(
        BLOCKER,
        CRITICS_AGREE,
        {"turn": "defence0/*", "say": "[CONCEDE O1]"},
        {"turn": "defence*/winner", "say": "[WITHDRAW O2]"},
        {"turn": "defence1/strategist", "say": "[DEFEND O2] We keep the old store."},
    )
    result = world.json("review", "plan.md")
    assert (result["debate_log"][-1]["key"], result["verdict"]["outcome"]) == (
        "defence2/winner",
        "APPROVED",
    )
    assert (
        "from codex (critic2): No rollback → **withdrawn by gemini (critic1)**"
        in world.debate("show", "--full").out
    )


def test_critics_must_read_each_other_before_they_can_converge(world):
    world.script(
        {"turn": "critique*", "say": "[CONVERGED]"}, {"turn": "*/winner", "say": "[CONVERGED]"}
    )
    result = world.json("review", "-", input=PLAN)
    assert [turn["key"].partition("/")[0] for turn in result["debate_log"]] == [
        *["critique0"] * 2,
        *["critique1"] * 2,
        "defence0",
        "defence1",
    ]


@pytest.mark.parametrize(
    ("outcome", "gate", "exit"),
    [
        ("APPROVED", "conditional", 0),
        ("CONDITIONAL", "blocked", 0),
        ("CONDITIONAL", "conditional", 3),
        ("BLOCKED", "conditional", 3),
    ],
)
def test_fail_on_gates_ci_and_asks_nothing_there(world, outcome, gate, exit):
    world.script(
        {"turn": "final/*", "judge": {"outcome": outcome}},
        {"turn": "critique0/*", "say": "[OBJECTION low: Slow]\n[ASK_USER: Why?]"},
    )
    assert (
        world.json("review", "--stdin", "--rounds", "1", "--fail-on", gate, input=PLAN, exit=exit)[
            "state"
        ]
        == "done"
    )
    world.debate("status")


def test_an_outcome_that_flips_with_the_order_is_a_close_call(world):
    world.script({"turn": "final/swapped", "judge": {"outcome": "BLOCKED"}})
    result = world.json("review", "plan.md", "--rounds", "1")
    assert (result["verdict"]["order_stable"], result["confidence"]) == (False, 0.5)
    assert world.calls("final/tie-break")


def test_revise_edits_a_copy_and_lists_what_did_not_apply(world):
    edits = [
        {
            "objection": "O1",
            "old_text": "There is no rollback.",
            "new_text": "A flag rolls it back.",
        },
        {"objection": "O2", "old_text": "Never written", "new_text": "x"},
        {"objection": "O2", "old_text": "Redis", "new_text": "x"},
    ]
    world.script(
        CRITICS_AGREE,
        {"turn": "defence0/*", "say": "[CONCEDE O1, O2]"},
        {"turn": "revise/*", "judge": {"edits": edits}},
    )
    output = world.debate("review", "plan.md", "--revise").out
    assert (world.project / "plan.md").read_text() == PLAN
    assert all(
        words in output
        for words in ("1 of 3 edits", "“Never written” is not in the plan", "stands in 2 places")
    )
    world.git("apply", str(world.run / "revised_plan.diff"))
    revised = PLAN.replace("There is no rollback.", "A flag rolls it back.")
    assert (
        (world.project / "plan.md").read_text()
        == (world.run / "revised_plan.md").read_text()
        == revised
    )


def test_lenses_by_name_and_by_file_with_three_critics(world):
    world.write("mine.md", "accessibility above all")
    world.debate(
        "review",
        "plan.md",
        "--rounds",
        "1",
        "--tools",
        "claude,codex,gemini",
        "--lens",
        "security",
        "--lens",
        "mine.md",
    )
    assert "trust boundaries" in world.prompt("critique0/critic1")
    assert "accessibility above all" in world.prompt("critique0/critic2")
    assert "edge cases" in world.prompt("critique0/critic3")


PEER_CONFIG = """
[roles]
strategist = "codex"
critics = ["claude", "codex", "mybot"]
[debate]
gpt_gemini_rounds = 1
strategist_rounds = 2
[models]
default_timeout = 300
[retry]
max_attempts = 2
base_delay = 0
[notification]
enabled = false
[cli.claude]
command = "claude"
flags = ["-p", "--tools", "", "--"]
[cli.mybot]
command = "mybot"
subcommand = "ask"
input_mode = "stdin"
"""


def test_the_peers_config_and_flags(world):
    world.install("mybot")
    world.write("multi_model_debate.toml", PEER_CONFIG)
    assert "debate trust" in world.debate("start", "plan.md", exit=2).err
    world.debate("trust")
    world.script({"turn": "defence1/winner", "exit": 1, "err": "overloaded"})
    failed = world.json("start", "plan.md", "-r", "runs", "-v", exit=1)
    assert [seat["tool"] for seat in failed["seats"]] == ["claude", "mybot", "codex", "codex"]
    assert len(world.calls("defence1/winner")) == 2
    assert world.calls("critique0/critic2")[0].argv == ["ask", "-"]
    world.script()
    result = world.json("resume", "--run", f"runs/{failed['id']}")
    assert (result["rounds"], result["debate_log"][-1]["key"]) == (1, "defence2/strategist")
