"""The kinds of file as which a run can be shared."""

import json
from collections.abc import Callable

from rebuttal.model.run import Run
from rebuttal.views.adr import adr
from rebuttal.views.html import page
from rebuttal.views.result import result
from rebuttal.views.sarif import sarif
from rebuttal.views.transcript import transcript

EXPORTS: dict[str, Callable[[Run, bool], str]] = {  # each takes `full`
    "md": transcript,
    "json": lambda run, full: json.dumps(result(run), indent=2) + "\n",
    "html": page,
    "adr": lambda run, full: adr(run),
    "sarif": lambda run, full: sarif(run),
}
# The first that fits a name decides.
ENDINGS = {
    ".adr.md": "adr",
    ".adr": "adr",
    ".md": "md",
    ".markdown": "md",
    ".sarif": "sarif",
    ".sarif.json": "sarif",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
}
ENDINGS_IN_WORDS = ".md, .json, .html, .sarif or .adr.md"


def kind_of(path: str, otherwise: str = "") -> str:
    """The kind of export that a file's name asks for."""
    for ending, kind in ENDINGS.items():
        if path.lower().endswith(ending):
            return kind
    return otherwise


def export(run: Run, kind: str, full: bool = False) -> str:
    """The text of one of `EXPORTS`. Where the kind has a first screen, `full` opens the rest."""
    return EXPORTS[kind](run, full)
