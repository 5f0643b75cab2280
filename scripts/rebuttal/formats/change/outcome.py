"""Turns faults into findings, and findings into an outcome. No model has a say in this."""

import re
from collections import Counter
from dataclasses import replace

from rebuttal.engine.naming import with_names
from rebuttal.formats.change.faults import Fault, citations_of
from rebuttal.formats.change.rulings import Judged
from rebuttal.formats.shared.doubts import lowered_for_doubts
from rebuttal.formats.shared.rechecking import calls_models
from rebuttal.model.findings import Finding
from rebuttal.model.objections import SEVERITIES, Move, number_of
from rebuttal.model.run import Run
from rebuttal.model.verdict import Outcome, Verdict
from rebuttal.text.words import count

STATUSES = ("confirmed", "unsure", "fixed", "dismissed")  # in the order of the report
NUMBERED_LINE = re.compile(r"^(\d+): ?(.*)$", re.MULTILINE)  # of a citation's excerpt


def verdict_on(run: Run, findings: list[Finding]) -> Verdict:
    """The outcome that these findings come to."""
    findings = sorted(findings, key=_worst_first)
    outcome, notes = lowered_for_doubts(_outcome(findings), run)
    gaps = _gaps(run)
    if gaps:
        notes.append(f"This review is not whole, so it is at best CONDITIONAL: {'; '.join(gaps)}.")
        outcome = "CONDITIONAL" if outcome == "APPROVED" else outcome
    recommendation = _recommendation(findings)
    return Verdict(
        recommendation=recommendation,
        final_judgment=f"{outcome}: {recommendation}",
        reasoning=" ".join(f"{each.id} is {each.status}. {each.why}" for each in findings),
        outcome=outcome,
        findings=findings,
        notes=notes,
    )


def _settled(run: Run, fault: Fault) -> Judged:
    """What the reviewers made of a fault that needed no judge."""

    def reason(move: Move, did: str) -> str:
        said = f"{run.name(move.role)} {did}"
        return f"{said}: {with_names(move.note, run.debaters)}" if move.note else f"{said}."

    if not fault.standing:
        return Judged("dismissed", reason(fault.moves("withdraw")[0], "withdrew it"))
    for move in fault.moves("escalate"):
        return Judged("unsure", reason(move, "says that only you can decide it"))
    if len(fault.found_by) > 1:
        return Judged("confirmed", "They found it independently, and nobody disputed it.")
    return Judged("confirmed", reason(fault.moves("concede")[0], "checked it and agreed"))


def finding_of(run: Run, fault: Fault, judged: Judged | None) -> Finding:
    """`judged` is None where the reviewers settled it themselves."""
    judged = judged or _settled(run, fault)
    first = fault.raised[0]
    finding = Finding(
        id=fault.id,
        same=tuple(objection.id for objection in fault.objections[1:]),
        severity=judged.severity or fault.severity,
        title=first.title,
        argument=with_names(first.note, run.debaters),
        found_by=fault.found_by,
        status=judged.status,
        why=judged.why,
        probes=tuple(probe.id for probe in fault.probes),
    )
    return _placed(run, finding, fault)


def _placed(run: Run, finding: Finding, fault: Fault) -> Finding:
    """At its first citation that held, or where the quotation really is."""
    citations = [each for move in fault.raised for each in citations_of(run, move)]
    for citation in citations:
        if citation.file is None or citation.status not in ("found", "moved"):
            continue
        lines = {int(number): text for number, text in NUMBERED_LINE.findall(citation.excerpt)}
        if citation.found_at:
            first, last = citation.found_at, max(lines, default=citation.found_at)
        else:
            first, last = citation.line, citation.end_line or citation.line
        code: list[str] = []
        while first + len(code) in lines:
            code.append(lines[first + len(code)])
        end = last if last > first else None
        return replace(finding, path=citation.file, line=first, end_line=end, code=tuple(code))
    return finding


def _worst_first(finding: Finding) -> tuple[bool, int, int, int]:
    stands = finding.status in ("confirmed", "unsure")
    severity, status = SEVERITIES.index(finding.severity), STATUSES.index(finding.status)
    return not stands, severity, status, number_of(finding.id)


def _outcome(findings: list[Finding]) -> Outcome:
    confirmed = {each.severity for each in findings if each.status == "confirmed"}
    unsure = {each.severity for each in findings if each.status == "unsure"}
    if "blocker" in confirmed:
        return "BLOCKED"
    if confirmed & {"high", "medium"} or unsure & {"blocker", "high"}:
        return "CONDITIONAL"
    return "APPROVED"


def _gaps(run: Run) -> list[str]:
    """Why a fault may have gone unseen."""
    gaps = []
    for seat in run.debaters:
        turns = [turn for turn in run.said if turn.role == seat.role]
        if any(skipped.role == seat.role for skipped in run.skipped.values()):
            gaps.append(f"{run.name(seat.role)} dropped out")
        elif not turns:
            gaps.append(f"{run.name(seat.role)} did not read the change")
        elif calls_models(run.request) and turns[-1].inherited:
            gaps.append(f"{run.name(seat.role)} did not read what has changed")
        elif any(turn.blind for turn in turns):
            gaps.append(f"the sandbox of {run.name(seat.role)} kept it from the files")
    return gaps


def _recommendation(findings: list[Finding]) -> str:
    confirmed = [each for each in findings if each.status == "confirmed"]
    unsure = [each for each in findings if each.status == "unsure"]
    sentences = []
    if confirmed:
        sentences.append(f"Fix {count(len(confirmed), 'confirmed finding')} ({_tally(confirmed)}).")
    if unsure:
        look = f"Look at {count(len(unsure), 'finding')} that the review could not settle"
        sentences.append(f"{look} ({_tally(unsure)}).")
    if not sentences:
        sentences.append("No finding stands." if findings else "No reviewer found a fault.")
    return " ".join(sentences)


def _tally(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(
        f"{counts[severity]} {severity}" for severity in SEVERITIES if counts[severity]
    )
