"""`debate demo`: scripted speakers, run as ordinary tools by the real engine.

No real request can seat them.
"""

import os
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

from rebuttal.agents.tools import Tool
from rebuttal.formats import get_format
from rebuttal.model.request import Request
from rebuttal.model.values import typed
from rebuttal.request.outputs import output_path

HERE = Path(__file__).parent
STORY = HERE / "decision/story.toml"
NOTICE = (
    "This is a demo. The speakers are scripted and no model is called; "
    "the engine and its checks are real."
)


def speakers() -> dict[str, Tool]:
    """The tools that the story seats."""
    command = [sys.executable, "-I", "-B", str(HERE / "speaker.py"), str(STORY)]
    return {name: Tool(name, command) for name in ("script-a", "script-b", "script-c")}


def request(output: str | None) -> Request:
    """The story's request. Its project is the small one beside it."""
    story = tomllib.loads(STORY.read_text(encoding="utf-8"))
    told = typed(Request, story | {"effort": "medium", "folder": os.getcwd()})
    format = get_format(told.format)
    return replace(
        told,
        project=str(STORY.with_name("project")),
        most_calls=format.arguing_calls(told) + format.verdict_calls(told),
        output=output and output_path(output, inputs=()),
        scripted=True,
        notices=(NOTICE,),
    )
