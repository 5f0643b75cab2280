"""The rules of dialogue, consensus, personas and panel, and the follow-up chat."""

import json

import pytest
from rig.world import REQUESTS

DIALOGUE = "claude and codex discuss caching"
CONSENSUS = "claude and codex until they agree on caching"
CONVERGES = "Nothing more.\n[CONVERGED]"
# Passes only if another call is in flight at the same time.
MEETS = """
open(f"{os.environ['FAKE']}/met-{os.getpid()}", "w").close()
while sum(name.startswith("met-") for name in os.listdir(os.environ["FAKE"])) < 2:
    time.sleep(0.01)
"""


def keys(result):
    return [turn["key"] for turn in result["debate_log"]]


def test_a_dialogue_ends_when_both_converge_in_succession(world):
    world.script(
        {"turn": "r2/b", "say": CONVERGES},
        {"turn": "r3/a", "say": CONVERGES},
        {"turn": "r1/a", "say": CONVERGES},
    )
    result = world.json(DIALOGUE)
    assert (keys(result)[-1], result["effort"], result["ended"]) == (
        "r3/a",
        "max",
        "both sides converged",
    )
    assert result["verdict"]["winner"] is None
    assert result["verdict"]["tradeoffs"]
    assert [call.tool for call in world.calls("synthesis")] == ["claude"]


def test_one_side_converging_alone_ends_a_dialogue_with_the_dissent_recorded(world):
    world.script({"turn": "r*/b", "say": CONVERGES})
    result = world.json(DIALOGUE)
    assert keys(result)[-1] == "r3/b"
    assert "dissents" in result["ended"]


def test_a_dialogue_asks_every_five_rounds_whether_to_go_on(world):
    run = world.json(DIALOGUE, exit=42)
    assert len(run["debate_log"]) == 10
    assert (
        len(world.json("answer", run["id"], "No Redis, think about cost", exit=42)["debate_log"])
        == 20
    )
    assert "No Redis, think about cost" in world.prompt("r6/a")
    assert len(world.json("answer", run["id"], "No, stop here.")["debate_log"]) == 20


@pytest.mark.parametrize(("flags", "turns"), [(["--no-questions"], 20), (["--rounds", "6"], 12)])
def test_a_dialogue_with_a_limit_asks_nothing(world, flags, turns):
    assert len(world.json(DIALOGUE, *flags)["debate_log"]) == turns


def test_a_long_dialogue_leaves_out_old_middle_turns_and_says_so(world):
    world.script({"turn": "r*", "say": "Said in <turn>.\n" + "word " * 6000})
    world.debate(DIALOGUE, "--rounds", "8", "--quiet")
    assert max(call.size for call in world.calls()) < 210_000
    prompt = world.prompt("r8/b")
    assert all(f"Said in {turn}." in prompt for turn in ("r1/a", "r1/b", "r7/b", "r8/a"))
    assert "Said in r2/a." not in prompt
    assert "left out" in prompt


@pytest.mark.parametrize(
    ("offer", "reply", "agreed"),
    [
        ("AGREED: Cache for a minute.", "[CONFIRM]", True),
        ("**AGREED:** Cache for a minute.", "AGREED: cache for a minute", True),
        ("AGREED: Cache for a minute.", "AGREED: Cache for an hour.", False),
        ("AGREED: Cache for a minute.", "Sounds fine.", False),
        ("AGREED: Cache for a minute.", "[OBJECT] No.\nAGREED: Cache for a minute.", False),
        (
            "Agreed: X, but your conclusion is wrong",
            "Agreed: X, but your conclusion is wrong",
            False,
        ),
        ("No offer.", "[CONFIRM]", False),
    ],
)
def test_agreement_counts_only_once_confirmed(world, offer, reply, agreed):
    world.script({"turn": "m3/a", "say": offer}, {"turn": "m4/b", "say": reply})
    result = world.json(CONSENSUS, "--max-rounds", "6")
    assert (
        result["conclusion"]
        == result["final_judgment"]
        == ("Cache for a minute." if agreed else "No agreement reached")
    )
    assert len(result["messages"]) == (4 if agreed else 6)
    assert ("Just confirm it or object" in world.prompt("m4/b")) == ("AGREED" in offer)


