"""What code checks, against judges and debaters with known vices."""

import re

import pytest
from rig.world import REQUESTS

REQUEST = REQUESTS["challenge"][0]
KEY = "sk-ant-api03-" + "Ab1" * 12
CODE = f'import os\n\nTTL = 60\nKEY = "{KEY}"\n\n\ndef get(key):\n    return cache["it"]\n'


def test_a_judge_that_prefers_the_first_case_gives_a_close_call(world):
    world.script({"judge": {"prefers": "first", "confidence": 0.95}})
    result = world.json(REQUEST)
    assert (result["verdict"]["order_stable"], result["confidence"], result["usage"]["calls"]) == (
        False,
        0.5,
        7,
    )
    assert result["verdict"]["winner"]
    assert world.prompt("verdict/tie-break").count("<ruling for=") == 2
    assert "A close call" in (shown := world.debate("show").out)
    assert "The experiment of the judge" in shown


def test_agreeing_rulings_give_the_seat_order_ruling_and_the_lower_confidence(world):
    world.script(
        {"turn": "verdict/swapped", "judge": {"confidence": 0.6, "recommendation": "Other words."}}
    )
    result = world.json(REQUEST)
    assert (result["confidence"], result["final_judgment"]) == (
        0.6,
        "The recommendation of the judge.",
    )
    seated, swapped = (
        sorted(re.findall(r"\w+", world.prompt(f"verdict/{order}")))
        for order in ("seated", "swapped")
    )
    assert seated == swapped
    assert world.prompt("verdict/seated").index('"criteria"') < world.prompt(
        "verdict/seated"
    ).index('"winner"')


def test_at_low_effort_it_rules_once(world):
    result = world.json(REQUEST, "--effort", "low")
    assert (result["verdict"]["order_stable"], result["usage"]["calls"]) == (None, 5)


@pytest.mark.parametrize("format", REQUESTS)
def test_no_prompt_names_a_tool_or_vendor(world, format):
    world.debate(*REQUESTS[format])
    assert not [
        call.turn
        for call in world.calls()
        if re.search("(?i)claude|codex|gemini|anthropic|openai|google", call.prompt)
    ]


def test_a_debaters_own_name_is_masked_for_the_judge(world):
    said = "As Gemini, a model made by Google, I say no. Gemini 3.1 knows."
    said += " See gemini.py and Google Cloud."
    said += " I'm Llama.\n[OBJECTION low: Codex errs]"
    world.script({"turn": "r1/challenger", "say": said})
    result = world.json(REQUEST)
    prompt = world.prompt("verdict/seated")
    assert not re.search("Gemini|Codex|by Google|Llama", prompt)
    assert "gemini.py and Google Cloud" in prompt
    assert result["debate_log"][1]["message"] == said


def test_a_custom_tools_name_may_be_an_ordinary_word(world):
    world.program("say", "print('I am local. A local cache is a good one.')")
    world.configure({"tools": {name: {"command": ["say"]} for name in ("a", "local")}})
    world.debate("caching", "--tools", "a,local", "--judge", "claude")
    assert "I am [name hidden]. A local cache is a good one." in world.prompt("verdict/seated")


def test_a_topic_about_the_products_stays_intact(world):
    world.script(
        {
            "turn": "r1/challenger",
            "say": "I am Gemini. Gemini is cheaper than Claude. As Gemini costs less, use it.",
        }
    )
    world.debate("codex vs gemini on whether to use Claude or Gemini")
    prompt = world.prompt("verdict/seated")
    assert "whether to use Claude or Gemini" in prompt
    assert "I am [name hidden]. Gemini is cheaper than Claude. As Gemini costs less" in prompt


def test_the_report_says_when_the_judge_is_kin_to_a_side(world):
    assert (
        "shares a model family with claude (proposer)"
        in world.debate("claude vs codex about x").out
    )
    assert "model family" not in world.debate(REQUEST).out


def test_an_ignored_objection_is_put_again_and_stays_in_the_report(world):
    world.script({"turn": "r*/proposer", "say": "I hear nothing."})
    output = world.debate(REQUEST, "--rounds", "3").out
    assert "put to you again" not in world.prompt("r2/proposer")
    assert "You left O1 unanswered" in world.prompt("r3/proposer")
    assert "O1 (high, ignored): A fault that challenger found" in output


@pytest.mark.parametrize(
    ("rule", "turns", "why"),
    [
        (
            {"turn": "r*/proposer", "say": "[CONCEDE O1] You are right."},
            4,
            "every objection was settled",
        ),
        ({"turn": "r1/challenger", "say": "[CONVERGED]"}, 2, "the challenger converged"),
        ({"turn": "r2/challenger", "say": "[CONVERGED]"}, 4, "the challenger converged"),
        ({"turn": "r*/challenger", "say": "[OBJECTION low: New in <turn>]"}, 10, "the last round"),
        ({"turn": "r2/proposer", "say": "[WITHDRAW O1]\n[CONVERGED]"}, 10, "the last round"),
        (
            {
                "turn": "r2/challenger",
                "say": 'I am not ready to say [CONVERGED].\n> [ASK_USER: a?]\n"[ASK_USER: b?]"',
            },
            10,
            "the last round",
        ),
    ],
)
def test_it_stops_when_nothing_is_left_to_argue(world, rule, turns, why):
    world.script(rule)
    result = world.json(REQUEST, "--rounds", "5")
    assert len(result["debate_log"]) == turns
    assert why in result["ended"]


