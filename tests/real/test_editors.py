"""The real claude and codex hold a debate through `debate mcp`, under a scripted model."""

import json
import re

from rig.standin import Call, Say
from rig.world import LAUNCHER

REQUEST = "scripted vs scripted about caching"


def follow_the_replies(real, call):
    """A model that does what the last "Next:" line says. `call` spells a call for its host."""
    real.script({"turn": "r1/challenger", "say": "[ASK_USER: How stale may it be?]"})

    def respond(request):
        if "State: done." in request.text:
            return Say("RELAYED")
        steps = re.findall(r"Next: (wait|answer)\(id=\W+([\w-]+)", request.text)
        if steps:
            tool, id = steps[-1]
            return call(tool, {"id": id} | ({"text": "Five minutes"} if tool == "answer" else {}))
        assert len(real.models.requests) == 1, request.text[-2000:]
        return call("start", {"request": REQUEST, "folder": str(real.project), "judge": "scripted"})

    real.models.respond = respond


def reached_the_verdict(real):
    assert "The recommendation of the judge." in real.models.requests[-1].text
    assert real.json("status")["questions"][0]["answer"] == "Five minutes"


def test_claude_code(real):
    # Or its model would be called before a server that is slow to start has listed its tools.
    real.env |= {"MCP_CONNECTION_NONBLOCKING": "0", "MCP_CONNECT_TIMEOUT_MS": "120000"}
    real.env |= {"MCP_TIMEOUT": "120000"}
    real.host("claude", "mcp", "add", "--scope", "user", "debate", "--", *LAUNCHER, "mcp")
    follow_the_replies(real, lambda tool, arguments: Call(f"mcp__debate__{tool}", arguments))
    assert "RELAYED" in real.host("claude", "-p", "--allowedTools", "mcp__debate", input="Debate.")
    reached_the_verdict(real)


def test_codex_which_passes_on_only_the_variables_that_it_is_told_to(real):
    real.env["NOT_NAMED"] = "1"
    real.host("codex", "mcp", "add", "debate", "--", *LAUNCHER, "mcp")
    more = 'env_vars = ["FAKE", "XDG_CACHE_HOME"]\nstartup_timeout_sec = 60\nrequired = true\n'
    real.settings(".codex/config.toml", more + 'default_tools_approval_mode = "approve"\n')

    def call(tool, arguments):
        code = f"text(await tools.mcp__debate__{tool}({json.dumps(arguments)}))"
        return Call("exec", f'// @exec: {{"yield_time_ms": 60000}}\n{code}')

    follow_the_replies(real, call)
    assert "RELAYED" in real.host("codex", "exec", "--skip-git-repo-check", "-", input="Debate.")
    reached_the_verdict(real)
    assert "NOT_NAMED" not in real.calls()[0].env
