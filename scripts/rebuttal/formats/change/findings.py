"""Settles each fault, in a first review or in one that follows on from it."""

from dataclasses import replace
from typing import Any

from rebuttal.engine.debate import Debate
from rebuttal.formats.change.faults import Fault, faults_in
from rebuttal.formats.change.outcome import finding_of
from rebuttal.formats.change.rulings import rule_on
from rebuttal.model.findings import Finding
from rebuttal.model.run import Run


async def settle(debate: Debate, **values: Any) -> list[Finding]:
    """A finding for each fault. One that nothing has touched since an earlier run is kept."""
    run = debate.run
    earlier = _earlier_findings(run)
    kept, examined = [], []
    for fault in faults_in(run):
        finding = earlier.get(fault.id)
        if finding is None or _is_examined_again(run, fault, finding):
            examined.append(replace(fault, appealed=_asks_for_a_ruling(run)))
        else:
            kept.append(_kept(finding, fault))
    disputed = [fault for fault in examined if fault.dispute]
    judged = await rule_on(debate, disputed, **values) if disputed else {}
    findings = [finding_of(run, fault, judged.get(fault.id)) for fault in examined]
    return [*kept, *(_at_its_latest_place(each, earlier.get(each.id)) for each in findings)]


def _earlier_findings(run: Run) -> dict[str, Finding]:
    verdict = run.inheritance.verdict
    return {finding.id: finding for finding in verdict.findings} if verdict else {}


def _asks_for_a_ruling(run: Run) -> bool:
    return run.request.follows is not None and run.request.follows.kind == "ruling"


def _is_examined_again(run: Run, fault: Fault, finding: Finding) -> bool:
    follows = run.request.follows
    if follows is None or follows.rechecks or fault.objections[0].status in ("dismissed", "fixed"):
        return False
    if _asks_for_a_ruling(run):
        return bool(fault.standing)
    return bool(fault.dispute) or fault.has_news


def _kept(finding: Finding, fault: Fault) -> Finding:
    """The earlier finding, unless the user or a recheck has since ruled on it."""
    finding = replace(finding, probes=tuple(probe.id for probe in fault.probes))
    objection = fault.objections[0]
    ruling = objection.last
    if objection.status == "dismissed":
        return replace(finding, status="dismissed", why=f"You dismissed it: {ruling.note}")
    if objection.status == "fixed":
        return replace(finding, status="fixed", why=ruling.note)
    if finding.status == "fixed":
        return replace(finding, status="confirmed", why=f"It was fixed, and is back. {ruling.note}")
    return finding


def _at_its_latest_place(finding: Finding, earlier: Finding | None) -> Finding:
    """Its citations are as old as its first review, and a recheck may have seen it move."""
    if earlier is None or earlier.path is None:
        return finding
    return replace(
        finding, path=earlier.path, line=earlier.line, end_line=earlier.end_line, code=earlier.code
    )
