"""Checks the set-up: the config, the surroundings and each tool."""

import json
import os
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Protocol, TypeVar

from rebuttal.agents.health import Health, LiveCalls, examine
from rebuttal.agents.protocol import Call, Failure
from rebuttal.engine.rulings import Ruling
from rebuttal.engine.schemas import Invalid, Schema
from rebuttal.engine.speaker import judges_effort
from rebuttal.engine.templates import Templates
from rebuttal.errors import UsageError
from rebuttal.model.request import JUDGE, Seat
from rebuttal.request.build import build_request
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service.probing import SandboxHealth, examine_sandbox
from rebuttal.service.surroundings import refuse_a_sandbox, refuse_to_nest
from rebuttal.service.tools import open_toolbox, settings_here

__all__ = ["Checkup", "Health", "SandboxHealth", "check_up"]

SIDES = ("Heron", "Otter")
T = TypeVar("T")


@dataclass(frozen=True)
class TrialRuling:
    """How the tool that would judge a debate here did on a small one."""

    tool: str
    problem: str | None = None


class RunCalls(Protocol):
    """Runs async work to its end."""

    def __call__(self, work: Coroutine[object, object, T], /) -> T:
        """Its result."""


@dataclass(frozen=True)
class Checkup:
    """What was found."""

    tools: list[Health]
    config_files: list[str]
    problems: list[str]  # each keeps a debate from running
    warnings: list[str]
    ruling: TrialRuling | None = None
    sandbox: SandboxHealth | None = None  # None where a problem kept it from being tried


def check_up(config: str | None, live_seconds: float | None, run_calls: RunCalls) -> Checkup:
    """Spends nothing, unless `live_seconds` allows a small call to each tool.

    Only those calls and the self-test for probes need an event loop, which in a host's sandbox
    might never wake.
    """
    problems, ruling = [], None
    try:
        settings = settings_here(config)
    except UsageError as error:
        settings = Settings()
        problems.append(str(error))
    try:
        refuse_a_sandbox()
    except UsageError as error:
        problems.append(str(error))
    sandbox = None if problems else run_calls(examine_sandbox())
    with open_toolbox(settings, os.getcwd()) as toolbox:
        tools = examine(toolbox)
        if live_seconds and not problems:
            refuse_to_nest()
            with LiveCalls(toolbox, live_seconds) as calls:
                ruling = run_calls(_try_live(calls, tools, settings))
    if ruling and ruling.problem:
        problems.append(f"The judge could not rule. {ruling.problem}")
    if not any(tool.ready for tool in tools):
        problems.append("No tool is ready. Install one from the table, and sign in to it.")
    files = list(dict.fromkeys([*map(str, settings.files), *settings.allowance.lists]))
    return Checkup(tools, files, problems, settings.warnings, ruling, sandbox)


async def _try_live(
    calls: LiveCalls, tools: list[Health], settings: Settings
) -> TrialRuling | None:
    """Calls each tool, and then asks for a ruling from the first judge that answered."""
    await calls.try_each(tools)
    try:
        request = build_request(Options(topic="backups"), settings, os.getcwd())
    except UsageError:
        return None  # no debate can be seated without naming its tools
    silent = {tool.name for tool in tools if tool.live == "failed"}
    judges = [seat for seat in request.seats if seat.role == JUDGE]
    for judge in (*judges, *request.spare_judges):
        if judge.tool not in silent and not settings.tools[judge.tool].barred:
            effort = judges_effort(request.effort)
            return await _ask_for_a_ruling(calls, judge, effort, Templates(settings.prompts))
    return TrialRuling(judges[0].tool, f"{judges[0].tool} did not answer; see its row.")


async def _ask_for_a_ruling(
    calls: LiveCalls, judge: Seat, effort: str, templates: Templates
) -> TrialRuling:
    """With a real ruling's schema, model and effort, since a vendor may refuse any of them."""
    schema = Schema(Ruling, SIDES)
    compact = json.dumps(schema.as_json(), separators=(",", ":"))
    case = templates.render("doctor/ruling", first=SIDES[0], second=SIDES[1])
    form = templates.render("shared/json", schema=compact, rejected="", problem="")
    call = Call(
        run="doctor",
        key="ruling",
        session=calls.session,
        prompt=f"{case}\n{form}",
        system=templates.render("shared/system", reads=False).strip(),
        model=judge.model,
        effort=effort,
        schema=schema.as_json(),
    )
    try:
        reply = await calls.reply(judge.tool, call)
        schema.read(reply.text)
    except Failure as failure:
        return TrialRuling(judge.tool, calls.worded(judge.tool, failure))
    except Invalid as error:
        return TrialRuling(judge.tool, calls.worded(judge.tool, Failure("invalid", str(error))))
    return TrialRuling(judge.tool)
