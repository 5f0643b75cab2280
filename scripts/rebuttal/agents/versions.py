"""A tool's version, and whether our flags are known to suit it."""

import re

from rebuttal.agents.options import Option
from rebuttal.agents.tools import Tool

# On a line of its own or after the tool's name: "2.1.358 (Claude Code)", "opencode v2.2.5".
VERSION = re.compile(r"(?<![\d.])\d{1,9}(?:\.\d{1,9})+(?:[-+][\w.-]*\w)?")
NOT_ABOUT_THE_TOOL = re.compile(r"(?i)\(node:|deprecat|update available|node(\.js)? v?\d")


def version_in(output: str) -> str | None:
    """The version that a tool's `--version` printed."""
    for line in output.split("\n"):
        found = VERSION.search(line)
        if found and not NOT_ABOUT_THE_TOOL.search(line):
            return found[0]
    return None


def numbers_of(version: str) -> tuple[int, ...]:
    """A version in a form that sorts: "0.145.0-alpha.2" gives (0, 145, 0)."""
    release = re.split("[-+]", version)[0]
    return tuple(int(number) for number in release.split("."))


def too_old(tool: Tool, version: str | None) -> str | None:
    """Why this version is too old, if it is. One that starts with 0.0.0 was built from source."""
    if not version or not tool.least_version or not any(numbers_of(version)):
        return None
    if numbers_of(version) >= numbers_of(tool.least_version):
        return None
    return (
        f"version {version} is too old for our flags. "
        f"Upgrade {tool.name} to {tool.least_version} or newer"
    )


def is_untested(tool: Tool, version: str | None) -> bool:
    """Whether this version is newer than any that our flags were tested on."""
    if not version or not tool.tested_version:
        return False
    return numbers_of(version) > numbers_of(tool.tested_version)


def is_a_new_major(tool: Tool, version: str | None) -> bool:
    """Whether its vendor says by this version's first number that things have changed."""
    if not version or not tool.tested_version:
        return False
    return numbers_of(version)[0] > numbers_of(tool.tested_version)[0]


def too_new(tool: Tool, version: str | None, lacks: str) -> str:
    """Why a version that `lacks` something of ours cannot be used."""
    return (
        f"version {version} is too new for our flags ({lacks}). "
        f"Upgrade Rebuttal, or go back to {tool.name} {tool.tested_version}"
    )


def unlisted_flags(required: list[Option], help_text: str) -> list[str]:
    """Those of our flags that a tool's `--help` does not list."""
    listed = set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", help_text))
    if "--help" not in listed:
        return []  # that was no list of flags
    flags = [option[0].partition("=")[0] for option in required]
    return sorted({flag for flag in flags if flag.startswith("-") and flag != "-"} - listed)
