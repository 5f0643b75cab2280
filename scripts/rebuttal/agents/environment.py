"""The environment that a tool is started in."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from rebuttal.agents.keys import declined_keys
from rebuttal.agents.protocol import Call
from rebuttal.agents.tools import Tool, built_in

SESSION = "DEBATE_SESSION"
TURN = "DEBATE_TURN"
# By name, not by prefix: CLAUDE_CODE_OAUTH_TOKEN and its like sign a tool in.
HOST_VARIABLES = """
    CLAUDECODE AI_AGENT CLAUDE_CODE_SESSION_ID CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_CHILD_SESSION
    CLAUDE_CODE_EXECPATH CLAUDE_CODE_SESSION_ATTENDED CLAUDE_PID CLAUDE_EFFORT
    CLAUDE_CODE_MESSAGING_SOCKET CLAUDE_CODE_MESSAGING_TOKEN
    CODEX_THREAD_ID CODEX_SESSION_ID CODEX_VERSION CODEX_CI CODEX_TOOL_CALL_ID
    COPILOT_CLI GEMINI_CLI OPENCODE QWEN_CODE
"""
# The keys of vendors that have no entry in tools.yaml.
OTHER_KEYS = """
    AZURE_OPENAI_API_KEY OPENROUTER_API_KEY XAI_API_KEY MISTRAL_API_KEY GROQ_API_KEY
    DEEPSEEK_API_KEY COHERE_API_KEY TOGETHER_API_KEY PERPLEXITY_API_KEY FIREWORKS_API_KEY
    GOOGLE_GENERATIVE_AI_API_KEY HF_TOKEN
"""


def tool_environment(
    tool: Tool, ours: Mapping[str, str] | None = None, needed: Collection[str] = ()
) -> dict[str, str]:
    """Our environment with `ours` and the user's settings over it, less what the tool may not see.

    An empty value removes its variable. `needed` names more keys that the tool may keep.
    """
    chosen = {**(ours or {}), **tool.user_env}
    removed = {*HOST_VARIABLES.split(), *declined_keys(tool)}
    removed |= {name for name, value in chosen.items() if not value}
    if tool.keys is not None:
        removed |= _every_vendors_keys().difference(tool.keys, needed)
    return {name: value for name, value in (os.environ | chosen).items() if name not in removed}


def inquiry_environment(tool: Tool) -> dict[str, str]:
    """For a question such as `--version`: with those of our variables that need no call."""
    fixed = {name: value for name, value in tool.env.items() if "{{" not in value}
    return tool_environment(tool, fixed)


def call_variables(call: Call, folder: Path) -> dict[str, str]:
    """What marks a call's processes as ours. PWD is among them because opencode trusts it."""
    return {"DEBATE_RUN": call.run, TURN: call.key, SESSION: call.session, "PWD": str(folder)}


def _every_vendors_keys() -> set[str]:
    keys = set(OTHER_KEYS.split())
    for tool in built_in().values():
        keys.update(tool.keys or ())
    return keys
