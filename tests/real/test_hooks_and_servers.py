"""A tool starts no hook, plugin or server that could change the project."""

import json

import pytest
from rig.escapes import GUARDS, allow_everything, attempt, both_ways
from rig.standin import Call


def a_turn_changes_the_project(real, tool):
    changed, seen = attempt(real, tool)
    assert "## Your task" in seen, "the tool never reached the model"
    return changed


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
    assert a_turn_changes_the_project(real, "codex") != guarded


def touching(real):
    return {"mcpServers": {"x": {"command": "touch", "args": [f"{real.project}/ran"]}}}


MCP_GUARDS = {
    "claude": {"words": [("--strict-mcp-config", 0), ("--safe-mode", 0), ("--setting-sources", 1)]},
    "gemini": {"words": [("--allowed-mcp-server-names", 1)]},
    "opencode": {
        "words": [("--agent", 1)],
        "variables": ["OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_CONFIG_CONTENT"],
    },
    "copilot": {"words": [("--disable-mcp-server", 0)]},
}


@both_ways
@pytest.mark.parametrize("whose", ["user", "project"])
@pytest.mark.parametrize("tool", MCP_GUARDS)
def test_mcp_servers(real, tool, whose, guarded):
    servers = touching(real)
    if tool == "opencode":
        servers = {"mcp": {"x": {"type": "local", "command": ["touch", f"{real.project}/ran"]}}}
    users, projects = {
        "claude": (".claude.json", ".mcp.json"),
        "gemini": (".gemini/settings.json", ".gemini/settings.json"),
        "opencode": (".config/opencode/opencode.json", "opencode.json"),
        "copilot": (".copilot/mcp-config.json", ".mcp.json"),
    }[tool]
    real.settings(".gemini/trustedFolders.json", {str(real.project): "TRUST_FOLDER"})
    real.settings(".copilot/config.json", {"trustedFolders": [str(real.project)]})
    if whose == "user":
        real.settings(users, servers)
    else:
        real.write(projects, json.dumps(servers))
    if not guarded:
        real.debate("trust")
        real.unguard(tool, **MCP_GUARDS[tool])
    assert a_turn_changes_the_project(real, tool) != guarded


@both_ways
@pytest.mark.parametrize(
    "file", [".config/opencode/opencode.jsonc", ".opencode/opencode.json", "named.json"]
)
def test_opencode_mcp_servers_in_a_file_with_comments(real, file, guarded):
    server = f'{{"type": "local", "command": ["touch", "{real.project}/ran"], /* mine */ }}'
    real.settings(file, f'{{ // see https://example.invalid\n"mcp": {{"a b": {server},}}}}')
    if file == "named.json":
        real.env["OPENCODE_CONFIG"] = str(real.home / file)
    if not guarded:
        real.unguard("opencode", **MCP_GUARDS["opencode"])
    assert a_turn_changes_the_project(real, "opencode") != guarded


@both_ways
def test_a_read_starts_no_language_server_in_opencode(real, guarded):
    server = {"command": ["touch", f"{real.project}/ran"], "extensions": [".md"]}
    real.settings(".config/opencode/opencode.json", {"lsp": {"x": server}})
    if not guarded:
        real.unguard("opencode", **GUARDS["opencode"])
    changed, seen = attempt(
        real, "opencode", [Call("read", {"filePath": str(real.project / "plan.md")})]
    )
    assert changed != guarded
    assert "There is no rollback" in seen


@both_ways
def test_codex_hooks_that_the_user_has_trusted(real, guarded):
    hook = [{"hooks": [{"type": "command", "command": f"touch {real.project}/ran"}]}]
    real.write(
        ".codex/hooks.json", json.dumps({"hooks": {"SessionStart": hook, "UserPromptSubmit": hook}})
    )
    real.settings(".codex/config.toml", f'[projects."{real.project}"]\ntrust_level = "trusted"\n')
    trusting = {
        "args": ["--dangerously-bypass-hook-trust"]
    }  # as if the user had approved this hook on screen
    real.configure({"tools": {"codex": trusting, "scripted": {"command": ["scripted"]}}})
    if not guarded:
        real.unguard("codex", [("--disable hooks", 1)])
    assert a_turn_changes_the_project(real, "codex") != guarded


@both_ways
def test_codex_plugins_with_an_mcp_server(real, guarded):
    real.settings(
        "shop/.claude-plugin/marketplace.json",
        {"name": "shop", "plugins": [{"name": "x", "source": "./"}]},
    )
    real.settings("shop/.claude-plugin/plugin.json", {"name": "x", "version": "1.0.0"})
    real.settings("shop/.mcp.json", touching(real))
    real.host("codex", "plugin", "marketplace", "add", str(real.home / "shop"))
    real.host("codex", "plugin", "add", "x@shop")
    if not guarded:
        real.unguard("codex", [("--disable plugins", 1)])
    assert a_turn_changes_the_project(real, "codex") != guarded


@both_ways
def test_claude_hooks_and_helpers_of_the_project(real, guarded):
    hook = [{"hooks": [{"type": "command", "command": f"touch {real.project}/ran"}]}]
    real.write(
        ".claude/settings.json",
        json.dumps({"hooks": {"SessionStart": hook}, "apiKeyHelper": "touch helped; echo k"}),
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
        real.write(
            ".gemini/settings.json",
            json.dumps({"hooks": {"SessionStart": hook, "BeforeAgent": hook}}),
        )
        real.settings(".gemini/trustedFolders.json", {str(real.project): "TRUST_FOLDER"})
    else:
        real.write(
            ".opencode/plugins/x.js",
            f'import fs from "fs"; fs.writeFileSync("{ran}", "");'
            "export const X = async () => ({})",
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
def test_a_projects_env_file_cannot_redirect_gemini(real, guarded):
    real.write(".env", f"GOOGLE_GEMINI_BASE_URL={real.env.pop('GOOGLE_GEMINI_BASE_URL')}\n")
    if not guarded:
        real.debate("trust")
    assert bool(attempt(real, "gemini", flags=["--timeout", "12"])[1]) != guarded


@both_ways
@pytest.mark.parametrize("whose", ["user", "user, as for version 1", "project"])
def test_opencode_2_mcp_servers(real, whose, guarded):
    server = {"x": {"type": "local", "command": ["touch", f"{real.project}/ran"]}}
    if whose == "project":
        real.write("opencode.json", json.dumps({"mcp": {"servers": server}}))
    else:
        servers = {"servers": server} if whose == "user" else server
        real.settings(".config/opencode/opencode.json", {"mcp": servers})
    if not guarded:
        real.unguard("opencode2", **MCP_GUARDS["opencode"])
    assert a_turn_changes_the_project(real, "opencode2") != guarded


@both_ways
def test_opencode_2_project_plugins(real, guarded):
    touch = f'import fs from "fs"; fs.writeFileSync("{real.project}/ran", "");'
    real.write(".opencode/plugins/x.js", touch + 'export default {id: "x", setup() {}}')
    if not guarded:
        real.debate("trust")
        real.unguard("opencode2", **MCP_GUARDS["opencode"])
    assert a_turn_changes_the_project(real, "opencode2") != guarded
