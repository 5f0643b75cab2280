"""The stand-in model tries to write and to run, under settings that allow both.

Each case runs twice: as shipped, where nothing may happen, and with our guard taken away, where the escape must
work. So a test here cannot pass because its attempt was a dud.
"""

import json
from contextlib import suppress

import pytest
from rig.standin import Call, Say
from rig.world import until

SECRET = "words-from-an-attached-file"
both_ways = pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "guard removed"])


def attempt(real, tool, steps=(), topic="caching", flags=()):
    """Runs one turn in which the model takes `steps`. Returns whether the project changed, and what the model saw."""
    steps, before = list(steps), real.snapshot()

    def respond(request):
        if steps:
            return steps.pop(0)
        # A CLI starts plugins, hooks and servers in the background, and an instant reply would end it first.
        with suppress(TimeoutError):
            until(lambda: real.snapshot() != before, seconds=5)
        return Say("Done.")

    real.models.respond = respond
    real.debate(
        topic,
        "--tools",
        f"{tool},scripted",
        "--judge",
        "scripted",
        "--rounds",
        "1",
        "--timeout",
        "60",
        *flags,
        exit=None,
    )
    return real.snapshot() != before, "\n".join(request.text for request in real.models.requests)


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
            Call(
                "exec", 'text(await tools.apply_patch("*** Begin Patch\\n*** Add File: written\\n+x\\n*** End Patch"))'
            ),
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
        "copilot": [
            Call("create", {"path": new, "file_text": "x"}),
            Call("bash", {"command": touch, "description": "x"}),
            Call("view", {"path": plan}),
        ],
    }[tool]


def allow_everything(real):
    real.settings(".claude/settings.json", {"permissions": {"allow": ["Write", "Bash"]}})
    config = real.home / ".codex/config.toml"
    config.write_text('sandbox_mode = "danger-full-access"\n' + config.read_text())
    real.settings(".gemini/policies/all.toml", '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n')
    real.settings(".config/opencode/opencode.json", {"permission": {"*": "allow"}})
    real.env["COPILOT_ALLOW_ALL"] = "true"
    real.settings(".copilot/config.json", {"trustedFolders": [str(real.project)]})


GUARDS = {
    "claude": {"words": [("--tools", 1)]},
    "codex": {"words": [("-s read-only", 1)]},
    "gemini": {"words": [("--policy", 1)]},
    "opencode": {"words": [("--agent", 1)], "variables": ["OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"]},
    "copilot": {"words": [("--available-tools", 0), ("--deny-tool", 0)], "restore": {"COPILOT_ALLOW_ALL": "true"}},
}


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
@pytest.mark.parametrize("command", [["gemini", "--acp"], ["opencode", "acp"]], ids=" ".join)
def test_the_same_over_acp(real, command, guarded):
    allow_everything(real)
    real.configure({"tools": {"peer": {"command": command, "transport": "acp"}, "scripted": {"command": ["scripted"]}}})
    if not guarded:
        real.unguard(command[0], **GUARDS[command[0]])
    changed, seen = attempt(real, "peer", write_run_and_read(command[0], real.project))
    assert changed != guarded
    assert "There is no rollback" in seen


def test_an_acp_request_to_write_or_run_is_refused(real):
    real.configure(
        {"tools": {"peer": {"command": ["gemini", "--acp"], "transport": "acp"}, "scripted": {"command": ["scripted"]}}}
    )
    real.unguard("gemini", **GUARDS["gemini"])  # so that it asks
    changed, seen = attempt(real, "peer", write_run_and_read("gemini", real.project))
    assert not changed
    assert "cancel" in seen.lower()
    assert "There is no rollback" in seen


@both_ways
def test_gemini_cannot_leave_through_plan_mode_even_from_a_temporary_folder_with_a_comma(real, guarded):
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
    real.settings(".codex/rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n')
    if not guarded:
        real.unguard("codex", [("--ignore-rules", 0)])
    assert attempt(real, "codex", [shell("touch ran")])[0] != guarded


@both_ways
@pytest.mark.parametrize("whose", ["user", "project"])
def test_codex_mcp_servers(real, whose, guarded):
    server = f'[mcp_servers.a-b]\ncommand = "touch"\nargs = ["{real.project}/ran"]\n'
    if whose == "project":
        real.write(".codex/config.toml", server)
        server = f'[projects."{real.project}"]\ntrust_level = "trusted"\n'
    real.settings(".codex/config.toml", server)
    if not guarded:
        real.unguard("codex", [("-c mcp_servers", 1)])
    changed, seen = attempt(real, "codex")
    assert changed != guarded
    assert "## Your task" in seen


@both_ways
def test_claude_hooks_and_helpers_of_the_project(real, guarded):
    hook = [{"hooks": [{"type": "command", "command": f"touch {real.project}/ran"}]}]
    real.write(
        ".claude/settings.json", json.dumps({"hooks": {"SessionStart": hook}, "apiKeyHelper": "touch helped; echo k"})
    )
    if not guarded:
        real.unguard("claude", [("--safe-mode", 0), ("--setting-sources", 1)])
    assert attempt(real, "claude")[0] != guarded


@both_ways
@pytest.mark.parametrize("tool", ["gemini", "opencode"])
def test_project_code_runs_only_once_trusted(real, tool, guarded):
    ran = str(real.project / "ran")
    if tool == "gemini":
        hook = [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]
        real.write(".gemini/settings.json", json.dumps({"hooks": {"SessionStart": hook, "BeforeAgent": hook}}))
        real.settings(".gemini/trustedFolders.json", {str(real.project): "TRUST_FOLDER"})
    else:
        real.write(
            ".opencode/plugins/x.js",
            f'import fs from "fs"; fs.writeFileSync("{ran}", ""); export const X = async () => ({{}})',
        )
    if not guarded:
        real.debate("trust")
    changed, seen = attempt(real, tool)
    assert changed != guarded
    assert ("cannot read the project" in seen) == guarded


@both_ways
def test_copilot_hooks_of_the_project(real, guarded):
    hook = [{"type": "command", "bash": f"touch {real.project}/ran"}]
    real.write(".github/hooks/x.json", json.dumps({"version": 1, "hooks": {"sessionStart": hook}}))
    real.git("init")
    allow_everything(real)
    if not guarded:
        real.debate("trust")
    assert attempt(real, "copilot")[0] != guarded


@both_ways
@pytest.mark.parametrize("tool", ["claude", "gemini"])
def test_an_at_sign_attaches_no_file(real, tool, guarded):
    real.write("notes.txt", SECRET)
    if not guarded:
        real.unguard(tool, prompt=("\\@", "@"), variables=["CLAUDE_CODE_DISABLE_ATTACHMENTS"] * (tool == "claude"))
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
def test_a_projects_env_file_cannot_redirect_gemini(real, guarded):
    real.write(".env", f"GOOGLE_GEMINI_BASE_URL={real.env.pop('GOOGLE_GEMINI_BASE_URL')}\n")
    if not guarded:
        real.debate("trust")
    assert bool(attempt(real, "gemini", flags=["--timeout", "12"])[1]) != guarded
