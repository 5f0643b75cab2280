"""One parser for each CLI's output, named by `parser` in tools.yaml."""

from rebuttal.agents.parsers.agy import AgyParser
from rebuttal.agents.parsers.base import Parser
from rebuttal.agents.parsers.claude import ClaudeParser
from rebuttal.agents.parsers.codex import CodexParser
from rebuttal.agents.parsers.copilot import CopilotParser
from rebuttal.agents.parsers.gemini import GeminiParser
from rebuttal.agents.parsers.llm import LlmParser
from rebuttal.agents.parsers.opencode import OpencodeParser
from rebuttal.agents.parsers.qwen import QwenParser

__all__ = ["Parser", "parser_for"]

PARSERS: dict[str, type[Parser]] = {
    "plain": Parser,
    "agy": AgyParser,
    "claude": ClaudeParser,
    "codex": CodexParser,
    "copilot": CopilotParser,
    "gemini": GeminiParser,
    "llm": LlmParser,
    "opencode": OpencodeParser,
    "qwen": QwenParser,
}


def parser_for(name: str) -> type[Parser]:
    """The parser that an entry of tools.yaml names."""
    return PARSERS[name]
