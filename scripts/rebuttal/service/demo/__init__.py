"""`debate demo`: scripted speakers, run as ordinary tools by the real engine.

No real request can seat them.
"""

import os
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

from rebuttal.agents.tools import Tool
from rebuttal.errors import UsageError, did_you_mean
from rebuttal.formats import get_format
from rebuttal.model.change import Target
from rebuttal.model.request import Context, Request
from rebuttal.model.values import typed
from rebuttal.request.outputs import output_path
from rebuttal.store.catalog import runs_root
from rebuttal.text.files import CONTEXT_LIMIT
from rebuttal.workspace.changes import read_change
from rebuttal.workspace.sample import sample_repository

HERE = Path(__file__).parent
STORIES = ("decision", "review")  # each is a folder here; the first is the usual one
NOTICE = (
    "This is a demo. The speakers are scripted and no model is called; "
    "the engine and its checks are real."
)


def speakers(request: Request) -> dict[str, Tool]:
    """The tools that a story seats. No two stories have the same format."""
    story = next((name for name in STORIES if _told(name).format == request.format), STORIES[0])
    script = HERE / story / "story.toml"
    command = [sys.executable, "-I", "-B", str(HERE / "speaker.py"), str(script)]
    return {name: Tool(name, command) for name in ("script-a", "script-b", "script-c")}


def request(story: str | None, output: str | None, runs_dir: str | None) -> Request:
    """A story's request. Its project is the small one beside it."""
    story = story or STORIES[0]
    if story not in STORIES:
        raise UsageError(f'There is no demo "{story}". {did_you_mean(story, STORIES)}')
    told = _told(story)
    format = get_format(told.format)
    told = replace(
        told,
        project=str(HERE / story / "project"),
        most_calls=format.arguing_calls(told) + format.verdict_calls(told),
        output=output and output_path(output, inputs=()),
        scripted=True,
        notices=(NOTICE,),
    )
    if (HERE / story / "before").is_dir():
        return _with_its_change(told, HERE / story, runs_root(runs_dir))
    return told


def _told(story: str) -> Request:
    script = tomllib.loads((HERE / story / "story.toml").read_text(encoding="utf-8"))
    return typed(Request, script | {"effort": "medium", "folder": os.getcwd()})


def _with_its_change(told: Request, story: Path, runs: Path) -> Request:
    """A change needs a repository. It is kept beside the runs, which can then be resumed."""
    project = runs / ".demo-shop"
    try:
        sample_repository(story / "before", story / "after", project)
    except OSError as error:
        raise UsageError(f"Cannot write in {runs}: {error.strerror}. Give --runs-dir.") from None
    material = read_change(project, Target("uncommitted"), CONTEXT_LIMIT, runs)
    diff = Context("diff", "diff", material.diff)
    return replace(told, project=str(project.resolve()), change=material.change, context=(diff,))
