"""The exact commands that take a run further."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from rebuttal.model.run import Run


@dataclass(frozen=True)
class Commands:
    """How the commands that we print are spelled."""

    program: str = "debate"
    runs_dir: str | None = None
    host: bool = False
    remedy: Callable[[Run], list[str]] = lambda run: []  # the flags that `resume` needs to work

    def on(self, run: Run, subcommand: str, *more: str) -> str:
        """A subcommand for this run."""
        words = [subcommand, os.path.basename(run.path)]
        if self.runs_dir:
            words += ["--runs-dir", self.runs_dir]
        if self.host:
            words.append("--host")
        return f"{self.program} {shlex.join([*words, *more])}"

    def next(self, run: Run) -> list[str]:
        """What to run now; nothing once it is done."""
        if run.state == "done":
            return []
        if run.state == "running":
            return [self.on(run, "wait")]
        if run.state == "needs_input":
            numbers = [str(question.id) for question in run.open_questions]
            return [self.on(run, "answer", "--question", each, "YOUR ANSWER") for each in numbers]
        return [self.on(run, "resume", *self.remedy(run))]
