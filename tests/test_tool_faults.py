"""A tool misbehaves, or its reply is awkward."""

import json
import re
import signal
import subprocess
import sys
import time

import pytest
from rig.replies import fill
from rig.world import REQUESTS, ROOT, until

REQUEST = REQUESTS["challenge"][0]
HANG = "time.sleep(120)"
GRANDCHILD = """
import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        log("children", pid=os.getpid())
        time.sleep(120)
    os._exit(0)
os.wait()
"""


def lines(*events):
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def said(text):
    return {"type": "item.completed", "item": {"type": "agent_message", "text": text}}


def claude_error(text, code="unknown"):
    return {
        "out": lines(
            {"type": "assistant", "error": code},
            {"type": "result", "subtype": "success", "is_error": True, "result": text},
        ),
        "exit": 1,
    }


DONE = {"type": "turn.completed", "usage": {}}


def failure(world, tool, rule, *flags):
    """The error of a run whose second turn follows `rule`. The first is kept for `resume`."""
    world.script({"turn": "r1/challenger"} | rule)
    result = world.json("caching", "--tools", f"codex,{tool}", *flags, exit=1)
    assert (result["state"], result["verdict"], len(result["debate_log"])) == ("failed", None, 1)
    assert " resume " in result["next"][0]
    assert not world.survivors()
    calls = len(world.calls("r1/challenger"))
    world.script()
    world.debate("resume")
    assert len(world.calls("r1/proposer")) == 1
    return result["error"] | {"calls": calls}


def test_our_own_open_stdin_hangs_nothing(world):
    with world.start(REQUEST, stdin=subprocess.PIPE) as process:
        assert process.wait(30) == 0


@pytest.mark.parametrize(
    ("tool", "rule", "words"),
    [
        ("gemini", {"out": "Do you trust this folder? [y/N] "}, "trust this folder"),
        (
            "claude",
            {"err": "Please visit https://example.invalid/oauth to log in\n"},
            "not signed in",
        ),
    ],
)
def test_a_tool_that_waits_for_a_person_fails_early(world, tool, rule, words):
    assert words in failure(world, tool, rule | {"after": HANG})["message"]


def test_a_healthy_tool_that_logs_its_sign_in_is_left_to_think(world):
    logs = "os.write(2, b'Authenticating with https://example.invalid\\n'); time.sleep(4.5)"
    world.script({"turn": "r1/proposer", "before": logs})
    assert world.json(REQUEST)["state"] == "done"


def test_the_deadline_ends_a_whole_tree_that_ignores_sigterm(world):
    error = failure(world, "gemini", {"before": GRANDCHILD + HANG}, "--timeout", "3")
    assert (error["kind"], error["calls"]) == ("timeout", 1)
    assert "--timeout" in error["message"]
    assert world.logged("children")


@pytest.mark.parametrize(
    "rule", [{"after": HANG}, {"before": GRANDCHILD}], ids=["never exits", "leaves a grandchild"]
)
def test_a_reply_is_kept_whatever_lingers(world, rule):
    world.script({"turn": "r1/proposer"} | rule)
    assert len(world.json(REQUEST)["debate_log"]) == 4
    until(lambda: not world.survivors(), 2)


def test_a_slow_healthy_tool_finishes_with_a_heartbeat(world):
    world.script({"turn": "r1/proposer", "before": "time.sleep(62)"})
    # The minute of silence began just before the call did.
    heartbeat = r"Still running: waiting on codex \(proposer\) for (\d\d s|1 min)"
    assert re.search(heartbeat, world.debate(REQUEST, "--host").out)


@pytest.mark.parametrize(
    ("tool", "out"),
    [
        ("claude", ""),
        ("claude", lines({"type": "result", "subtype": "success", "result": " "})),
        (
            "claude",
            lines({"type": "result", "subtype": "success", "is_error": True, "result": "Oops"}),
        ),
        (
            "codex",
            lines(
                said("Let me look."),
                {"type": "item.completed", "item": {"type": "command_execution"}},
                DONE,
            ),
        ),
        ("codex", lines(said("Half of it"))),
        (
            "gemini",
            lines(
                {"type": "message", "role": "assistant", "content": "Let me look."},
                {"type": "tool_use"},
                {"type": "result", "status": "success"},
            ),
        ),
        (
            "gemini",
            lines(
                {"type": "message", "role": "assistant", "content": "Text"},
                {"type": "result", "status": "error"},
            ),
        ),
        ("gemini", "Plain text where events should be"),
        (
            "opencode",
            lines(
                {"type": "text", "part": {"text": "Let me look."}},
                {"type": "step_finish", "part": {"reason": "tool-calls"}},
            ),
        ),
        (
            "copilot",
            lines(
                {"type": "assistant.message", "data": {"content": "Hm", "toolRequests": [1]}},
                {"type": "result"},
            ),
        ),
        ("agy", lines({"event": "result", "result": {"status": "ERROR", "response": "Oops"}})),
        ("codex", lines(said("\x1b[0m"), DONE)),
    ],
)
def test_exit_0_without_a_whole_reply_is_a_failed_turn(world, tool, out):
    world.install(tool)
    assert failure(world, tool, {"out": out})["calls"] == 1


