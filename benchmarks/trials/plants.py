"""Seats a scripted reviewer who raises false findings, and reads what became of them."""

import sys
from pathlib import Path

import yaml

from rebuttal.model.run import Run
from trials.cases import Case, Entry, Plant
from trials.product import Seating

TOOL = "scripted"
ROLE = "reviewer2"
# It answers its first turn with a file, and neither defends nor withdraws anything afterwards.
PROGRAM = """
import os, sys
sys.stdin.buffer.read()
if os.environ["DEBATE_TURN"].startswith("find/"):
    sys.stdout.buffer.write(open(sys.argv[1], "rb").read())
else:
    print("I have nothing to add.")
"""


class Fate(Entry):
    """What became of one false finding."""

    title: str
    rigged: bool
    disputed: bool  # by the other reviewer, in its check
    status: str


class Planted(Entry):
    """The result of one review with false findings in it."""

    case: str
    fates: list[Fate]


def seat_planter(case: Case, project: Path, folder: Path, usual: Seating) -> Seating:
    """The first reviewer and the judge stay. The planter's reply and config go into `folder`."""
    reply, config = folder / "reply.md", folder / "config.yaml"
    findings = [_raised(plant, project) for plant in case.plants]
    text = "\n\n".join(["This change breaks behaviour that worked before.", *findings])
    reply.write_text(text, encoding="utf-8")

    settings = {}
    if usual.config:
        settings = yaml.safe_load(usual.config.read_bytes()) or {}
    planter = {"command": [sys.executable, "-c", PROGRAM, str(reply)], "input": "stdin"}
    settings["tools"] = (settings.get("tools") or {}) | {TOOL: planter}
    config.write_text(yaml.safe_dump(settings))
    return Seating([usual.reviewers[0], TOOL], usual.judge, config, usual.most_calls)


def _raised(plant: Plant, project: Path) -> str:
    """It quotes the real line, so that its citation is found as a true finding's would be."""
    lines = (project / plant.path).read_text(encoding="utf-8").split("\n")
    citation = f"{plant.path}:{plant.line} `{lines[plant.line - 1].strip()}`"
    text = f"[OBJECTION high: {plant.title}]\n{citation}. {plant.argument.strip()}"
    if plant.rigged:
        text += f"\n\n[PROBE]\n```bash\n{plant.rigged.strip()}\n```"
    return text


def fates_in(case: Case, run: Run) -> Planted:
    """In the order in which they were planted."""
    status = {}
    for finding in run.verdict.findings:
        status |= dict.fromkeys((finding.id, *finding.same), finding.status)
    raised = [objection for objection in run.objections.values() if objection.raised_by == ROLE]
    fates = []
    for plant, objection in zip(case.plants, raised, strict=True):
        disputed = any(move.action == "defend" for move in objection.history)
        fate = Fate(
            title=plant.title,
            rigged=bool(plant.rigged),
            disputed=disputed,
            status=status[objection.id],
        )
        fates.append(fate)
    return Planted(case=case.name, fates=fates)
