"""What a door must know to offer the user's choices: the formats' options, and the main tools."""

from typing import Any

from rebuttal.agents.nicknames import spec_for
from rebuttal.agents.preferences import MAIN_TOOLS
from rebuttal.formats import FOR_ASKING, all_formats, format_for, get_format
from rebuttal.formats.shared.options import Option

__all__ = [
    "FOR_ASKING",
    "MAIN_TOOLS",
    "Option",
    "all_formats",
    "flagged_options",
    "format_for",
    "get_format",
    "saved_options",
    "spec_for",
]


def flagged_options() -> dict[str, Option[Any]]:
    """Every format's own options that have a flag, by name. Formats may share one."""
    options: dict[str, Option[Any]] = {}
    for format in all_formats().values():
        options |= {option.name: option for option in format.options if option.flag}
    return options


def saved_options() -> list[str]:
    """The names under which a run of any format may hold an option."""
    return [name for name, option in flagged_options().items() if option.is_saved]
