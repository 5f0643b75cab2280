"""The settings and the tools with which a run is worked on today."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rebuttal.agents.preferences import PREFERRED, PREFERRED_API
from rebuttal.agents.toolbox import Toolbox
from rebuttal.agents.web_apis import api_key
from rebuttal.errors import UsageError
from rebuttal.model.request import Request
from rebuttal.model.run import Run
from rebuttal.request.allowance import Allowance
from rebuttal.request.settings import Settings, load_settings
from rebuttal.request.trust import is_trusted
from rebuttal.service import demo

InstallExtra = Callable[[str], None]  # takes the name of a set of pins; only the launcher has one


def settings_here(config: str | None = None) -> Settings:
    """The settings for a new run in the current folder."""
    return load_settings(os.getcwd(), config)


def settings_in(folder: str | Path, config: str | None = None) -> Settings:
    """The settings for a new run in any folder, from which its relative paths then start."""
    return load_settings(whole_folder(folder), config)


def whole_folder(folder: str | Path) -> str:
    """A caller's folder, spelled as a process that works in it would spell it."""
    whole = os.path.realpath(os.path.expanduser(folder))
    if not os.path.isdir(whole):
        raise UsageError(f"{folder} is not a folder. Give the folder of the project.")
    return whole


def settings_for(run: Run, config: str | None = None) -> Settings:
    """Today's settings for a saved run, whose folder or config may be gone."""
    request = run.request
    if not config and request.config and os.path.isfile(request.config):
        config = request.config
    folder = request.folder if os.path.isdir(request.folder) else os.getcwd()
    settings = load_settings(folder, config and os.path.abspath(os.path.expanduser(config)))
    if request.scripted:
        return replace(settings, tools=demo.speakers(request))
    return bound_to(request, settings)


def bound_to(request: Request, settings: Settings) -> Settings:
    """The settings, with only the tools that a run was allowed when it began, and still is."""
    if request.scripted:
        return settings
    configs = [Path(request.config)] if request.config and os.path.isfile(request.config) else []
    settings = settings.for_files([request.folder, *request.inputs], configs)
    return settings.within(
        Allowance().narrowed("the config that the run began with", request.allow)
    )


def open_toolbox(settings: Settings, folder: str) -> Toolbox:
    """The configured tools, guarded by what the user trusts."""
    return Toolbox(settings.tools, folder, is_trusted)


def toolbox_for(run: Run, settings: Settings, install_extra: InstallExtra | None) -> Toolbox:
    """The same, with each of a run's seats made ready."""
    toolbox = open_toolbox(bound_to(run.request, settings), run.request.folder)
    for seat in run.seats.values():
        with suppress(UsageError):  # it fails in its own turn, if it still has one
            toolbox.require(seat.tool, seat.model, install_extra)
    return toolbox


def preferred_models(model: str | None) -> dict[str, str]:
    """A model of the preferred vendor, for its tool and for its API."""
    return dict.fromkeys((PREFERRED, PREFERRED_API), model) if model else {}


def tool_for_every_seat(settings: Settings, model: str | None) -> str | None:
    """The preferred vendor, where one of its models was named or its API key is all there is."""
    installed = settings.pickable
    if installed and not model:
        return None
    if PREFERRED in installed:
        return PREFERRED
    api = settings.tools[PREFERRED_API]
    if api_key(api, settings.folder) and not api.barred:
        return PREFERRED_API
    return PREFERRED if model else None