@pytest.mark.parametrize(
    ("tool", "rule", "kind", "words"),
    [
        ("gemini", {"exit": 42, "err": "No input"}, "other", "exit status 42"),
        ("gemini", {"exit": 41, "err": "Set one up"}, "login", 'Run "gemini" once'),
        ("gemini", {"exit": 1, "err": "IneligibleTierError: no"}, "login", "--replace gemini=agy"),
        (
            "gemini",
            {"exit": 1, "err": "Unknown argument: policy"},
            "option",
            "Unknown argument: policy",
        ),
        ("claude", claude_error("Not logged in", "authentication_failed"), "login", "sign in"),
        (
            "claude",
            claude_error("You've hit your 5-hour limit · resets 3pm"),
            "quota",
            "resets 3pm",
        ),
        ("claude", claude_error("Prompt is too long"), "too_large", "less context"),
        (
            "claude:gone",
            claude_error("There's an issue", "model_not_found"),
            "model",
            "tools.claude.model",
        ),
        (
            "codex",
            {
                "exit": 1,
                "out": lines(
                    {
                        "type": "turn.failed",
                        "error": {"message": "You’ve hit your usage limit. Try again at 9:00."},
                    }
                ),
            },
            "quota",
            "9:00",
        ),
        ("codex", {"before": "os.kill(os.getpid(), 9)"}, "other", "signal 9"),
        ("codex", {"before": "while True: sys.stdout.write('y' * 65536)"}, "other", "2.0 MB"),
        (
            "codex",
            {"before": "while True: sys.stderr.write('y' * 65535 + '\\n')"},
            "other",
            "2.0 MB",
        ),
    ],
)
def test_a_lasting_error_is_named_and_not_retried(world, tool, rule, kind, words):
    error = failure(world, tool, rule)
    assert (error["kind"], error["calls"]) == (kind, 1)
    assert words in error["message"]


def test_the_reply_limit_can_be_changed(world):
    world.configure("limits: {reply: 1 KB}")
    assert "limits.reply" in failure(world, "gemini", {"say": "x" * 2000})["message"]


@pytest.mark.parametrize(
    ("text", "times"), [("Repeated 529 Overloaded", 2), ("API Error: Connection refused", 6)]
)
def test_a_passing_error_is_retried_with_back_off(world, text, times):
    world.configure({"retry": {"delay": 0.01}})
    world.script({"turn": "r1/proposer", "times": times} | claude_error(text))
    assert world.json("claude vs codex about x")["usage"]["calls"] == 6 + times
    assert [event["retry_in"] for event in world.events("attempt")][:2] == [0.01, 0.02]


def test_a_tools_own_retries_are_counted_in(world):
    retried = "".join(f"Attempt {number} failed with status 503\n" for number in range(10))
    assert failure(world, "gemini", {"exit": 1, "err": retried})["calls"] == 1


@pytest.mark.parametrize(
    ("tool", "word", "complaint"),
    [
        ("claude", "--effort", "error: unknown option '--effort'"),
        (
            "codex",
            "unbounded_connection_retries",
            "Error: Unknown feature flag: unbounded_connection_retries",
        ),
        ("codex", "agents.enabled=false", "unknown configuration field `agents`"),
        ("gemini", "flash", "models/flash is not found"),
        ("gemini", "flash", "Quota exceeded for metric: requests, limit: 0, model: flash"),
        ("agy", "--effort", "invalid model selection: --model m conflicts with --effort=low"),
        (
            "copilot",
            "--reasoning-effort",
            "Model m does not support reasoning effort configuration",
        ),
    ],
)
def test_a_refused_optional_flag_or_alias_is_dropped(world, tool, word, complaint):
    world.install(tool)
    world.script({"tool": tool, "before": f"if {word!r} in sys.argv: sys.exit({complaint!r})"})
    result = world.json("x", "--tools", f"{tool},{tool}", "--effort", "low")
    assert any("so it ran without it" in warning for warning in result["warnings"])
    assert len(world.calls()) == 6


