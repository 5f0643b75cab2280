"""The main job: a debate reaches a verdict, pausing for the user on the way."""

import json
import shlex
import stat

import pytest
from rig.world import LAUNCHER, REQUESTS, until

REQUEST = "codex vs gemini about caching"
ASKS = {
    "turn": "r1/challenger",
    "say": "It depends.\n[ASK_USER: Is p99 for jobs[0] under 50 ms? | Yes | No]",
}


def test_a_debate_reaches_a_verdict(world):
    result = world.json(REQUEST)
    assert (result["state"], result["partial"], result["next"]) == ("done", False, [])
    assert [(turn["round"], turn["role"], turn["tool"]) for turn in result["debate_log"]] == [
        (1, "proposer", "codex"),
        (1, "challenger", "gemini"),
        (2, "proposer", "codex"),
        (2, "challenger", "gemini"),
    ]
    verdict = result["verdict"]
    assert (verdict["winner"], verdict["order_stable"], result["confidence"]) == (
        "proposer",
        True,
        0.8,
    )
    assert all(
        verdict[name]
        for name in ("quality", "agreements", "disagreements", "unresolved", "would_change_if")
    )
    assert result["usage"] | {"seconds": 0} == {
        "calls": 6,
        "seconds": 0,
        "tokens_in": 600,
        "tokens_out": 120,
        "cost_usd": 0.02,
        "equivalent_usd": 0.02,
    }
    assert result["debate_log"][0]["cost_usd"] is None
    transcript = (world.runs / f"{result['id']}.md").read_text()
    assert all(turn["message"] in transcript for turn in result["debate_log"])
    assert stat.S_IMODE(world.run.stat().st_mode) == 0o700
    assert sorted(path.name for path in world.project.iterdir()) == ["plan.md"]


def test_the_ledger_is_in_every_later_prompt(world):
    result = world.json(REQUEST)
    assert [(each["id"], each["raised_by"], each["status"]) for each in result["objections"]] == [
        ("O1", "challenger", "open")
    ]
    assert "O1 (high, from Otter; open):" in world.prompt("r2/proposer")
    for turn in ("r2/challenger", "verdict/seated"):
        assert "O1 (high, from Otter; open, defended by Heron)" in world.prompt(turn)


def test_a_seats_prompt_starts_the_same_each_turn(world):
    world.debate(REQUEST, "--rounds", "3", "--context", "file=plan.md")
    second, third = world.prompt("r2/proposer"), world.prompt("r3/proposer")
    assert third.startswith(second.partition("## Ledger")[0])
    assert third.startswith(world.prompt("r1/proposer").partition("## Your task")[0])


def test_a_question_pauses_with_42_and_its_answer_reaches_the_debaters(world):
    world.script(ASKS)
    paused = world.debate(REQUEST, "--host", exit=42).out
    assert paused.startswith(f"Run: {world.run.name}\n")
    assert "\nIs p99 for jobs[0] under 50 ms?\n  - Yes\n  - No\n" in paused
    assert "## User input" not in world.prompt("r1/challenger")
    command = shlex.split(paused.splitlines()[-1].removeprefix("Next: "))[2:-1]
    done = world.debate(*command, "It's 80 ms, at $5 a day").out
    assert "## Verdict" in done
    assert done.endswith("State: done.\n")
    for turn in ("r2/proposer", "verdict/seated"):
        assert "It's 80 ms, at $5 a day" in world.prompt(turn).partition("## User input")[2]
    world.debate(*command, "Something else")
    assert len(world.calls()) == 6
    assert world.json("status")["questions"][0]["answer"] == "It's 80 ms, at $5 a day"


def test_questions_can_be_answered_one_by_one(world):
    world.script({"turn": "r1/proposer", "say": "[ASK_USER: How many?]\n[ASK_USER] How fast?"})
    run = world.json(REQUEST, exit=42)
    assert len(run["next"]) == 2
    assert "no question 7" in world.debate("answer", run["id"], "--question", "7", "x", exit=2).err
    assert "empty" in world.debate("answer", run["id"], " ", exit=2).err
    assert (
        len(world.json("answer", run["id"][:15], "--question", "2", "Very", exit=42)["next"]) == 1
    )
    result = world.json("answer", run["id"], "--file", "-", input="Three\r\nor four")
    assert [each["answer"] for each in result["questions"]] == ["Three\nor four", "Very"]


def test_at_most_five_questions_and_none_twice(world):
    many = "\n".join(f"[ASK_USER: Question {number} of <turn>?]" for number in range(3))
    world.script(
        {"turn": "r*", "say": f"[ASK_USER: How many USERS?]\n[ASK_USER: how many users]\n{many}"}
    )
    run = world.json(REQUEST, exit=42)
    world.debate("answer", run["id"], "nine", exit=42)
    questions = [each["question"] for each in world.json("answer", run["id"], "ten")["questions"]]
    assert len(questions) == len(set(questions)) == 5
    assert "cannot be asked" in world.prompt("r2/proposer")


