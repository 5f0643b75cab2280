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
from rig.world import LAUNCHER, REQUESTS, ROOT, until

from rebuttal.service import amendments
from rebuttal.store.writer import locked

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
    leaves = (
        "if not os.fork(): "
        "os.setsid(); log('children', pid=os.getpid()); time.sleep(120); os._exit(0)"
    )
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


def signalled(world, hook, *arguments):
    """Runs the launcher in a Python where `hook` decides when a signal comes."""
    program = f"import atexit, runpy, signal, sys\n{hook}\n"
    program += "del sys.argv[0]\nrunpy.run_path(sys.argv[0], run_name='__main__')"
    command = [LAUNCHER[0], "-c", program, *LAUNCHER[1:], *arguments]
    return subprocess.run(command, cwd=world.project, env=world.env, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(("arguments", "status"), [([REQUEST], 0), (["list", "--nonsense"], 2)])
def test_a_signal_while_python_exits_changes_nothing(world, name, arguments, status):
    done = signalled(world, f"atexit.register(signal.raise_signal, signal.{name})", *arguments)
    assert done.returncode == status
    assert "KeyboardInterrupt" not in done.stderr


@pytest.mark.parametrize("module", ["tomllib", "pydantic"], ids=["launcher", "package"])
def test_ctrl_c_while_the_command_loads_ends_it_quietly(world, module):
    loads = f"event == 'import' and args[0] == '{module}'"
    hook = f"sys.addaudithook(lambda event, args: {loads} and signal.raise_signal(signal.SIGINT))"
    done = signalled(world, hook, REQUEST)
    assert (done.returncode, done.stderr) == (130, "")
    assert not world.calls()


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


@pytest.mark.parametrize("flags", [[], ["--host"]], ids=["foreground", "worker"])
@pytest.mark.parametrize("command", ["resume", "answer"])
def test_a_lock_that_is_held_only_to_record_an_answer_is_no_session_to_follow(
    world, command, flags
):
    world.script({"turn": "r1/challenger", "say": "[ASK_USER: Well?]"})
    run = world.json(REQUEST, "--rounds", "1", exit=42)
    amendments.answer(world.run, "Yes")
    with locked(world.run / "lock"):
        process = world.start(command, run["id"], *(["Yes"] if command == "answer" else []), *flags)
        assert process.stdout.readline().startswith("Run:")  # it has seen the lock held
    out, err = process.communicate()
    assert process.returncode == 0, out + err
    assert len(world.events("opened")) == 2


@pytest.mark.parametrize("closed", [False, True], ids=["no reader", "closed"])
def test_output_that_nobody_reads_changes_no_exit_status(world, closed):
    def unread(*arguments):
        nobody, output = os.pipe()
        os.close(nobody)
        close_them = (lambda: os.closerange(0, 2)) if closed else None
        with world.start(*arguments, stdout=output, preexec_fn=close_them) as process:
            os.close(output)
            assert "Error" not in process.stderr.read()
        return process.returncode

    world.script({"turn": "r1/challenger", "say": "[ASK_USER: Well?]"})
    assert unread(REQUEST, "--rounds", "1") == 42
    assert unread("wait", "--json") == 42
    assert unread("answer", world.run.name, "Yes", "--host") == 0
    for command in ("show", "export", "list", "--help"):
        assert unread(command) == 0


def test_the_latest_run_is_the_last_one_begun_whatever_the_clock_says(world):
    def begin(topic, zone):
        world.debate(topic, "--rounds", "1", env=world.env | {"TZ": zone}, exit=1)

    world.script({"exit": 1})
    begin("first", "EAST-14")
    begin("second", "WEST+11")
    assert world.json("status")["topic"] == "second"
    # The clock ran a century fast for that one.
    start, *rest = world.events()
    start |= {"at": "2126-01-01T00:00:00.000Z", "rank": 4922899200.0}
    (world.run / "journal.jsonl").write_text(
        "".join(json.dumps(each) + "\n" for each in [start, *rest])
    )
    (world.run / "summary.json").unlink()
    begin("third", "UTC")
    assert [run["topic"] for run in world.json("list")["runs"]] == ["third", "second", "first"]
    assert world.json("resume", exit=1)["topic"] == "third"


@pytest.mark.parametrize("flags", [[], ["--host"]], ids=["foreground", "worker"])
@pytest.mark.parametrize(
    "harm",
    ["os.remove(journal)", "open(journal, 'w')", "shutil.rmtree(run)", "shutil.rmtree(runs)"],
)
def test_a_run_whose_journal_is_deleted_stops_with_the_cause(world, harm, flags):
    names = (
        f"import shutil; runs = {str(world.runs)!r}; run = runs + '/' + os.environ['DEBATE_RUN']"
    )
    before = f"{names}; journal = run + '/journal.jsonl'; {harm}"
    world.script({"turn": "r1/challenger", "before": before})
    assert "deleted, moved or cut short" in world.debate(REQUEST, *flags, exit=1).err
    until(lambda: not world.survivors())
    assert len(world.calls()) == 2


def test_replace_on_a_finished_run_says_that_nothing_was_changed(world):
    world.debate(REQUEST, "--rounds", "1")
    before = world.events()
    for replacement in ("judge=gemini", "codex=claude"):
        error = world.debate("resume", "--replace", replacement, exit=2).err
        assert "is finished, so nothing was changed" in error
        assert "--judge TOOL" in error
    assert world.events() == before
