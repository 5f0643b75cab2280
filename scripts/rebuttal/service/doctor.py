"""Checks the set-up: the config, the surroundings and each tool."""

import os
from collections.abc import Callable, Coroutine
from dataclasses import dataclass

from rebuttal.agents.health import Health, examine, try_live
from rebuttal.errors import UsageError
from rebuttal.request.settings import Settings
from rebuttal.service.surroundings import refuse_a_sandbox, refuse_to_nest
from rebuttal.service.tools import open_toolbox, settings_here

__all__ = ["Checkup", "Health", "check_up"]

RunCalls = Callable[[Coroutine[object, object, None]], None]


@dataclass(frozen=True)
class Checkup:
    """What was found."""

    tools: list[Health]
    config_files: list[str]
    problems: list[str]  # each keeps a debate from running
    warnings: list[str]


def check_up(config: str | None, live_seconds: float | None, run_calls: RunCalls) -> Checkup:
    """Spends nothing, unless `live_seconds` allows a small call to each tool.

    Only those calls need an event loop, which in a host's sandbox might never wake.
    """
    problems = []
    try:
        settings = settings_here(config)
    except UsageError as error:
        settings = Settings()
        problems.append(str(error))
    try:
        refuse_a_sandbox()
    except UsageError as error:
        problems.append(str(error))
    with open_toolbox(settings, os.getcwd()) as toolbox:
        tools = examine(toolbox)
        if live_seconds and not problems:
            refuse_to_nest()
            run_calls(try_live(toolbox, tools, live_seconds))
    if not any(tool.ready for tool in tools):
        problems.append("No tool is ready. Install one from the table, and sign in to it.")
    return Checkup(tools, [str(path) for path in settings.files], problems, settings.warnings)
