"""The plan gate, as its host calls it: the command of hooks.json, with an event on its input."""

import json
import signal
import subprocess
import sys

import pytest
from rig.world import PLAN, ROOT, until

BLOCKED = {
    "turn": "final*",
    "judge": {"outcome": "BLOCKED", "actions": [{"priority": "high", "action": "Add a way back"}]},
}
HANGS = {"before": "time.sleep(600)"}


def event(world, prompt="p1", **changes):
    fields = {"session_id": "s1", "prompt_id": prompt, "cwd": str(world.project)}
    fields |= {"tool_name": "ExitPlanMode", "tool_input": {"plan": PLAN}}
    return json.dumps(fields | changes)


def hook(world, input=None, **options):
    """The reason of a denial, or None. The hook starts outside the project, and must exit 0."""
    input = event(world) if input is None else input
    out = world.debate("gate", "--hook", input=input, cwd=world.home, **options).out
    if not out:
        return None
    decision = json.loads(out)["hookSpecificOutput"]
    assert (decision["hookEventName"], decision["permissionDecision"]) == ("PreToolUse", "deny")
    return decision["permissionDecisionReason"]


@pytest.fixture
def gated(world):
    (world.home / ".config/rebuttal").mkdir(parents=True)
    (world.home / ".config/rebuttal/gate.on").touch()
    world.script(BLOCKED)
    return world


def test_a_plan_goes_back_once_for_each_prompt_and_only_while_the_gate_is_on(world):
    world.script(BLOCKED)
    world.configure({"review": {"strategist_rounds": 4, "critic_rounds": 4}})
    assert "is off" in world.debate("gate").out
    assert "would not see --config" in world.debate("gate", "on", "--config", "plan.md", exit=2).err
    assert "at most 13 calls" in world.debate("gate", "on").out

    reason = hook(world)
    assert "The outcome is BLOCKED" in reason
    assert "Actions:\n- high: Add a way back" in reason
    assert "There is no rollback" in world.calls()[0].prompt
    assert world.calls()[0].cwd == str(world.project)
    calls = len(world.calls())
    assert calls <= 13
    assert hook(world, event(world, tool_input={"plan": "A better plan"})) is None
    assert len(world.calls()) == calls
    assert f"went back to the model. Run: {world.run.name}" in world.debate("gate", "status").out

    world.script({"turn": "final*", "judge": {"outcome": "APPROVED"}})
    assert hook(world, event(world, "p2")) is None
    assert len(world.calls()) == 2 * calls

    assert world.json("gate", "off")["gate"] == "off"
    assert hook(world, event(world, "p3")) is None
    assert len(world.calls()) == 2 * calls


def test_while_it_is_off_the_hook_needs_and_writes_nothing_whatever_the_project_says(world):
    world.write(".debate.yaml", "gate: true\n")
    world.write(".config/rebuttal/gate.on", "")
    world.program(
        "python3",
        f"import os, sys\nos.execv({sys.executable!r}, [{sys.executable!r}, '-S', *sys.argv[1:]])",
    )
    (entry,) = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["PreToolUse"]
    command = entry["hooks"][0]["command"]
    env = world.env | {"XDG_CACHE_HOME": str(world.home / "cache"), "CLAUDE_PLUGIN_ROOT": str(ROOT)}
    options = {"shell": True, "cwd": world.project, "capture_output": True, "text": True}

    done = subprocess.run(command, input=event(world), env=env, **options)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not list(world.home.iterdir())

    # Python exits 2 for a script that is gone, which the host would take for a denial.
    switched_on = world.env | {"XDG_CONFIG_HOME": str(world.project / ".config")}
    done = subprocess.run(command, env=switched_on, **options)
    assert (done.returncode, "can't open file" in done.stderr) == (0, True)


def test_it_keeps_to_the_configs_budget_seats_and_allow(gated):
    gated.configure({"max_calls": 6, "gate": {"tools": ["codex", "claude"]}})
    gated.write(".debate.yaml", "allow: [claude, codex]\ngate: {tools: [gemini], timeout: 1500}\n")
    assert "BLOCKED" in hook(gated)
    assert len(gated.calls()) <= 6
    assert {call.tool for call in gated.calls()} == {"claude", "codex"}


def test_what_is_not_for_the_gate_costs_nothing(gated):
    assert hook(gated, env=gated.env | {"DEBATE_RUN": "a-run"}) is None
    assert hook(gated, event(gated, tool_name="Bash")) is None
    assert hook(gated, event(gated, tool_input={})) is None
    assert hook(gated, "not JSON") is None
    gated.configure({"gate": False})
    assert hook(gated) is None
    assert not gated.calls()


def test_a_fault_lets_the_plan_pass_is_not_tried_again_and_shows_in_the_status(gated):
    gated.script({"err": "You have hit your usage limit", "exit": 1})
    assert hook(gated) is None
    calls = len(gated.calls())
    assert hook(gated) is None
    assert len(gated.calls()) == calls > 0
    assert "usage limit" in gated.json("gate")["last"]

    gated.configure("rounds: [")
    assert hook(gated, event(gated, "p2")) is None
    assert "plans will pass unreviewed here" in gated.debate("gate").out


def test_a_launcher_that_cannot_install_lets_the_plan_pass(gated):
    command = [sys.executable, "-S", ROOT / "scripts/debate.py", "gate", "--hook"]
    env = gated.env | {"XDG_CACHE_HOME": str(gated.write("a-file", ""))}
    done = subprocess.run(command, input=event(gated), env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Cannot install" in done.stderr


def test_past_its_time_the_review_is_cancelled_and_the_plan_passes(gated):
    gated.script(HANGS)
    gated.configure({"gate": {"timeout": 2}})
    assert hook(gated) is None
    assert gated.events()[-1]["type"] == "cancelled"
    assert not gated.survivors()
    assert "gate.timeout" in gated.json("gate")["last"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_a_host_that_ends_the_hook_leaves_nothing_spending(gated, ending):
    gated.script(HANGS)
    with gated.start("gate", "--hook", stdin=subprocess.PIPE) as process:
        process.stdin.write(event(gated))
        process.stdin.close()
        until(lambda: len(gated.calls()) == 2)
        process.send_signal(ending)
        assert process.stdout.read() == ""
    until(lambda: not gated.survivors())
    assert len(gated.calls()) == 2
