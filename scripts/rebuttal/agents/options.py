"""A command's options: fitting the user's to ours, and finding the one that a tool refused."""

import re
import shlex

from rebuttal.agents.failures import EFFORT_REFUSED
from rebuttal.agents.protocol import Failure
from rebuttal.agents.tools import Tool
from rebuttal.errors import UsageError

Option = list[str]  # a flag and its values

REPEATABLE = ("--disable", "--disable-mcp-server", "--deny-tool", "--disallowedTools")
SYNONYMS = {"--sandbox": "-s", "--config": "-c", "--print": "-p", "--experimental-acp": "--acp"}
COMPLAINT = re.compile("unknown|unexpected|unrecognized|no such|not support", re.IGNORECASE)


def name_of(option: Option) -> str:
    """What an option sets: its flag, or the key of `-c key=value`, or what `--disable` names."""
    word = option[0]
    if word in ("-c", "--disable") and len(option) > 1:
        word = option[1]
    return word.partition("=")[0]


def users_options(tool: Tool, ours: list[Option]) -> list[Option]:
    """The user's arguments, less any that repeat ours. One that contradicts ours is an error."""
    if not ours:
        return [tool.args]
    sent = [_spelled_out(option) for option in ours]
    kept = []
    for option in _grouped(tool.args):
        spelled = _spelled_out(option)
        if spelled in sent:
            continue
        if _contradicts(tool, name_of(spelled), sent):
            fix = "Use --effort instead" if "effort" in name_of(spelled) else "Remove it"
            raise UsageError(
                f"tools.{tool.name}.args in the config has {shlex.join(option)}, which "
                f"contradicts how a debate runs {tool.name}. {fix}."
            )
        sent.append(spelled)
        kept.append(option)
    return kept


def _grouped(words: list[str]) -> list[Option]:
    options: list[Option] = []
    for word in words:
        if word.startswith("-") or not options:
            options.append([])
        options[-1].append(word)
    return options


def _spelled_out(option: Option) -> Option:
    """One spelling for each option: `--sandbox=read-only` becomes `-s read-only`."""
    flag, *value = option[0].split("=", 1)
    return [SYNONYMS.get(flag, flag), *value, *option[1:]]


def _contradicts(tool: Tool, name: str, sent: list[Option]) -> bool:
    taken = {name_of(option) for option in sent if option[0] not in REPEATABLE}
    return name in taken or name in tool.forbid or name.startswith("mcp_servers")


def refused_option(failure: Failure, optional: list[str]) -> str | None:
    """Which of the `optional` names a tool's complaint is about."""
    if failure.kind != "option":
        return None
    if EFFORT_REFUSED.search(failure.detail):
        for name in optional:
            if "effort" in name or name == "--variant":
                return name
    # A usage text lists every flag, so only the first line that complains counts.
    complaint = next(filter(COMPLAINT.search, failure.detail.split("\n")), "")
    for name in optional:
        if _mentions(complaint, name.lstrip("-")):
            return name
    for name in optional:
        # For "agents.enabled", codex says: unknown configuration field `agents`
        if any(_mentions(complaint, part) for part in name.split(".")):
            return name
    return None


def _mentions(complaint: str, word: str) -> bool:
    """Whether `word` or its plural stands alone there, rather than in a longer name."""
    return bool(re.search(rf"(?<![\w.])(?<!\w-){re.escape(word)}s?(?![\w-])", complaint))