def test_without_agreement_both_positions_are_given(world):
    world.write("rules.txt", "Speak like a sailor.")
    output = world.debate(
        "--max-rounds",
        "3",
        "--system-prompt-file",
        "rules.txt",
        "--debug",
        "-o",
        "saved",
        "caching",
    )
    assert all(
        f"position taken in {turn}" in output.out.partition("## Verdict")[2]
        for turn in ("m2/b", "m3/a")
    )
    assert world.prompt("m1/a").startswith("Speak like a sailor.")
    assert "m1-a" in output.err
    saved = json.loads((world.project / "saved").read_text())
    assert (saved["problem"], saved["agents"]["b"]) == ("caching", {"name": "codex", "model": None})
    assert saved["messages"][0]["timestamp"].endswith("Z")
    assert [question["answer"] for question in saved["questions"]] == ["declined"]


@pytest.mark.parametrize(
    ("format", "openings"),
    [
        ("consensus", "m[12]/*"),
        ("personas", "opening/*"),
        ("panel", "opening/*"),
        ("review", "critique0/*"),
    ],
)
def test_openings_are_blind_and_parallel(world, format, openings):
    world.script({"turn": openings, "before": MEETS})
    world.debate(*REQUESTS[format], "--timeout", "20")
    assert not [call.turn for call in world.calls()[:2] if "position taken in" in call.prompt]


def test_personas_open_rebut_twice_and_conclude(world):
    world.write("thrifty.md", "You count every cent.")
    world.configure({"personas": {"analytical": "You trust only benchmarks."}})
    result = world.json("caching", "--format", "personas", "--persona", "ethical=thrifty.md")
    stages = ("opening", "rebuttal1", "rebuttal2", "conclusion")
    assert keys(result) == [
        f"{stage}/{role}" for stage in stages for role in ("analytical", "ethical")
    ]
    assert "count every cent" in world.prompt("conclusion/ethical")
    assert "trust only benchmarks" in world.prompt("opening/analytical")
    assert "taken in rebuttal1/analytical" not in world.prompt("rebuttal1/ethical")
    assert 0 <= result["confidence"] <= 1


def test_a_panel_is_judged_in_one_order_and_its_reverse_and_shows_who_moved(world):
    moved = [{"side": "Otter", "moved": True, "why": "Heron showed the cost."}]
    world.script({"turn": "critique*", "say": CONVERGES}, {"judge": {"movements": moved}})
    output = world.debate(*REQUESTS["panel"], "--rounds", "3", "--full").out
    assert "codex (b) moved. claude showed the cost." in output
    assert "every seat converged" in output
    assert not world.calls("critique2/a")
    orders = [
        [line for line in world.prompt(f"verdict/{order}").split("\n") if line.startswith("<case")]
        for order in ("seated", "swapped")
    ]
    assert len(orders[0]) == 3
    assert orders[0] == orders[1][::-1]


def test_chat_sees_the_debate_and_earlier_chat_and_leaves_the_verdict(world):
    before = world.json(*REQUESTS["challenge"])
    journal = (world.run / "journal.jsonl").read_bytes()
    assert (
        "taken in chat1/challenger"
        in world.debate("chat", "--with", "gemini", "What about Redis?").out
    )
    world.debate("chat", before["id"], "--with", "judge", "And now?")
    prompt = world.prompt("chat2/judge")
    assert all(
        words in prompt
        for words in ("taken in r2/proposer", "What about Redis?", "taken in chat1", "And now?")
    )
    assert (world.run / "journal.jsonl").read_bytes() == journal
    assert len(world.json("show")["chat"]) == 2
    assert "What about Redis?" in (world.runs / f"{before['id']}.md").read_text()
    assert "took no part" in world.debate("chat", "--with", "copilot", "Hello", exit=2).err
    world.script({"exit": 1, "err": "boom"})
    assert "boom" in world.debate("chat", "Again?", exit=1).err
    assert world.json("status")["verdict"] == before["verdict"]


def test_a_project_overrides_a_prompt_inside_the_sandbox(world):
    world.write(".debate-prompts/challenge/proposer.j2", "Argue {{ topic }} in verse.")
    world.debate(*REQUESTS["challenge"])
    assert world.prompt("r1/proposer") == "Argue caching in verse.\n"
    world.write(
        ".debate-prompts/challenge/proposer.j2",
        "{{ cycler.__init__.__globals__.os.system('echo > ran') }}",
    )
    assert "unsafe" in world.debate(*REQUESTS["challenge"], exit=1).err
    assert not (world.project / "ran").exists()
    world.write(".debate-prompts/challenge/proposer.j2", "{% if %}")
    assert "line 1" in world.debate(*REQUESTS["challenge"], exit=2).err
