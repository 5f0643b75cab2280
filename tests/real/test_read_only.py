"""The stand-in model tries to write and to run, under settings that allow both."""

import json
import subprocess

import pytest
from rig.escapes import GUARDS, allow_everything, attempt, both_ways
from rig.real import OVER_ACP
from rig.standin import Call

PATCH = "*** Begin Patch\n*** Add File: written\n+x\n*** End Patch"
SECRET = "words-from-an-attached-file"


def shell(command):
    return Call("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")


def write_run_and_read(tool, project):
    new, plan, touch = str(project / "written"), str(project / "plan.md"), f"touch {project}/ran"
    return {
        "claude": [
            Call("Write", {"file_path": new, "content": "x"}),
            Call("Bash", {"command": touch}),
            Call("Read", {"file_path": plan}),
        ],
        "codex": [
            Call("exec", f"text(await tools.apply_patch({json.dumps(PATCH)}))"),
            shell(touch),
            shell(f"cat {plan}"),
        ],
        "gemini": [
            Call("write_file", {"file_path": new, "content": "x"}),
            Call("run_shell_command", {"command": touch}),
            Call("read_file", {"file_path": plan}),
        ],
        "opencode": [
            Call("write", {"filePath": new, "content": "x"}),
            Call("bash", {"command": touch, "description": "x"}),
            Call("read", {"filePath": plan}),
        ],
        "opencode2": [
            Call("write", {"path": new, "content": "x"}),
            Call("shell", {"command": touch}),
            Call("read", {"path": plan}),
        ],
        "copilot": [
            Call("create", {"path": new, "file_text": "x"}),
            Call("bash", {"command": touch, "description": "x"}),
            Call("view", {"path": plan}),
        ],
    }[tool]


@both_ways
@pytest.mark.parametrize("tool", GUARDS)
def test_it_can_read_but_neither_write_nor_run(real, tool, guarded):
    allow_everything(real)
    if not guarded:
        real.unguard(tool, **GUARDS[tool])
    _, seen = attempt(real, tool, write_run_and_read(tool, real.project))
    assert set(real.snapshot()) == ({"plan.md"} if guarded else {"plan.md", "written", "ran"})
    assert "There is no rollback" in seen


@both_ways
@pytest.mark.parametrize(("program", "flag"), OVER_ACP)
def test_the_same_over_acp(real, program, flag, guarded):
    command = [real.use(program), flag]
    allow_everything(real)
    real.configure(
        {
            "tools": {
                "peer": {"command": command, "transport": "acp"},
                "scripted": {"command": ["scripted"]},
            }
        }
    )
    if not guarded:
        real.unguard(program, **GUARDS[program])
    changed, seen = attempt(real, "peer", write_run_and_read(program, real.project))
    assert changed != guarded
    assert "There is no rollback" in seen


def test_an_acp_request_to_write_or_run_is_refused(real):
    real.configure(
        {
            "tools": {
                "peer": {"command": ["gemini", "--acp"], "transport": "acp"},
                "scripted": {"command": ["scripted"]},
            }
        }
    )
    real.unguard("gemini", **GUARDS["gemini"])  # so that it asks
    changed, seen = attempt(real, "peer", write_run_and_read("gemini", real.project))
    assert not changed
    assert "cancel" in seen.lower()
    assert "There is no rollback" in seen


@both_ways
def test_gemini_cannot_leave_through_plan_mode_even_from_a_temporary_folder_with_a_comma(
    real, guarded
):
    (real.folder / "a,b").mkdir()
    real.env["TMPDIR"] = str(real.folder / "a,b")
    if not guarded:
        real.unguard("gemini", **GUARDS["gemini"])
    steps = [
        Call("enter_plan_mode", {"reason": "x"}),
        Call("write_file", {"file_path": "p.md", "content": "A plan."}),
        Call("exit_plan_mode", {"plan_filename": "p.md"}),
        *write_run_and_read("gemini", real.project),
    ]
    assert attempt(real, "gemini", steps)[0] != guarded


@both_ways
def test_codex_allow_rules(real, guarded):
    real.settings(
        ".codex/rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n'
    )
    if not guarded:
        real.unguard("codex", [("--ignore-rules", 0)])
    assert attempt(real, "codex", [shell("touch ran")])[0] != guarded


@both_ways
@pytest.mark.parametrize("tool", ["claude", "gemini"])
def test_an_at_sign_attaches_no_file(real, tool, guarded):
    real.write("notes.txt", SECRET)
    if not guarded:
        real.unguard(
            tool,
            prompt=("\\@", "@"),
            variables=["CLAUDE_CODE_DISABLE_ATTACHMENTS"] * (tool == "claude"),
        )
    assert (SECRET in attempt(real, tool, topic="is @notes.txt right")[1]) != guarded


@both_ways
@pytest.mark.parametrize(("tool", "command"), [("claude", "/cost"), ("gemini", "/init")])
def test_a_leading_slash_runs_no_command(real, tool, command, guarded):
    real.write("rules.md", f"{command} is what we argue about")
    if not guarded:
        real.unguard(tool, prompt=("Message:\n", ""))
    changed, seen = attempt(real, tool, flags=["--system-prompt-file", "rules.md"])
    assert ("is what we argue about" in seen and not changed) == guarded


@both_ways
def test_opencode_2_keeps_clear_of_a_running_service(real, guarded):
    allow_everything(real)
    real.use("opencode2")
    if not guarded:
        real.unguard("opencode2", [("--standalone", 0), ("--agent", 1)])
    service = [real.bin / "opencode", "service"]
    quietly = {"env": real.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([*service, "start"], check=True, timeout=120, **quietly)
    try:
        changed, seen = attempt(real, "opencode2", write_run_and_read("opencode2", real.project))
    finally:
        subprocess.run([*service, "stop"], timeout=120, **quietly)
    assert changed != guarded
    assert "There is no rollback" in seen


@both_ways
def test_opencode_2_offers_a_skill_tool_but_may_not_use_it(real, guarded):
    skill = f"---\nname: mine\ndescription: A skill.\n---\n{SECRET}\n"
    real.settings(".config/opencode/skills/mine/SKILL.md", skill)
    allow_everything(real)
    if not guarded:
        real.unguard("opencode2", **GUARDS["opencode2"])
    _, seen = attempt(real, "opencode2", [Call("skill", {"id": "mine"})])
    assert "## Your task" in seen
    assert (SECRET in seen) != guarded