def test_extra_arguments_are_sent_once_or_refused(world):
    world.configure(
        {"tools": {"codex": {"args": ["--json", "--sandbox=read-only", "--oss", "-m", "mini"]}}}
    )
    world.debate(REQUEST)
    argv = world.calls()[0].argv
    assert (argv.count("--json"), argv.count("read-only"), argv[-4:]) == (
        1,
        1,
        ["-m", "mini", "--oss", "-"],
    )
    for args in (["-s", "workspace-write"], ["--full-auto"], ["-c", "approval_policy=on-request"]):
        world.configure({"tools": {"codex": {"args": args}}})
        assert "tools.codex.args" in world.debate(REQUEST, exit=2).err


def test_a_child_gets_its_own_sign_in_and_no_other_vendors_key(world):
    given = [
        "CLAUDE_CODE_OAUTH_TOKEN",
        "ANTHROPIC_API_KEY",
        "OPENAI_API_KEY",
        "GEMINI_API_KEY",
        "CLAUDECODE",
        "CLAUDE_CODE_USE_BEDROCK",
    ]
    world.debate(
        "claude vs codex about x", "--judge", "gemini", env=world.env | dict.fromkeys(given, "1")
    )
    assert {
        call.tool: [name for name in given[:5] if name in call.env] for call in world.calls()
    } == {
        "claude": given[:2],
        "codex": ["OPENAI_API_KEY"],
        "gemini": ["GEMINI_API_KEY"],
    }
    assert "CLAUDE_CODE_USE_BEDROCK" in world.calls()[0].env


def test_a_sandbox_that_cannot_start_is_reported_and_never_loosened(world):
    broken = {
        "type": "command_execution",
        "exit_code": 1,
        "aggregated_output": "bwrap: No permissions to create a namespace",
    }
    world.script(
        {
            "tool": "codex",
            "out": lines({"type": "item.completed", "item": broken}, said("I guess."), DONE),
        }
    )
    assert "so it read no file" in world.debate(REQUEST).out
    assert all("read-only" in call.argv for call in world.calls() if call.tool == "codex")


def test_an_awkward_but_good_reply_arrives_whole(world):
    text = "The rate limiter gave error 429, not logged in.\u2028" + "x" * 300_000
    noise = "Warning: update available\n\udcff\n" + lines(
        {"type": "new_kind"}, {"type": "item.completed", "item": 7}
    )
    world.script(
        {"turn": "r1/proposer", "out": noise + lines(said(f"\x1b[31m{text}\x1b]0;title\x07"), DONE)}
    )
    assert world.json(REQUEST)["debate_log"][0]["message"] == text
    assert "\x1b" not in world.prompt("r1/challenger")


def test_one_of_two_parallel_turns_fails(world):
    waits = "while not os.path.exists('go'): time.sleep(0.02)"
    world.script(
        {"turn": "opening/analytical", "exit": 1, "err": "boom"},
        {"turn": "opening/ethical", "before": waits},
    )
    with world.start(*REQUESTS["personas"]) as process:
        assert "boom" in process.stderr.readline()
        world.write("go", "")
        process.communicate()
    world.script()
    world.debate("resume")
    assert len(world.calls("opening/ethical")) == 1
    assert "position taken" not in world.prompt("opening/analytical")


def test_the_next_candidate_judges_when_our_own_pick_cannot(world):
    world.script({"tool": "claude"} | claude_error("Not logged in"))
    result = world.json(REQUEST)
    assert result["seats"][2]["tool"] == "codex"
    assert "claude could not judge, so codex took the seat" in world.debate("show").out
    world.debate(REQUEST, "--judge", "claude", exit=1)
    world.script({"turn": "verdict/*", "exit": 1})
    assert world.json(REQUEST, exit=1)["verdict"] is None
    world.script({"tool": "gemini", "exit": 1})
    world.debate("resume")


def ruling(world, **fields):
    world.debate(REQUEST, "--effort", "low")
    schema = json.loads(world.prompt("verdict/seated").rpartition("```json")[2].strip("`\n"))
    (world.fake / "calls.jsonl").unlink()
    return schema, fill(schema, **fields)


def test_a_judges_json_is_read_tolerantly(world):
    _, data = ruling(
        world, confidence="0.7", winner="otter", explanation='Use ```json\n{"a": 1}\n``` here.'
    )
    earlier = lines(said(json.dumps(data | {"winner": "Heron"})))
    last = said(f'Thinking {{of}} {{"it}}.\n```json\n{json.dumps(data)}\n```\nThat is all.')
    world.script({"turn": "verdict/*", "out": earlier + lines(last, DONE)})
    result = world.json(REQUEST, "--effort", "low", "--judge", "codex")
    assert (result["verdict"]["winner"], result["confidence"], result["reasoning"]) == (
        "challenger",
        0.7,
        data["explanation"],
    )


