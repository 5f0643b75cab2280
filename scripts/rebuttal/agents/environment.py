"""The environment that a tool is started in."""

import os
from pathlib import Path

from rebuttal.agents.protocol import Call
from rebuttal.agents.tools import Tool, built_in

# By name, not by prefix: CLAUDE_CODE_OAUTH_TOKEN and its like sign a tool in.
HOST_VARIABLES = """
    CLAUDECODE AI_AGENT CLAUDE_CODE_SESSION_ID CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_CHILD_SESSION CLAUDE_CODE_EXECPATH
    CLAUDE_CODE_SESSION_ATTENDED CLAUDE_PID CLAUDE_EFFORT CLAUDE_CODE_MESSAGING_SOCKET CLAUDE_CODE_MESSAGING_TOKEN
    CODEX_THREAD_ID CODEX_SESSION_ID CODEX_VERSION CODEX_CI CODEX_TOOL_CALL_ID COPILOT_CLI GEMINI_CLI OPENCODE
"""
OTHER_KEYS = """
    AZURE_OPENAI_API_KEY OPENROUTER_API_KEY XAI_API_KEY MISTRAL_API_KEY GROQ_API_KEY DEEPSEEK_API_KEY COHERE_API_KEY
    TOGETHER_API_KEY PERPLEXITY_API_KEY FIREWORKS_API_KEY GOOGLE_GENERATIVE_AI_API_KEY HF_TOKEN
"""
SESSION = "DEBATE_SESSION"


def child_environment(tool: Tool, call: Call, folder: Path, own: dict[str, str], needed: list[str]) -> dict[str, str]:
    removed = set(HOST_VARIABLES.split())
    if tool.keys is not None:
        vendors = {key for each in built_in().values() for key in each.keys or ()}
        removed |= vendors.union(OTHER_KEYS.split()).difference(tool.keys, needed)
    # opencode trusts PWD over its real folder.
    ours = {"DEBATE_RUN": call.run, "DEBATE_TURN": call.key, SESSION: call.session, "PWD": str(folder)}
    removed |= {name for name, value in own.items() if not value}
    return {name: value for name, value in (os.environ | own | ours).items() if name not in removed}
