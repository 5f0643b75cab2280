"""The settings and the tools with which a run is worked on today."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from rebuttal.agents.preferences import PREFERRED, PREFERRED_API
from rebuttal.agents.toolbox import Toolbox
from rebuttal.agents.web_apis import api_key
from rebuttal.errors import UsageError
from rebuttal.model.run import Run
from rebuttal.request.settings import Settings, load_settings
from rebuttal.request.trust import is_trusted
from rebuttal.service import demo

InstallExtra = Callable[[str], None]  # takes the name of a set of pins; only the launcher has one


def settings_here(config: str | None = None) -> Settings:
    """The settings for a new run in the current folder."""
    return load_settings(os.getcwd(), config)


def settings_for(run: Run, config: str | None = None) -> Settings:
    """Today's settings for a saved run, whose folder or config may be gone."""
    request = run.request
    if not config and request.config and os.path.isfile(request.config):
        config = request.config
    folder = request.folder if os.path.isdir(request.folder) else os.getcwd()
    settings = load_settings(folder, config)
    return replace(settings, tools=demo.speakers(request)) if request.scripted else settings


def open_toolbox(settings: Settings, folder: str) -> Toolbox:
    """The configured tools, guarded by what the user trusts."""
    return Toolbox(settings.tools, folder, is_trusted)


def toolbox_for(run: Run, settings: Settings, install_extra: InstallExtra | None) -> Toolbox:
    """The same, with each of a run's seats made ready."""
    toolbox = open_toolbox(settings, run.request.folder)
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
    if api_key(settings.tools[PREFERRED_API], os.getcwd()):
        return PREFERRED_API
    return PREFERRED if model else None