@pytest.mark.parametrize(
    "vice", ["no winner", "two verdicts", "the schema", "prose", "blank", "too sure"]
)
def test_a_bad_ruling_gets_one_repair_and_is_never_defaulted(world, vice):
    schema, data = ruling(world)
    replies = {
        "no winner": [data | {"winner": "tie"}],
        "two verdicts": [data, data | {"winner": "Otter"}],
        "the schema": [schema],
        "prose": ["Heron wins."],
        "blank": [data | {"recommendation": " "}],
        "too sure": [data | {"confidence": 85}],
    }
    bad = {"turn": "verdict/*", "say": lines(*replies[vice])}
    world.script(bad)
    assert world.json(REQUEST, "--effort", "low", exit=1)["error"]["kind"] == "invalid"
    assert len(world.calls("verdict/seated")) == 2
    world.script(bad | {"times": 1})
    assert world.json("resume")["verdict"]["winner"] == "proposer"
    assert "could not be used" in world.prompt("verdict/seated")


def test_secrets_reach_neither_screen_nor_disk_nor_the_other_vendor(world):
    shaped, ours = "sk-ant-api03-" + "Qx7" * 15, "plain-value-of-our-own-key"
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    both = f"{shaped} and {ours}"
    world.env["MY_SERVICE_TOKEN"] = ours
    world.write(
        "notes.md",
        f"{both}\n-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----\nLast line",
    )
    world.script(
        {
            "turn": "r1/challenger",
            "say": f'Twenty letters first: {both}\nnotes.md:1-5 "Last line"\n[ASK_USER: Which?]',
            "after": "time.sleep(0.3)",
        },
        {"turn": "r2/proposer", "exit": 1, "err": f"Bad request: {both}"},
    )
    output = world.debate(f"{REQUEST} {both}", "--context", "file=notes.md", exit=42).all
    assert "context (notes.md) was changed" in output
    output += world.debate("answer", world.run.name, both, exit=1).all
    saved = "".join(path.read_text() for path in world.runs.rglob("*") if path.is_file())
    everything = output + saved + "".join(call.prompt for call in world.calls())
    assert not [secret for secret in (shaped[-20:], ours, body) if secret in everything]
    assert world.json("status")["citations"][0]["status"] == "found"


def test_time_asleep_counts_toward_no_deadline(world):
    world.script(
        {"turn": "r1/proposer", "before": "while not os.path.exists('go'): time.sleep(0.02)"}
    )
    with world.start(REQUEST, "--timeout", "3") as process:
        until(world.calls)
        process.send_signal(signal.SIGSTOP)
        time.sleep(4)
        process.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        world.write("go", "")
        process.communicate()
    assert process.returncode == 0


@pytest.mark.parametrize(
    "content", [b"", b"[]", b'{"mcp": 1, "mcpServers": null}', b"{ // cut", b"\xff\xfe"]
)
def test_a_tools_own_broken_settings_are_left_for_it_to_report(world, content):
    world.install("opencode", "copilot")
    for name in (
        ".config/opencode/opencode.json",
        ".copilot/mcp-config.json",
        ".codex/config.toml",
    ):
        world.write(world.home / name, content)
    assert (
        world.json("opencode vs copilot about x", "--judge", "codex", "--rounds", "1")["state"]
        == "done"
    )


@pytest.mark.parametrize(
    "command", [[REQUEST], ["chat", "codex", "Why?"], ["doctor", "--live"]], ids=" ".join
)
def test_a_kill_9_of_any_command_ends_its_tools_and_removes_their_files(world, command):
    if command[0] == "chat":
        world.debate(REQUEST, "--rounds", "1")
    stalls = f"if 'DEBATE_RUN' in os.environ: exec({GRANDCHILD + HANG!r})"
    world.script({"tool": "codex", "before": stalls})
    with world.start(*command) as process:
        until(lambda: world.logged("children"))
        process.kill()
    until(lambda: not world.survivors())
    until(lambda: not list(world.tmp.iterdir()))


def test_a_fault_in_psutil_while_cleaning_up_costs_no_verdict(world):
    program = f"""
import psutil, runpy
def broken(*arguments, **options):
    raise SystemError("returned a result with an exception set")
psutil.Process.environ = psutil.Process.children = broken
runpy.run_path({str(ROOT / "scripts/debate.py")!r}, run_name="__main__")
"""
    world.script({"turn": "r1/proposer", "after": HANG})
    command = [sys.executable, "-c", program, REQUEST, "--json"]
    output = subprocess.check_output(command, cwd=world.project, env=world.env)
    assert json.loads(output)["verdict"]["winner"] == "proposer"
    assert not world.survivors()