def test_under_no_questions_the_debater_is_told_to_assume(world):
    world.script(ASKS)
    assert world.json(REQUEST, "--no-questions")["questions"] == []
    assert "ASK_USER" not in world.prompt("r1/proposer")
    assert "Assume the likeliest answer" in world.prompt("r2/challenger")


@pytest.mark.parametrize("format", REQUESTS)
def test_every_format_pauses_on_a_question(world, format):
    world.script({"times": 1, "say": "[ASK_USER: What is the budget?]"})
    run = world.json(*REQUESTS[format], exit=42)
    assert run["verdict"] is None
    assert world.json("answer", run["id"], "Forty euros")["state"] == "done"
    assert "Forty euros" in world.calls()[-1].prompt


def test_a_host_gets_one_line_a_turn_and_output_that_fits(world):
    long = {name: ["word " * 900] * 9 for name in ("agreements", "unresolved", "would_change_if")}
    world.script(
        {"turn": "r*", "say": "My position is clear enough. " + "More. " * 5000}, {"judge": long}
    )
    out = world.debate(REQUEST, "--host").out
    assert "round 1, codex (proposer): My position is clear enough.\n" in out
    assert len(out) < 25_000
    assert out.endswith("State: done.\n")


def test_a_long_paused_run_still_fits_a_host(world):
    world.script(
        {"turn": "r45/a", "say": "[ASK_USER: Well?]"}, {"say": "A long first sentence " * 20}
    )
    out = world.debate("claude and codex discuss caching", "--rounds", "50", "--host", exit=42).out
    assert len(out) < 10_000
    assert "\nWell?\n" in out


def test_a_worker_outlives_the_wait(world):
    world.script(
        {"turn": "r2/proposer", "before": "while not os.path.exists('go'): time.sleep(0.02)"}
    )
    running = world.json(REQUEST, "--background", exit=75)
    assert running["next"] == [f'python3 "{LAUNCHER[1]}" wait {running["id"]}']
    until(lambda: world.calls("r2/proposer"))
    assert world.json("status")["state"] == "running"
    assert "round 1" in world.debate("show").out.lower()
    world.debate("wait", "--wait", "0.1", exit=75)
    watcher = world.start("watch")
    world.write("go", "")
    assert world.json("wait")["state"] == "done"
    assert watcher.communicate()[0].count("This is the position") == 4


def test_effort_sets_each_tools_own_flag_and_alias(world):
    world.debate("claude vs gemini about x", "--effort", "low", "--judge", "codex")
    world.debate("claude:haiku vs codex about x", "--judge", "gemini")
    calls = [
        " ".join(call.argv)
        for call in world.calls()
        if call.turn[:2] == "r1" or call.turn == "verdict/seated"
    ]
    assert calls[0].endswith("--effort low --model sonnet")
    assert calls[1].endswith("-m flash")
    assert 'model_reasoning_effort="low"' in calls[2]
    assert calls[3].endswith("--effort medium --model haiku")
    assert " -m " not in calls[4]
    assert calls[5].endswith("-m pro")  # a judge gets at least high


@pytest.mark.parametrize("way", ["stdin", "argument", "file"])
def test_a_custom_command_takes_a_seat(world, way):
    world.install("mybot")
    world.configure({"tools": {"mybot": {"command": ["mybot", "--quiet"], "input": way}}})
    result = world.json("mybot vs mybot about caching")
    assert result["seats"][2]["tool"] == "mybot"
    call = world.calls()[0]
    assert "caching" in call.prompt
    assert (call.argv[0], call.env["DEBATE_RUN"], call.env["DEBATE_TURN"]) == (
        "--quiet",
        result["id"],
        "r1/proposer",
    )


def test_runs_go_where_they_are_told(world):
    world.env["AGENT_DEBATE_DIR"] = str(world.folder / "elsewhere")
    assert world.json(REQUEST)["transcript"].startswith(str(world.folder / "elsewhere"))
    world.script(ASKS)
    paused = world.json(REQUEST, "--runs-dir", "mine", exit=42)
    assert world.json(*shlex.split(paused["next"][0])[2:])["state"] == "done"


def test_agentsys_gets_its_state_file(world):
    world.debate(REQUEST, env=world.env | {"AI_STATE_DIR": ".opencode"})
    state = json.loads((world.project / ".opencode/debate/last-debate.json").read_text())
    assert (state["status"], state["rounds_completed"], state["verdict"]["winner"]) == (
        "completed",
        2,
        "codex",
    )
    assert set(state["exchanges"][0]) == {"round", "role", "tool", "response", "duration_ms"}
