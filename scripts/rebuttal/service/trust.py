"""Lets the files of the current project choose commands and endpoints."""

import os
from pathlib import Path

from rebuttal.agents.toolbox import project_code
from rebuttal.agents.tools import built_in
from rebuttal.request.config_files import read_config, remove_untrusted
from rebuttal.request.config_places import project_files
from rebuttal.request.trust import trust


def trust_this_project(dry_run: bool) -> dict[Path, str]:
    """Trusts each file as it is now. Returns them, each with what that allows."""
    here = os.getcwd()
    allowed = {}
    for path in project_files(here):
        layer = read_config(path, warn=lambda warning: None)
        keys = remove_untrusted(layer, path.parent, built_in())
        allowed[path] = ", ".join(keys) or "nothing that needs trust"
    for tool in built_in().values():
        for path in project_code(tool, here):
            allowed[path] = f"{tool.name} may run or obey it"
    if allowed and not dry_run:
        trust(allowed)
    return allowed
