"""Runs scripts on a release in the product's own sandbox."""

import asyncio
import tempfile
from pathlib import Path

from rebuttal.model.probes import Probe, ProbeLimits
from rebuttal.text.redact import Redactor
from rebuttal.workspace.sandbox.copies import Trees
from rebuttal.workspace.sandbox.prober import Prober
from rebuttal.workspace.sandbox.selftest import installed
from rebuttal.workspace.trees import write_working_tree
from trials.cases import Case
from trials.releases import lay_out
from trials.repository import git


async def probe_project(project: Path, scripts: list[str]) -> list[Probe]:
    """Each script's result on what the project's folder holds now."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        trees = Trees(project=project, after=scratch / "after")
        await asyncio.to_thread(write_working_tree, project, trees.after)
        prober = await Prober.open(
            installed(project), trees, scratch=scratch, limits=ProbeLimits(), redact=Redactor()
        )
        probes = [Probe(id="P1", turn="", script=script) for script in scripts]
        return await asyncio.gather(*map(prober.run, probes))


async def probe_release(case: Case, version: str, project: Path, scripts: list[str]) -> list[Probe]:
    """Puts a release in the place of the reviewed one, so call it only once no seat is reading."""
    if not scripts:
        return []
    await asyncio.to_thread(lay_out, case, version, project)
    git(project, "read-tree", "--empty")
    git(project, "add", "--all")
    return await probe_project(project, scripts)
