"""Runs the command line, as a user would."""

import asyncio
import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rebuttal.errors import RebuttalError
from rebuttal.model.run import Presentation, Run
from rebuttal.store.reader import Reader

LAUNCHER = Path(__file__).resolve().parents[2] / "scripts/debate.py"
SAMPLE = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n"


@dataclass(frozen=True)
class Seating:
    """Who reviews and who judges, each as TOOL or TOOL:MODEL."""

    reviewers: list[str]
    judge: str
    config: Path | None
    most_calls: int  # in one review

    @property
    def config_flags(self) -> list[str]:
        return ["--config", str(self.config)] if self.config else []


async def seat(tools: str | None, judge: str | None, config: Path | None) -> Seating:
    """Asks a dry run, so that the user's own defaults and errors are the product's."""
    flags = []
    for flag, value in (("--tools", tools), ("--judge", judge), ("--config", config)):
        if value:
            flags += [flag, str(value)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.patch").write_text(SAMPLE)
        plan = await debate(folder, "review", "a.patch", "--format", "change", "--dry-run", *flags)
    names = [":".join(filter(None, (each["tool"], each["model"]))) for each in plan["seats"]]
    return Seating(names[:-1], names[-1], config, plan["max_calls"])


async def review(project: Path, runs: Path, seating: Seating, left_out: list[str]) -> Run:
    """Reviews the last commit, or goes on with the review that `runs` holds."""
    flags = ["--runs-dir", str(runs), "--no-questions", *seating.config_flags]
    run = _saved_in(runs)
    if run is None:
        flags += ["--tools", ",".join(seating.reviewers), "--judge", seating.judge]
        flags += [f"--exclude=/{path}" for path in left_out]
        await debate(project, "review", "--commit", "HEAD", "--probes", *flags)
    elif run.state != "done":
        await debate(project, "resume", run.path, *flags)
    return _saved_in(runs)


def _saved_in(runs: Path) -> Run | None:
    for journal in runs.glob("*/journal.jsonl"):
        return Reader(journal.parent, lambda format: Presentation()).run
    return None


async def debate(folder: Path | str, *arguments: str) -> dict:
    """The command's JSON."""
    # The shell's own variables would tell a seat where the benchmark and its cases are.
    env = {name: value for name, value in os.environ.items() if name not in ("PWD", "OLDPWD", "_")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, LAUNCHER, *arguments, "--json"),
        cwd=folder,
        env=env,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        out, err = await process.communicate()
    except asyncio.CancelledError:
        process.terminate()  # the run is saved, and can be resumed
        await process.wait()
        raise
    result = json.loads(out or "{}")
    if process.returncode:
        error = result.get("error") or {"message": err.decode(errors="replace")[-1000:]}
        raise RebuttalError(error["message"])
    return result
