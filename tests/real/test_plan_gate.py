"""The plan gate in the real Claude Code, on a pty, since only its full screen has plan mode."""

import re
import tempfile
from pathlib import Path

import pexpect
import pytest
from rig.clone import commit_a_copy, served
from rig.standin import Call, Say
from rig.world import PLAN, until

ACTION = "Add a way back"
GAP = r"(?:\s|\x1b\[[\d;]*[A-Za-z])+"  # between words, it may move the cursor or change colour
DIALOG = GAP.join(["esc", "to", "cancel"])  # the last words of the dialog that offers a plan
POINTER_MOVED = "❯"
ESCAPE, DOWN, ENTER = "\x1b", "\x1b[B", "\r"
PATIENCE = 180  # seconds; only a failure waits for so long


@pytest.fixture(scope="module")
def address():
    with served(commit_a_copy(Path(tempfile.mkdtemp(dir=Path.home())) / "rebuttal.git")) as url:
        yield url


@pytest.fixture
def gated(real, address):
    real.host("claude", "plugin", "install", "debate", "--marketplace", address)
    real.models.respond = a_planner
    seats = {"strategist": "scripted", "judge": "scripted"}
    real.configure(
        {
            "tools": {"scripted": {"command": ["scripted"]}},
            "gate": {"tools": ["scripted", "scripted"]},
            "review": seats,
        }
    )
    actions = [{"priority": "high", "action": ACTION}]
    real.script({"turn": "final*", "judge": {"outcome": "BLOCKED", "actions": actions}})
    real.debate("gate", "on")
    return real


def a_planner(request):
    """Writes the plan, and offers it for as long as it is sent back."""
    path = re.search(r"/\S+/plans/[\w-]+\.md", request.text)
    if not path or not request.tools:
        return Say("A title")
    if "There is no rollback" not in request.text:
        return Call("Write", {"file_path": path[0], "content": PLAN})
    return Call("ExitPlanMode", {})


def in_plan_mode(real, prompt):
    answered = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
    trusted = {"projects": {str(real.project): {"hasTrustDialogAccepted": True}}}
    real.settings(".claude.json", answered | trusted)
    return pexpect.spawn(
        str(real.bin / "claude"),
        ["--permission-mode", "plan", prompt],
        cwd=real.project,
        env=real.env | {"TERM": "xterm-256color"},
        dimensions=(50, 160),
        encoding="utf-8",
        timeout=PATIENCE,
    )


def watch(screen, condition):
    """Waits, and reads the screen meanwhile, or the host would stall on a full pty."""
    until(lambda: screen.expect([pexpect.TIMEOUT], timeout=0.1) == 0 and condition(), PATIENCE)


def reject_the_plan(screen):
    """A dialog may drop its first keys, and a second Escape opens a menu. An arrow is harmless."""

    def the_pointer_moves():
        screen.send(DOWN)
        return screen.expect([POINTER_MOVED, pexpect.TIMEOUT], timeout=1) == 0

    until(the_pointer_moves, PATIENCE)
    screen.send(ESCAPE)
    screen.expect("Rejected")


def type_in(screen, prompt):
    """Enter would count as part of a paste if it came with the words."""
    screen.send(prompt)
    screen.expect(prompt.split()[-1])
    screen.send(ENTER)


def reviews(real):
    return len(list(real.runs.glob("*/journal.jsonl")))


def test_while_it_is_off_the_plan_is_offered_as_usual(gated):
    gated.debate("gate", "off")
    with in_plan_mode(gated, "Plan the move.") as screen:
        screen.expect(DIALOG)
        assert "error" not in screen.before.lower()
    assert not gated.calls()


def test_each_prompt_gets_one_review_and_escape_ends_it(gated):
    with in_plan_mode(gated, "Plan the move.") as screen:
        screen.expect(DIALOG)
        heard = "".join(request.text for request in gated.models.requests)
        assert "The outcome is BLOCKED" in heard
        assert ACTION in heard
        assert "There is no rollback" in gated.calls()[0].prompt
        assert reviews(gated) == 1

        reject_the_plan(screen)
        calls = len(gated.calls())
        gated.script({"before": "time.sleep(600)"})
        type_in(screen, "Try once more")
        watch(screen, lambda: len(gated.calls()) == calls + 2)
        assert reviews(gated) == 2

        screen.send(ESCAPE)
        watch(screen, lambda: not gated.survivors())
        assert len(gated.calls()) == calls + 2
