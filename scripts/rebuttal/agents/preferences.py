"""What the rest of the package may know of particular tools. It names none of them itself."""

from typing import Literal

TransportName = Literal["headless", "pty", "acp", "anthropic", "openai", "ollama"]

# The tool that judges and defends where the user has not chosen, and the same model as an API.
PREFERRED = "claude"
PREFERRED_API = "anthropic"
# Who is asked first about work that the preferred tool may have written.
SECOND_OPINIONS = ("gemini", "codex")
# The tools that a newcomer is told to install. Each has a --TOOL-model flag.
MAIN_TOOLS = ("claude", "codex", "gemini")
LOCAL_SERVER = "ollama"

# Other names by which people call a tool.
SPELLINGS = {"claude code": "claude", "github copilot": "copilot", "qwen code": "qwen"}
# What a model may call itself, whichever tool runs it.
MODEL_NAMES = (
    "Claude",
    "ChatGPT",
    "GPT",
    "Gemini",
    "Gemma",
    "Llama",
    "Qwen",
    "Mistral",
    "DeepSeek",
    "Grok",
)
VENDOR_NAMES = ("Google", "OpenAI", "Anthropic", "Meta")
# The files in which a project tells coding tools its conventions.
GUIDES = ("AGENTS.md", "CLAUDE.md")
RULE_FILES = ("REVIEW.md", *GUIDES)  # those that bind the review of a change
