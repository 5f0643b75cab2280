"""Every view is a pure function of `Run`, with `Progress` for the live one."""

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rebuttal.runs.run import Run

ENDINGS = {
    ".adr.md": "adr",
    ".adr": "adr",
    ".md": "md",
    ".markdown": "md",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
}


def kind_of(path: str, otherwise: str = "") -> str:
    return next((kind for ending, kind in ENDINGS.items() if path.lower().endswith(ending)), otherwise)


def export(run: "Run", kind: str) -> str:
    if kind == "html":
        from rebuttal.views.html import page

        return page(run)
    if kind == "adr":
        from rebuttal.views.adr import adr

        return adr(run)
    if kind == "json":
        from rebuttal.views.result import result

        return json.dumps(result(run), indent=2) + "\n"
    from rebuttal.views.markdown import transcript

    return transcript(run)
