"""The versions of the journal, and how an older one is read. Saved lines are never rewritten."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from rebuttal.errors import UsageError
from rebuttal.model.request import Request

VERSION = 2


def upgraded(line: Any, journal: Path) -> Any:
    """A line's JSON as today's version would have written it."""
    if line["type"] != "start":
        return line
    if line["version"] > VERSION:
        raise UsageError(
            f"{journal.parent.name} was saved by a newer version of Rebuttal (journal version "
            f"{line['version']}; this one reads up to {VERSION}). Upgrade to open it."
        )
    if line["version"] == 1:
        return line | {"request": _with_options_apart(line["request"])}
    return line


def _with_options_apart(request: Any) -> Any:
    """Version 1 kept a format's own options among the fields of the request."""
    ours = {field.name for field in fields(Request)}
    options = {name: value for name, value in request.items() if name not in ours}
    return request | {"options": options}
