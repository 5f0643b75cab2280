"""The real hosts install the plugin and start the runner, under a scripted model."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from rig.clone import commit_a_copy, served
from rig.real import verdict_or
from rig.standin import Call, Say
from rig.world import ROOT

IN_THE_SKILL = "A program, the runner, holds the debate"


@pytest.fixture(scope="module")
def address():
    with served(commit_a_copy(Path(tempfile.mkdtemp(dir=Path.home())) / "rebuttal.git")) as url:
        yield url


def installed_runner(real):
    (runner,) = [
        path
        for path in real.home.rglob("scripts/debate.py")
        if not {"marketplaces", ".tmp", ".cache"} & set(path.relative_to(real.home).parts)
    ]
    return runner


def test_the_manifests_pass_strict_validation(real):
    for manifest in (ROOT, ROOT / ".claude-plugin/plugin.json"):
        assert "passed" in real.host("claude", "plugin", "validate", "--strict", str(manifest))


def test_the_readmes_install_from_a_clone(real):
    commit_a_copy(real.project)
    real.host("claude", "plugin", "marketplace", "add", "./")
    real.host("claude", "plugin", "install", "debate@rebuttal")
    assert "debate@rebuttal" in real.host("claude", "plugin", "list", "--json")


def test_slash_debate_in_claude_code_reaches_a_verdict_through_a_question(real, models, address):
    real.host("claude", "plugin", "marketplace", "add", address)
    real.host("claude", "plugin", "install", "debate@rebuttal")
    plugin = installed_runner(real).parents[1]
    before = sorted(plugin.rglob("*"))

    def respond(request):
        text = request.text
        if IN_THE_SKILL not in text:
            asks = "You are the challenger" in text and "## User input" not in text
            return verdict_or(
                "[OBJECTION high: Stale]\n[ASK_USER: How stale may it be?]"
                if asks
                else "Cache it.",
                request,
            )
        if "State: done." in text:
            return Say("RELAYED " + text[text.rindex("## Verdict") :])
        if following := re.findall(r"^Next: (.*)", text, re.MULTILINE):
            return Call(
                "Bash",
                {
                    "command": following[-1].replace("YOUR ANSWER", "It'\\''s fine for $5 minutes"),
                    "timeout": 600000,
                },
            )
        runner = re.search(r'python3 "/.*/scripts/debate.py"', text)[0]
        words = re.search(r"if it came in conversation: (.*)", text)[1]
        brief = real.project / ".debate/brief.md"
        if not brief.exists():
            return Call("Write", {"file_path": str(brief), "content": "We serve forty shops."})
        return Call(
            "Bash",
            {
                "command": f"{runner} run '{words}' --context file=.debate/brief.md --host",
                "timeout": 600000,
            },
        )

    models.respond = respond
    command = ["claude", "-p", "--permission-mode", "default", "--output-format", "json"]
    outcome = json.loads(real.host(*command, input="/debate codex vs gemini about caching"))
    assert outcome["permission_denials"] == []
    assert outcome["result"].startswith("RELAYED ## Verdict")
    assert any(
        "Exit code 42" in each.text and "\nHow stale may it be?\n" in each.text
        for each in models.requests
    )
    result = real.json("status")
    assert [turn["tool"] for turn in result["debate_log"]] == ["codex", "gemini"] * 2
    assert result["questions"][0]["answer"] == "It's fine for $5 minutes"
    assert all("forty shops" in each.text for each in models.requests if each.api != "anthropic")
    assert [path for path in sorted(plugin.rglob("*")) if ".in_use" not in path.parts] == [
        path for path in before if ".in_use" not in path.parts
    ]


def test_claude_code_offers_the_skill_for_plain_words_and_has_the_thin_commands(
    real, models, address
):
    real.host("claude", "plugin", "install", "debate", "--marketplace", address)
    steps = [Call("Skill", {"skill": "debate:debate", "args": "this"})]
    models.respond = lambda request: steps.pop() if steps else Say("Done.")
    real.host(
        "claude",
        "-p",
        "--permission-mode",
        "default",
        "--allowedTools",
        "Skill(debate:debate)",
        input="ask Codex too",
    )
    offered = json.dumps(models.requests[0].body)
    assert all(
        words in offered
        for words in ("have Claude and Codex debate this", "show me the final position")
    )
    assert IN_THE_SKILL in models.requests[-1].text
    real.host("claude", "-p", input="/debate:status")
    assert f'python3 "{installed_runner(real)}" status --host' in models.requests[-1].text


PATIENTLY = {"login": False, "yield_time_ms": 30_000}
HOSTS = {
    "codex": (
        [["plugin", "marketplace", "add", "URL"], ["plugin", "add", "debate@rebuttal"]],
        ["exec", "--skip-git-repo-check", "-s", "danger-full-access", "-"],
        lambda command: [
            Call(
                "exec",
                f"text(await tools.exec_command({json.dumps({'cmd': command} | PATIENTLY)}))",
            )
        ],
    ),
    "copilot": (
        [["plugin", "marketplace", "add", "URL"], ["plugin", "install", "debate@rebuttal"]],
        ["--allow-all", "--no-auto-update"],
        lambda command: [
            Call("skill", {"skill": "debate"}),
            Call("bash", {"command": command, "description": "debate"}),
        ],
    ),
    "gemini": (
        [["extensions", "install", "URL", "--consent"]],
        ["--skip-trust", "--yolo", "-m", "pro"],
        lambda command: [
            Call("activate_skill", {"name": "debate"}),
            Call("run_shell_command", {"command": command}),
        ],
    ),
    "opencode": (
        [],
        ["run", "--title", "debate"],
        lambda command: [
            Call("skill", {"name": "debate"}),
            Call("bash", {"command": command, "description": "debate"}),
        ],
    ),
}


def install_in(real, host, address):
    for command in HOSTS[host][0]:
        real.host(host, *(address if word == "URL" else word for word in command))
    if host == "opencode":
        real.host("git", "clone", address, str(real.home / ".config/opencode/skills/debate"))
    return installed_runner(real)


@pytest.mark.parametrize("host", HOSTS)
def test_another_host_loads_the_skill_and_starts_the_runner(real, models, address, host):
    runner = install_in(real, host, address)
    steps = HOSTS[host][2](f"python3 {runner} run 'scripted vs scripted about caching' --host")
    models.respond = lambda request: steps.pop(0) if steps else Say("Done.")
    real.host(host, *HOSTS[host][1], input="$debate:debate scripted vs scripted about caching")
    seen = models.requests[-1].text
    assert IN_THE_SKILL in seen
    assert (
        str(runner.parents[1] / "skills/debate") in json.dumps(models.requests[-1].body)
        or host == "codex"
    )
    assert "State: done." in seen


@pytest.mark.parametrize(
    ("network", "cause"), [("false", "has no network"), ("true", "has a read-only home")]
)
def test_inside_the_codex_sandbox_it_says_how_to_run_outside(real, models, address, network, cause):
    runner = install_in(real, "codex", address)
    steps = HOSTS["codex"][2](f"python3 {runner} run 'scripted vs scripted about caching' --host")
    models.respond = lambda request: steps.pop(0) if steps else Say("Done.")
    sandbox = ["-s", "workspace-write", "-c", f"sandbox_workspace_write.network_access={network}"]
    real.host("codex", "exec", "--skip-git-repo-check", *sandbox, "-", input="debate it")
    assert cause in models.requests[-1].text
    assert "outside the sandbox" in models.requests[-1].text
    assert not real.calls()
