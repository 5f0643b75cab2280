"""The run is disturbed, and goes on."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from rig.world import REQUESTS, ROOT, until

REQUEST = REQUESTS["challenge"][0]
STALLS = {
    "turn": "r2/proposer",
    "times": 1,
    "before": "import signal; signal.signal(15, signal.SIG_IGN); time.sleep(120)",
}


def stalled(world, *flags):
    world.script(STALLS)
    process = world.start(REQUEST, *flags)
    until(lambda: world.calls("r2/proposer"))
    return process


def finishes_without_repeats(world):
    assert world.json("resume")["state"] == "done"
    assert [call.turn for call in world.calls()][:5] == [
        "r1/proposer",
        "r1/challenger",
        "r2/proposer",
        "r2/proposer",
        "r2/challenger",
    ]
    assert not world.survivors()
    assert not list(world.tmp.iterdir())


@pytest.mark.parametrize("flags", [[], ["--wait", "60"]], ids=["foreground", "worker"])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, "cancel"])
def test_a_signal_or_cancel_ends_every_child_and_the_run_resumes(world, how, flags):
    process = stalled(world, *flags)
    if how == "cancel":
        world.debate("cancel")
    else:
        process.send_signal(how)
    until(lambda: not world.survivors(), 2)
    out, err = process.communicate()
    assert (process.returncode, err) == (130, "")
    assert "State: cancelled" in out
    finishes_without_repeats(world)


def test_after_kill_9_resume_ends_strays_and_repeats_only_the_turn_in_flight(world):
    process = stalled(world)
    for child in psutil.Process(process.pid).children():
        if "watcher" in child.cmdline():  # it would end the tool before resume could
            child.kill()
    process.kill()
    process.communicate()
    assert world.json("status")["state"] == world.json("list")["runs"][0]["state"] == "interrupted"
    world.debate("wait", exit=1)
    assert world.survivors()
    assert list(world.tmp.iterdir())
    finishes_without_repeats(world)


def test_a_kill_9_just_after_the_verdict_leaves_nothing_behind(world):
    world.program("killer", "import os\nos.kill(os.getppid(), 9)\n")
    world.configure({"notification": {"enabled": True, "command": ["killer"]}})
    leaves = "if not os.fork(): os.setsid(); log('children', pid=os.getpid()); time.sleep(120); os._exit(0)"
    world.script({"turn": "r1/proposer", "before": leaves + "\ntime.sleep(0.2)"})
    world.debate(REQUEST, exit=-signal.SIGKILL)
    assert world.json("status")["state"] == "done"
    until(lambda: not world.survivors(), 2)
    assert not list(world.tmp.iterdir())


def test_a_signal_while_the_event_loop_closes_is_harmless():
    program = """
import asyncio, signal
from rebuttal.cli.event_loop import run_cancellably

async def work():
    loop = asyncio.get_running_loop()
    close = loop._close_self_pipe
    loop._close_self_pipe = lambda: (close(), signal.raise_signal(signal.SIGTERM))
    return "finished"