CITATIONS = {
    'src/cache.py:3 "TTL = 60"': "found",
    "`src/cache.py:7-8`": "found",
    'src/cache.py:8 "return cache["it"]".': "found",
    "cache.py:3: `TTL  =  60`": "found",
    f'src/cache.py:4 "KEY = "{KEY}""': "found",
    'src/cache.py:1 "TTL = 60"': "moved",
    'src/cache.py:2 "TTL = 600"': "not_found",
    "src/cache.py:99": "not_found",
    "src/missing.py:1": "not_found",
    "../outside.py:1": "unchecked",
    "link.py:1": "unchecked",
    ".env:1": "unchecked",
    'idea.md:1 "Shard by tenant"': "found",
    "`my notes.md:1`": "found",
    "Makefile:1": "not_found",
    "localhost:8080 10:30 https://example.com/a.py:3 db.example.com:5432": None,
    "python:3.11 127.0.0.1:80 ghcr.io/a/b:1": None,
}


def test_citations_are_checked_and_shown_to_the_rival_and_the_judge(world):
    world.write("src/cache.py", CODE)
    world.write("my notes.md", "A note.")
    world.write(".env", "PASSWORD=hunter2")
    (world.folder / "outside.py").write_text("private = 1")
    (world.folder / "idea.md").write_text("Shard by tenant.")
    (world.project / "link.py").symlink_to(world.folder / "outside.py")
    world.script({"turn": "r1/proposer", "say": "\n".join(f"See {each}" for each in CITATIONS)})
    result = world.json(REQUEST, "--context", "file=../idea.md")
    assert [each["status"] for each in result["citations"]] == [
        status for status in CITATIONS.values() if status
    ]
    for turn in ("r1/challenger", "verdict/seated"):
        assert "7: def get(key):" in world.prompt(turn)
        assert "src/missing.py:1: not_found" in world.prompt(turn)
        assert not re.search(f"hunter2|private = 1|{KEY}", world.prompt(turn))
    assert "proves only that the text exists" in world.debate("show", "--full").out


def test_under_no_repo_only_the_context_can_be_cited(world):
    world.write("src/cache.py", CODE)
    world.git("init")
    world.git("add", ".")
    world.git("commit", "-m", "Start")
    world.write("src/cache.py", CODE.replace("TTL = 60", "TTL = 5"))
    world.script(
        {
            "turn": "r1/proposer",
            "say": 'src/cache.py:3 "TTL = 60" became src/cache.py:3 "TTL = 5" unlike plan.md:1',
        }
    )
    result = world.json(REQUEST, "--context", "diff", "--no-repo")
    assert [each["status"] for each in result["citations"]] == ["found", "found", "unchecked"]
    assert world.calls()[0].cwd != str(world.project)
    assert "cannot read the project" in world.prompt("r1/proposer")


@pytest.mark.parametrize("format", REQUESTS)
def test_the_most_calls_shown_is_never_passed(world, format):
    world.script(
        {"turn": "find/*", "say": "[OBJECTION high: A fault seen in <turn>]"},
        {"turn": "final/swapped", "judge": {"outcome": "BLOCKED"}},
        {"judge": {"prefers": "first"}},
    )
    most = world.json(*REQUESTS[format], "--dry-run")["max_calls"]
    assert f"at most {most} calls" in world.debate(*REQUESTS[format]).out.partition("##")[0]
    assert len(world.calls()) == most


@pytest.mark.parametrize(
    ("format", "budget"),
    [
        ("challenge", 3),
        ("challenge", 6),
        ("review", 4),
        ("review", 10),
        ("panel", 8),
        ("dialogue", 4),
    ],
)
def test_a_budget_of_calls_leaves_room_for_a_partial_verdict(world, format, budget):
    world.script({"judge": {"prefers": "first"}})
    result = world.json(*REQUESTS[format], "--max-calls", budget)
    assert (result["state"], result["partial"]) == ("done", True)
    assert "--max-calls" in result["ended"]
    assert len(world.calls()) == result["usage"]["calls"] <= budget


def test_retries_cannot_eat_the_verdicts_share_of_the_budget(world):
    world.configure({"retry": {"delay": 0}})
    world.script({"turn": "r2/proposer", "exit": 1, "err": "overloaded"})
    result = world.json(REQUEST, "--max-calls", "7")
    assert (result["partial"], len(result["debate_log"]), len(world.calls())) == (True, 2, 6)


def test_budgets_of_time_and_money(world):
    result = world.json("claude vs claude about x", "--rounds", "5", "--max-cost", "0.075")
    assert (result["partial"], result["usage"]["cost_usd"]) == (True, 0.06)
    assert "cannot see what codex, gemini" in world.debate(REQUEST, "--max-cost", "1").err
    world.script({"turn": "r*", "before": "time.sleep(0.5)"})
    assert "--max-minutes" in world.json(REQUEST, "--rounds", "5", "--max-minutes", "0.05")["ended"]
