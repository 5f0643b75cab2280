"""The command in a real terminal."""

import re
import shlex

import pexpect
import psutil
import pytest
from rig.world import LAUNCHER, REQUESTS, until


def terminal(world, *arguments, **env):
    env = world.env | {"TERM": "xterm-256color"} | env
    return pexpect.spawn(
        LAUNCHER[0],
        [*LAUNCHER[1:], *arguments],
        cwd=world.project,
        env=env,
        encoding="utf-8",
        dimensions=(40, 100),
    )


def converse(child, *steps):
    """Answers each prompt in turn, and returns all that was printed."""
    screen = ""
    for prompt, reply in steps:
        child.expect_exact(prompt)
        screen += child.before + prompt
        child.sendline(reply)
    screen += child.read()
    assert child.wait() == 0, screen
    return screen


def test_a_question_is_asked_in_place_and_chat_is_offered(world):
    world.script(
        {
            "turn": "r1/challenger",
            "say": "[/etc/hosts] <b>x</b> list[int] C:\\new\n[ASK_USER: How many? | Few | Many]",
        }
    )
    child = terminal(world, *REQUESTS["challenge"])
    screen = converse(
        child,
        ("Your answer", "2"),
        ("Chat about it", "gemini"),
        ("You: ", "Why so?"),
        ("You: ", ""),
    )
    assert "[/etc/hosts] <b>x</b> list[int] C:\\new" in screen
    assert "Answer: Many" in world.prompt("r2/proposer")
    assert "taken in chat1/challenger" in screen


def test_the_live_view_shows_the_speaker_its_file_and_its_words(world):
    streams = """
import json
def wait(name):
    while not os.path.exists(name): time.sleep(0.02)
reading = {"type": "tool_use", "tool_name": "read_file", "parameters": {"path": "src/cache.py"}}
print(json.dumps(reading), flush=True)
wait("one")
saying = {"type": "message", "role": "assistant", "content": "Streamed early.\\n"}
print(json.dumps(saying), flush=True)
wait("two")
"""
    world.script({"turn": "r2/challenger", "before": streams})
    child = terminal(world, *REQUESTS["challenge"], "--yes")
    child.expect(
        r"gemini \(challenger\).{0,30} s · round 2[^/]*read_file src/cache.py"
        r".*1 open objection.*300 tokens in"
    )
    world.write("one", "")
    child.expect_exact("Streamed early.")
    world.write("two", "")
    assert "Verdict" in converse(child)


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_plain_lines_where_colour_is_unwanted(world, env):
    screen = converse(terminal(world, *REQUESTS["challenge"], "--yes", **env))
    assert "## Verdict" in screen
    assert "\x1b" not in screen


@pytest.mark.parametrize(
    ("answers", "seated"),
    [
        ([""], "claude codex"),
        (["gemni", "3 codex"], "gemini codex"),
        (["1,2,3"], "claude codex gemini"),
    ],
)
def test_a_plain_request_shows_the_seats_and_asks_once(world, answers, seated):
    steps = [("Start?", answer) for answer in answers]
    screen = converse(terminal(world, "tabs or spaces"), *steps, ("Chat about it", ""))
    assert "claude (proposer), codex (challenger)" in screen.partition("Start?")[0]
    assert [seat["tool"] for seat in world.json("show")["seats"][:-1]] == seated.split()


def test_declining_starts_nothing(world):
    child = terminal(world, "tabs or spaces")
    child.expect_exact("Start?")
    child.sendline("n")
    assert "Nothing was started" in child.read()
    assert (child.wait(), world.runs.exists()) == (130, False)


def test_the_picker_takes_enter_and_prints_the_command_that_skips_it(world):
    steps = [
        ("Start?", "more"),
        ("Proposer [claude]", "gemni"),
        ("Did you mean", "3"),
        ("Challenger [codex]", ""),
        ("Model for gemini", "flash"),
    ]
    steps += [
        ("Model for codex", ""),
        ("Effort", "low"),
        ("Rounds [2]", "1"),
        ("Context", ""),
        ("Chat about it", ""),
    ]
    screen = converse(terminal(world, "it's caching"), *steps)
    again = world.json(*shlex.split(re.search(r"debate.py\" (run .*)", screen)[1]), "--dry-run")
    result = world.json("show")
    assert [(seat["tool"], seat["model"]) for seat in result["seats"][:2]] == [
        ("gemini", "flash"),
        ("codex", None),
    ]
    assert all(again[name] == result[name] for name in ("seats", "topic", "rounds", "effort"))


@pytest.mark.parametrize(
    "arguments",
    [["x", "--yes"], ["review", "plan.md", "--rounds", "1"], ["discuss x", "--rounds", "1"]],
)
def test_no_picker(world, arguments):
    steps = [] if "--yes" in arguments else [("Chat about it", "")]
    assert "Installed:" not in converse(terminal(world, *arguments), *steps)


def test_consensus_opens_an_editor_and_offers_more_messages(world):
    world.program("nano", "import sys; open(sys.argv[1], 'w').write('The page size\\n')")
    child = terminal(world, "--max-rounds", "2", "--tools", "claude,codex")
    converse(
        child,
        ("1. nano", ""),
        ("Your answer", "Think of phones"),
        ("Your answer", ""),
        ("Chat about it", ""),
    )
    result = world.json("show")
    assert (result["problem"], len(result["debate_log"])) == ("The page size", 7)
    assert [each["content"] for each in result["messages"] if each["agent"] == "user"] == [
        "Think of phones"
    ]
    assert "Think of phones" in world.prompt("m3/a")


def test_ctrl_c_at_a_question_keeps_the_run(world):
    world.script({"turn": "r1/challenger", "say": "[ASK_USER: How many?]"})
    child = terminal(world, *REQUESTS["challenge"])
    child.expect_exact("Your answer")
    # Python's input() misses a signal that falls between its prompt and the start of its wait.
    until(lambda: psutil.Process(child.pid).status() == psutil.STATUS_SLEEPING)
    child.sendintr()
    assert "State: cancelled" in child.read()
    assert child.wait() == 130
    world.debate("resume", exit=42)
    assert len(world.calls()) == 2