print(run_cancellably(work()))
"""
    done = subprocess.run(
        [sys.executable, "-Bc", program], cwd=ROOT / "scripts", capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("finished\n", "")


def test_resuming_a_copy_leaves_the_live_original_alone(world):
    process = stalled(world)
    copy = shutil.copytree(original := world.run, world.folder / "another machine/run")
    assert world.json("resume", copy)["transcript"] == f"{copy}.md"
    assert world.survivors()
    assert list(world.tmp.iterdir())
    world.debate("cancel", original)
    process.communicate()


def test_a_full_disk_gives_a_clear_error_and_every_earlier_turn_opens(world):
    world.script({"turn": "r*", "say": "word " * 2000})
    world.debate(REQUEST, "--dry-run")  # so that the bytecode is written first

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    output = world.debate(
        "codex vs claude about x",
        exit=1,
        preexec_fn=small_files,
        env=world.env | {"FAKE_BRIEF": "1"},
    )
    assert "Make room" in output.err
    assert len(world.json("status")["debate_log"]) == 1
    assert len(world.json("resume")["debate_log"]) == 4


def test_a_transcript_that_cannot_be_written_is_only_a_warning(world):
    world.script({"turn": "r1/proposer", "say": "[ASK_USER: Well?]"})
    run = world.json(REQUEST, exit=42)
    os.remove(run["transcript"])
    os.mkdir(run["transcript"])
    assert any(
        "could not be updated" in each
        for each in world.json("answer", run["id"], "Yes")["warnings"]
    )


def test_a_closed_pipe_does_not_end_a_paid_debate(world):
    with world.start(REQUEST) as process:
        process.stdout.close()
        assert "Traceback" not in process.stderr.read()
    assert world.json("status")["state"] == "done"


def test_twenty_runs_at_once_are_separate(world):
    processes = [
        world.start(REQUEST, "--json", "--rounds", "1", "--effort", "low") for _ in range(20)
    ]
    assert len({json.loads(process.communicate()[0])["id"] for process in processes}) == 20
    assert len(world.calls()) == 60


@pytest.mark.parametrize("flags", [[], ["--host"]])
@pytest.mark.parametrize("command", ["resume", "answer"])
def test_given_twice_at_once_nothing_is_paid_twice(world, command, flags):
    first = {"exit": 1} if command == "resume" else {"say": "[ASK_USER: Well?]"}
    world.script(
        {"turn": "r1/challenger", "times": 1} | first, {"turn": "r2/*", "before": "time.sleep(1.5)"}
    )
    run = world.json(REQUEST, exit=None)
    more = ["--question", "1", "Yes"] * (command == "answer")
    processes = [world.start(command, run["id"], *more, *flags) for _ in range(2)]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert len(world.calls()) == 6 + (command == "resume")


def test_the_time_out_and_the_prompts_may_change_before_resume(world):
    world.script({"turn": "r2/proposer", "before": "time.sleep(4)"})
    world.debate(REQUEST, "--timeout", "2.5", exit=1)
    world.write(".debate-prompts/challenge/proposer.j2", "New words.")
    world.debate("resume")
    assert world.prompt("r2/proposer") == "New words.\n"
    assert len(world.calls("r1/proposer")) == 1


def test_a_debater_cannot_start_a_debate(world):
    for arguments in ([REQUEST], ["status"], ["trust"]):
        assert (
            "DEBATE_RUN"
            in world.debate(*arguments, exit=2, env=world.env | {"DEBATE_RUN": "x"}).err
        )
    world.debate("doctor", env=world.env | {"DEBATE_RUN": "x"})


def test_a_hosts_sandbox_is_refused_at_once(world):
    output = world.debate(REQUEST, exit=2, env=world.env | {"CODEX_SANDBOX_NETWORK_DISABLED": "1"})
    assert "outside the sandbox" in output.err
    assert not world.runs.exists()


def test_replace_gives_a_dead_tools_remaining_turns_to_another(world):
    world.script({"tool": "gemini", "turn": "r2/*", "exit": 1})
    world.debate(REQUEST, exit=1)
    assert "Seated:" in world.debate("resume", "--replace", "copilot=claude", exit=2).err
    assert "not installed" in world.debate("resume", "--replace", "gemini=copilot", exit=2).err
    result = world.json("resume", "--replace", "gemini=claude:opus")
    assert [turn["tool"] for turn in result["debate_log"]] == ["codex", "gemini", "codex", "claude"]
    assert not result["partial"]
    assert "claude:opus replaced gemini" in world.debate("show").out


@pytest.mark.parametrize(
    ("format", "failing", "turns"),
    [
        ("challenge", "r1/challenger", 1),
        ("challenge", "r2/challenger", 3),
        ("dialogue", "r2/a", 2),
        ("consensus", "m3/a", 2),
        ("personas", "rebuttal1/ethical", 3),
        ("review", "critique0/critic2", 1),
        ("review", "defence1/winner", 5),
        ("panel", "critique1/b", 5),
    ],
)
def test_judge_now_rules_on_what_exists(world, format, failing, turns):
    world.script({"turn": failing, "exit": 1})
    world.debate(*REQUESTS[format], exit=1)
    result = world.json("resume", "--judge-now")
    assert (result["state"], result["partial"], len(result["debate_log"])) == ("done", True, turns)
    assert result["debate_log"][-1]["message"] in world.calls()[-1].prompt or format == "consensus"
    assert "(partial)" in world.debate("show").out


def test_judge_now_passes_over_an_open_question_but_needs_a_turn(world):
    world.script({"exit": 1})
    world.debate(REQUEST, exit=1)
    assert "nothing to rule on" in world.debate("resume", "--judge-now", exit=2).err
    world.script({"turn": "r1/challenger", "say": "[ASK_USER: Well?]"})
    world.debate("resume", exit=42)
    assert world.json("resume", "--judge-now")["partial"]


@pytest.mark.parametrize(
    ("format", "dead"), [("review", "gemini"), ("review", "claude"), ("panel", "codex")]
)
def test_on_failure_continue_goes_on_while_two_seats_remain(world, format, dead):
    world.script({"tool": dead, "exit": 1, "err": "Quota exceeded"})
    result = world.json(*REQUESTS[format], "--on-failure", "continue")
    assert (result["state"], result["partial"]) == ("done", True)
    assert any(f"went on without {dead}" in warning for warning in result["warnings"])
    assert (
        len(
            [
                call
                for call in world.calls()
                if call.tool == dead and "that fits this schema" not in call.prompt
            ]
        )
        == 1
    )


def test_on_failure_continue_stops_below_two_seats(world):
    world.script({"turn": "opening/[ab]", "exit": 1})
    world.debate(*REQUESTS["panel"], "--on-failure", "continue", exit=1)
    world.script()
    assert not world.json("resume")["partial"]
