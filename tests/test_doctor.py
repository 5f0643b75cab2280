"""Doctor, and the run itself, say beforehand what can be known beforehand."""

import json

import pytest
from rig.world import until

KEY = "sk-ant-api03-made-up-for-this-test-0123456789"
REQUEST = ("claude vs codex about x", "--rounds", "1", "--effort", "low")
LOGINS = {
    "ANTHROPIC_API_KEY": (".claude.json", {"oauthAccount": {"displayName": "x"}}),
    "CODEX_API_KEY": (".codex/auth.json", {"tokens": {"access_token": "made-up"}}),
}


def row_of(world, tool, *flags, exit=0):
    (row,) = [
        each for each in world.json("doctor", *flags, exit=exit)["tools"] if each["name"] == tool
    ]
    return row


def at_version(world, tool, version, help=None):
    (world.fake / f"{tool}.version").write_text(version)
    if help:
        (world.fake / f"{tool}.help").write_text(help)


@pytest.mark.parametrize(
    ("tool", "printed", "least"),
    [
        ("claude", "2.1.99 (Claude Code)", "2.1.169"),
        ("codex", "codex-cli 0.144.0-alpha.2", "0.145.0"),
        ("gemini", "(node:7) Node.js 20.1.0 is deprecated\n0.9.0", "0.39.1"),
    ],
)
def test_a_version_that_is_too_old_is_not_ready(world, tool, printed, least):
    at_version(world, tool, printed)
    row = row_of(world, tool, exit=None)
    assert not row["ready"]
    assert f"Upgrade {tool} to {least} or newer" in row["fixes"][-1]


def test_a_new_version_that_has_lost_one_of_our_guards_is_not_ready(world):
    flags = "--help -p --output-format --verbose --setting-sources --strict-mcp-config --tools"
    at_version(world, "claude", "2.5.0", f"{flags} --disallowedTools --permission-mode")
    row = row_of(world, "claude")
    assert not row["ready"]
    assert "too new for our flags (its help lacks --safe-mode)" in row["fixes"][0]
    world.script({"tool": "claude", "exit": 1, "err": "error: unknown option '--safe-mode'"})
    error = world.json(*REQUEST, exit=1)["error"]
    assert error["kind"] == "version"
    assert "go back to claude 2.1.358" in error["message"]


def test_a_new_major_version_is_pointed_out(world):
    at_version(world, "claude", "3.0.0")
    assert "may be too new" in row_of(world, "claude")["fixes"][0]


@pytest.mark.parametrize("variable", LOGINS)
def test_a_run_warns_before_its_first_call_of_a_key_that_displaces_a_subscription(world, variable):
    warning = f"{variable} is set, so"
    world.env[variable] = KEY
    assert warning not in world.debate(*REQUEST, "--dry-run").all
    file, login = LOGINS[variable]
    world.write(world.home / file, json.dumps(login))
    assert warning in world.debate(*REQUEST, "--dry-run").all
    world.script({"before": "time.sleep(120)"})
    with world.start(*REQUEST) as process:
        try:
            until(world.calls)
        finally:
            process.terminate()
        assert warning in "".join(process.communicate())


def test_a_key_that_is_new_when_a_run_resumes_is_warned_of(world):
    world.script({"exit": 1})
    world.debate(*REQUEST, exit=1)
    world.script()
    world.env |= {"ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_OAUTH_TOKEN": "made-up"}
    assert "bills that key" in world.debate("resume").all


def test_a_key_that_the_user_declined_is_not_sent(world):
    world.env["ANTHROPIC_API_KEY"] = KEY
    answers = {"approved": [], "rejected": [KEY[-20:]]}
    world.write(world.home / ".claude.json", json.dumps({"customApiKeyResponses": answers}))
    world.debate(*REQUEST)
    assert "declined" in row_of(world, "claude")["fixes"][0]
    assert not [call for call in world.calls() if call.tool == "claude" and KEY in str(call.env)]


@pytest.mark.parametrize("variable", [None, "ANTHROPIC_API_KEY", "CLAUDE_CODE_USE_BEDROCK"])
def test_only_a_subscriptions_cost_is_called_an_equivalent(world, variable):
    if variable:
        world.env[variable] = "1"
    cost = "known cost $0.02" if variable else "$0.02 API equivalent, on a subscription"
    assert cost in world.debate(*REQUEST).out
    usage = world.json("status")["usage"]
    assert (usage["cost_usd"], usage["equivalent_usd"]) == (0.02, 0 if variable else 0.02)


def test_live_asks_the_judges_tool_for_a_ruling_under_the_real_schema(world):
    world.configure({"judge": "codex"})
    world.debate("claude vs gemini about x", "--rounds", "1", "--effort", "low")
    schema = world.calls()[-1].prompt.rpartition("```json")[2]
    (world.fake / "calls.jsonl").unlink()
    report = world.json("doctor", "--live")
    (ruling,) = [call for call in world.calls() if "--output-schema" in call.argv]
    assert ruling.prompt.rpartition("```json")[2] == schema
    assert report["ruling"] == {"tool": "codex", "ok": True}


def test_live_reports_a_judge_that_answers_but_cannot_rule(world):
    world.configure({"judge": "codex"})
    world.script({"tool": "codex", "say": "ready"})
    report = world.json("doctor", "--live", exit=2)
    assert report["ruling"] == {"tool": "codex", "ok": False}
    assert "codex gave no valid result" in report["problems"][0]
